// Launches exact_tiles.cl, and the rerank after it.
#include "opencl/expert/exact_tiles.hpp"

#include "expert/exact_tiles.hpp"

namespace knn::opencl {
namespace {

Kernel compile(const Search& search, Workspace& gpu) {
  gpu.require_group_size(exact::threads);
  return gpu.kernel("exact_tiles.cl", "score_groups",
                    options_for_groups(search) + define("OWN_QUERIES", exact::own_queries(search)));
}

}  // namespace

ExactTiles::ExactTiles(const Job& job, const cl::Buffer& hard, Workspace& gpu, std::size_t bytes)
    : job_(job),
      layout_(exact::layout_for(job.search, machine_of(gpu))),
      hard_(hard),
      kernel_(compile(job.search, gpu)) {
  if (job.search.counts_only()) return;
  rerank_.emplace(job, layout_, Source::exact_tiles, hard, gpu, bytes);
}

void ExactTiles::operator()(std::uint32_t chunk_queries) const {
  const std::uint32_t round_blocks = rerank_ ? rerank_->round_blocks() : exact::most_counting_blocks(layout_);
  exact::for_each_round(job_.search, layout_, round_blocks, chunk_queries, [&](const Round& round) {
    launch(job_, kernel_, Grid(std::size_t{round.blocks} * layout_.spans(), exact::threads), layout_.groups, round,
           rerank_ ? rerank_->estimates() : cl::Buffer(), hard_);
    if (rerank_) (*rerank_)(round);
  });
}

Plan exact_tiles(const Job& job, Workspace& gpu) {
  return {[job, queue = gpu.queue(), search_exactly = ExactTiles(job, cl::Buffer(), gpu, RoundSize::usual_bytes)] {
    clear_counts(job, queue);
    search_exactly(job.search.chunk_queries());
  }};
}

}  // namespace knn::opencl
