// The variant exact-tiles, as the products use it for their hard queries.
#pragma once

#include <optional>

#include "rerank.hpp"

namespace knn::cuda {

class ExactTiles {
 public:
  // Its rounds are sized for `bytes`.
  ExactTiles(const Task& task, Workspace& gpu, std::size_t bytes = RoundSize::usual_bytes);

  // Answers the selected queries, of which no chunk has more than `chunk_queries`. Counts must start at zero.
  void operator()(const Selection& selection, std::uint32_t chunk_queries) const;

 private:
  Task task_;
  Layout layout_;
  std::optional<Rerank> rerank_;  // counting needs none
};

}  // namespace knn::cuda
