// How warp-select splits the points.
#pragma once

#include "expert/rerank.hpp"

namespace knn {

// Enough parts to fill the GPU, but each far longer than its list, or the merge would be the longer job.
inline std::size_t warp_select_parts(const Search& search, const Machine& machine) {
  constexpr std::size_t lanes = 32;
  const std::size_t to_fill_gpu = gpulab::divide_up(machine.resident_threads / lanes, search.query_count());
  const double shortest = std::sqrt(static_cast<double>(search.chunk_points()) * static_cast<double>(search.k + lanes));
  return std::min(to_fill_gpu, gpulab::divide_up(search.chunk_points(), static_cast<std::size_t>(shortest)));
}

}  // namespace knn
