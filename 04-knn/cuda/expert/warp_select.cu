// A warp for each query, or several where queries are few. Read warp_list.cuh and warp_collectors.cuh.
//
// A thread for each query needs over 100,000 queries to fill a large GPU, and a small k. Here the lanes take different
// points and keep one list between them, so k may be in the thousands. If there are still too few warps, the points are
// split into parts. Each part gets a warp and a list of its own, and a second kernel selects from those lists.
//
// Still slow because: queries share no loads, so with many queries it loses to several_queries.cu.
// tiled_product.cu has the best of both.
#include <algorithm>

#include "expert/warp_select.hpp"
#include "rerank.hpp"
#include "warp_collectors.cuh"

namespace knn::cuda {
namespace {

struct Parts {
  std::uint32_t count;    // for each query
  std::uint32_t size;     // in points
  std::uint32_t* points;  // a list of k for each part of each query
  float* scores;
};

template <Norm norm>
__global__ void search_parts(Task task, Parts parts) {
  const Search& search = task.search;
  const std::size_t query = warp_in_grid() / parts.count;
  if (query >= search.query_count()) return;
  const auto offset = static_cast<std::uint32_t>(warp_in_grid() % parts.count * parts.size);

  if (search.counts_only()) {
    WarpWithin within(task, query);
    scan<norm>(within, task, query, search.candidates(query), offset, parts.size);
    within.finish(search);
  } else if (parts.count == 1) {
    WarpNearest nearest(task, query);
    scan<norm>(nearest, task, query, search.candidates(query), 0, parts.size);
    nearest.finish(search);
  } else {
    WarpList list(parts.points + warp_in_grid() * search.k, parts.scores + warp_in_grid() * search.k, search.k);
    scan<norm>(list, task, query, search.candidates(query), offset, parts.size);
    list.finish();
  }
}

__global__ void merge_parts(Task task, Parts parts) {
  const std::size_t query = warp_in_grid();
  if (query >= task.search.query_count()) return;
  WarpNearest nearest(task, query);
  const std::size_t entries = std::size_t{parts.count} * task.search.k;
  for (std::size_t first = 0; first < entries; first += warp_size) {
    const std::size_t i = query * entries + first + lane();
    nearest.offer(first + lane() < entries ? Neighbour{parts.scores[i], parts.points[i]} : no_neighbour());
  }
  nearest.finish(task.search);
}

// A single part needs no list but the answer's own, so it will always fit.
Parts split_points(const Search& search, Workspace& gpu) {
  const std::size_t part_entries = std::size_t{search.query_count()} * search.k;
  const std::size_t affordable = gpu.spare_bytes() / std::max<std::size_t>(part_entries * sizeof(Neighbour), 1);
  const std::size_t wanted = warp_select_parts(search, machine_of(gpu));
  const std::size_t size = gpulab::divide_up(search.chunk_points(), std::clamp<std::size_t>(affordable, 1, wanted));
  const std::size_t count = gpulab::divide_up(search.chunk_points(), size);
  const std::size_t entries = count > 1 ? count * part_entries : 0;
  return {static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(size), gpu.scratch<std::uint32_t>(entries),
          gpu.scratch<float>(entries)};
}

}  // namespace

Plan warp_select(const Job& job, Workspace& gpu) {
  const auto kernel = job.search.norm == Norm::euclidean ? search_parts<Norm::euclidean> : search_parts<Norm::max>;
  const Parts parts = split_points(job.search, gpu);
  const unsigned part_blocks = gpu.blocks_for(std::size_t{job.search.query_count()} * parts.count, block_warps);
  const unsigned query_blocks = gpu.blocks_for(job.search.query_count(), block_warps);
  return {[=] {
    clear_counts(job);
    kernel<<<part_blocks, warp_block_size>>>(job, parts);
    if (!job.search.counts_only() && parts.count > 1) merge_parts<<<query_blocks, warp_block_size>>>(job, parts);
  }};
}

}  // namespace knn::cuda
