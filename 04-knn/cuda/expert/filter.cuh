// Puts the parts of expert/filter.hpp together, for either product.
#pragma once

#include <functional>

#include "exact_tiles.hpp"
#include "warp_collectors.cuh"

namespace knn::cuda {

struct Product {
  Layout layout;
  std::uint32_t first_round_blocks;
  Doubt doubt;  // with no place for hard queries yet
  gpulab::Action make_copy;
  std::function<void(const Round&, const Estimates&)> estimate;
};

inline Plan filter_and_rerank(const Job& job, Workspace& gpu, Product product) {
  const Search& search = job.search;
  const Rerank rerank(job, product.layout, gpu);
  const ExactTiles search_exactly(job, gpu, RoundSize::usual_bytes / 2);
  // The counts lie together, so that one call clears them.
  const std::size_t count_bytes = sizeof(HardCount) + search.chunks * sizeof(std::uint32_t);
  auto* hard_count = reinterpret_cast<HardCount*>(gpu.scratch<std::byte>(count_bytes));
  product.doubt.hard_count = hard_count;
  product.doubt.hard = {reinterpret_cast<std::uint32_t*>(hard_count + 1), gpu.scratch<std::uint32_t>(search.query_count())};

  return {[=] {
    const auto filter = [&](const Round& round, bool is_given_up) {
      if (!is_given_up) product.estimate(round, rerank.estimates());
      Doubt doubt = product.doubt;
      doubt.is_given_up = is_given_up;
      rerank(round, {}, doubt);
    };
    const auto count_hard = [&] {
      HardCount count{};
      CUDA_CHECK(cudaMemcpy(&count, hard_count, sizeof(count), cudaMemcpyDeviceToHost));
      return count;
    };
    product.make_copy();
    clear_counts(job);
    CUDA_CHECK(cudaMemsetAsync(hard_count, 0, count_bytes));
    const HardCount hard = filter_in_rounds(job.search, product.layout, product.first_round_blocks, rerank.round_blocks(),
                                            filter, count_hard);
    search_exactly(product.doubt.hard, hard.most_in_a_chunk);
  }};
}

}  // namespace knn::cuda
