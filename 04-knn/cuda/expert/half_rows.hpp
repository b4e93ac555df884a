// What the two kernels for tensor cores know of the copy that half_copy.cuh makes.
#pragma once

#include <cuda_fp16.h>

#include <cstdlib>

#include "rerank.hpp"

namespace knn::cuda {

// One instruction takes a slab of 16 columns from each row. An octet is half of that.
inline constexpr std::uint32_t half_slab = 16;

struct HalfRows {
  __half* halves;
  std::uint32_t slabs;
};


// For the coordinates and the four columns of lengths.
inline std::uint32_t slabs_for(const Search& search) {
  return static_cast<std::uint32_t>(gpulab::divide_up(search.dims + 4, half_slab));
}

// Short runs leave the rerank less to do. But each costs a few instructions, which only a long product can hide.
constexpr std::uint32_t run_size_for(std::uint32_t slabs) {
  if (slabs < 3) return 8;
  if (slabs < 6) return 4;
  return slabs < 18 ? 2 : 1;
}

// In both kernels, lane 4r + c gets the estimates of points 2c and 2c + 1 of every eight.
inline Layout half_layout(const Search& search, std::uint32_t block_queries, std::uint32_t tile_points,
                          std::uint32_t run_size) {
  return {search,
          {.block_queries = block_queries,
           .tile_points = tile_points,
           .span_groups = 4,
           .turn_points = 2,
           .group_size = nearest_power_of_two(balanced_group_of_runs(search), 16, 1024),
           .run_size = run_size}};
}

}  // namespace knn::cuda
