// Which problems the specialised GPU steps take on. CUDA and OpenCL share these rules.
#pragma once

#include <string>

#include "harness/errors.hpp"
#include "harness/memory.hpp"
#include "harness/workspace.hpp"
#include "search.hpp"

namespace knn {

// The size of step 1's matrix. A shared GPU should not lose gigabytes to it unasked.
inline std::size_t matrix_pairs(const Search& search, const gpulab::Workspace& gpu) {
  constexpr double most_bytes = 1 << 30;
  const std::size_t pairs = std::size_t{search.query_count()} * search.chunk_points();
  const double bytes = static_cast<double>(pairs) * sizeof(float);
  if (bytes > most_bytes) gpu.skip_unless_named("its matrix would take " + gpulab::format_bytes(bytes));
  return pairs;
}

// Steps 3 and 4 keep a query in this many registers. The spare coordinates are 0, which changes no score.
inline unsigned register_width(const Search& search) {
  for (const unsigned width : {4U, 8U, 16U}) {
    if (search.dims <= width) return width;
  }
  throw gpulab::Skip("it keeps a query in registers, so it takes at most 16 dimensions");
}

}  // namespace knn
