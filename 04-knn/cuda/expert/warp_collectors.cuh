// collectors.hpp for a warp that works on one query, with a point in each lane.
#pragma once

#include "warp_list.cuh"
#include "wide_scores.cuh"

namespace knn::cuda {

class WarpNearest {
 public:
  __device__ WarpNearest(const Task& task, std::size_t query)
      : distances_(task.distances + query * task.search.k),
        list_(task.neighbours + query * task.search.k, distances_, task.search.k) {}

  __device__ void offer(Neighbour own) { list_.offer(own); }

  __device__ void finish(const Search& search) {
    list_.finish();
    for (std::uint32_t rank = lane(); rank < search.k; rank += warp_size) {
      distances_[rank] = distance_of(search.norm, distances_[rank]);
    }
  }

 private:
  float* distances_;
  WarpList list_;
};

// It adds to the query's count, so that several warps can share a query. clear_counts() comes first.
class WarpWithin {
 public:
  __device__ WarpWithin(const Task& task, std::size_t query)
      : total_(task.counts + query), threshold_(score_of(task.search.norm, task.radii[query])) {}

  __device__ void offer(Neighbour own) { count_ += __popc(__ballot_sync(all_lanes, own.score < threshold_)); }

  __device__ void finish(const Search& /*search*/) const {
    if (lane() == 0) atomicAdd(total_, count_);
  }

 private:
  std::uint32_t* total_;
  float threshold_;
  std::uint32_t count_ = 0;
};

inline void clear_counts(const Task& task) {
  if (task.search.counts_only())
    CUDA_CHECK(cudaMemsetAsync(task.counts, 0, task.search.query_count() * sizeof(std::uint32_t)));
}

// Offers up to `count` of the query's candidates, from the one at `offset` in its chunk.
template <Norm norm, class WarpCollector>
__device__ void scan(WarpCollector& collector, const Task& task, std::size_t query, const Candidates& candidates,
                     std::uint32_t offset, std::uint32_t count) {
  const std::uint32_t end = min(candidates.first + offset + count, candidates.end);
  for (std::uint32_t first = candidates.first + offset; first < end; first += warp_size) {
    const std::uint32_t point = first + lane();
    const bool is_candidate = point < end && candidates.allow(point);
    collector.offer(is_candidate
                        ? Neighbour{score_wide<norm>(task.query(query), task.point(point), task.search.dims), point}
                        : no_neighbour());
  }
}

}  // namespace knn::cuda
