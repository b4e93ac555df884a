// The variant exact-tiles, as the product uses it for its hard queries.
#pragma once

#include <optional>

#include "opencl/expert/rerank.hpp"

namespace knn::opencl {

class ExactTiles {
 public:
  // It takes the queries of the list `hard`, or all if there is no such list. Its rounds are sized for `bytes`.
  ExactTiles(const Job& job, const cl::Buffer& hard, Workspace& gpu, std::size_t bytes);

  // No chunk has more than `chunk_queries` of those. Counts must start at zero.
  void operator()(std::uint32_t chunk_queries) const;

 private:
  Job job_;
  Layout layout_;
  cl::Buffer hard_;
  Kernel kernel_;
  std::optional<Rerank> rerank_;  // counting needs none
};

}  // namespace knn::opencl
