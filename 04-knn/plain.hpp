// The plain problem, which the core GPU steps and `grid` solve: the k nearest points to each query, by the Euclidean
// distance. CUDA and OpenCL share these sizes and limits. Each function throws Skip for a search that is beyond its
// steps.
#pragma once

#include <cstdint>

#include "harness/errors.hpp"
#include "harness/memory.hpp"
#include "harness/workspace.hpp"
#include "search.hpp"

namespace knn {

// A kernel takes this by value. opencl/plain.cl has the same fields in the same order.
struct Sizes {
  std::uint32_t points;
  std::uint32_t queries;
  std::uint32_t dims;
  std::uint32_t k;
  std::uint32_t skips_self;  // 1 if the points are their own queries, so that query i must leave out point i
};

inline Sizes plain_sizes(const Search& search) {
  if (search.norm != Norm::euclidean || search.counts_only() || search.theiler > 0 || search.chunks > 1) {
    throw gpulab::Skip("it leaves the max norm, radii, --theiler and --chunks to expert steps, such as auto");
  }
  return {search.n, search.query_count(), search.dims, search.k, search.separate_queries == 0 ? 1U : 0U};
}

// The floats in step 1's matrix. A shared GPU should not lose gigabytes to it unasked.
inline std::size_t matrix_pairs(const Sizes& sizes, const gpulab::Workspace& gpu) {
  constexpr double most_bytes = 1 << 30;
  const std::size_t pairs = std::size_t{sizes.queries} * sizes.points;
  const double bytes = static_cast<double>(pairs) * sizeof(float);
  if (bytes > most_bytes) gpu.skip_unless_named("its matrix would take " + gpulab::format_bytes(bytes));
  return pairs;
}

// From step 3 on, a list has this many places in registers.
inline constexpr unsigned list_places = 16;

inline void require_list_fits(const Sizes& sizes) {
  if (sizes.k > list_places) throw gpulab::Skip("its list holds at most 16 neighbours; auto takes any k");
}

// The registers that hold a query, in steps 4 and 5. Those beyond its coordinates hold 0, which changes no score.
inline unsigned query_width(std::uint32_t dims) {
  for (const unsigned width : {4U, 8U, 16U}) {
    if (dims <= width) return width;
  }
  throw gpulab::Skip("its query in registers has at most 16 dimensions; plain-product takes more");
}

}  // namespace knn
