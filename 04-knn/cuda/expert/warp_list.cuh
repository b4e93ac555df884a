// The idea of warp_select.cu, which the tree uses too: the 32 lanes of a warp keep one list together, for any k.
//
// Those that beat the threshold wait in shared memory until there are 32 of them. The warp then sorts them, and merges
// them into the list 32 places at a time. So no lane ever idles while another inserts.
#pragma once

#include "cuda/job.hpp"
#include "expert/collectors.hpp"

namespace knn::cuda {

inline constexpr unsigned all_lanes = 0xFFFFFFFF;

// Kernels that use a WarpList run in blocks of this many warps.
inline constexpr unsigned block_warps = 4;
inline constexpr unsigned warp_block_size = block_warps * warp_size;

__device__ inline unsigned lane() { return threadIdx.x % warp_size; }
__device__ inline std::size_t warp_in_grid() { return std::size_t{blockIdx.x} * block_warps + threadIdx.x / warp_size; }

__device__ inline Neighbour from_lane(Neighbour own, unsigned other) {
  return {__shfl_sync(all_lanes, own.score, static_cast<int>(other)),
          __shfl_sync(all_lanes, own.point, static_cast<int>(other))};
}

// Lanes whose numbers differ by the bits of `flip` pair up, and the lower lane of each pair takes the nearer neighbour.
__device__ inline Neighbour order_pairs(Neighbour own, unsigned flip) {
  const unsigned partner = lane() ^ flip;
  const Neighbour other = from_lane(own, partner);
  return (other < own) == (lane() < partner) ? other : own;
}

// Sorts each run of `run` lanes that is bitonic: it rises and then falls, or is such a run rotated.
__device__ inline Neighbour sort_bitonic(Neighbour own, unsigned run = warp_size) {
  for (unsigned flip = run / 2; flip > 0; flip /= 2) own = order_pairs(own, flip);
  return own;
}

// Pairing one sorted run with the next one backwards splits them into a nearer and a farther half, both bitonic.
__device__ inline Neighbour sort_warp(Neighbour own) {
#pragma unroll
  for (unsigned run = 1; run < warp_size; run *= 2) own = sort_bitonic(order_pairs(own, 2 * run - 1), run);
  return own;
}

// All 32 lanes make every call. Lane i alone touches places i, i + 32 and so on, so the list itself needs no barrier.
class WarpList {
 public:
  __device__ WarpList(std::uint32_t* points, float* scores, std::uint32_t k) : points_(points), scores_(scores), k_(k) {
    for (std::uint32_t place = lane(); place < k; place += warp_size) put(place, no_neighbour());
  }

  // The k-th best so far, not counting those that wait.
  __device__ Neighbour worst() const { return worst_; }

  // Each lane brings one neighbour, or no_neighbour().
  __device__ void offer(Neighbour own) {
    const bool beats_threshold = own < worst_;
    const unsigned winners = __ballot_sync(all_lanes, beats_threshold);
    if (winners == 0) return;
    const unsigned lanes_before = (1U << lane()) - 1;
    if (beats_threshold) queue()[waiting_ + __popc(winners & lanes_before)] = own;
    waiting_ += __popc(winners);
    if (waiting_ >= warp_size) merge(take_waiting());
  }

  // Leaves the list sorted, and returns its k-th score. That is infinite if it has met fewer than k.
  __device__ float finish() {
    if (waiting_ > 0) merge(take_waiting());
    return worst_.score;
  }

 private:
  __device__ static Neighbour* queue() {
    __shared__ Neighbour queues[block_warps][2 * warp_size];  // 31 may be waiting when 32 more arrive
    return queues[threadIdx.x / warp_size];
  }

  __device__ void put(std::uint32_t place, Neighbour neighbour) const {
    scores_[place] = neighbour.score;
    points_[place] = neighbour.point;
  }

  __device__ Neighbour take_waiting() {
    const unsigned taken = min(waiting_, warp_size);
    waiting_ -= taken;
    __syncwarp();  // other lanes wrote these
    const Neighbour own = lane() < taken ? queue()[waiting_ + lane()] : no_neighbour();
    __syncwarp();  // and will write there again
    return sort_warp(own);
  }

  // Each 32 places keep the nearer half of themselves and of what is carried. The farther half is carried on.
  __device__ void merge(Neighbour carried) {
    for (std::uint32_t first = 0; first < k_; first += warp_size) {
      const std::uint32_t place = first + lane();
      const Neighbour held = place < k_ ? Neighbour{scores_[place], points_[place]} : no_neighbour();
      const Neighbour opposite = from_lane(carried, warp_size - 1 - lane());
      const bool is_nearer = opposite < held;
      if (!__any_sync(all_lanes, is_nearer)) continue;

      const Neighbour kept = sort_bitonic(is_nearer ? opposite : held);
      if (place < k_) put(place, kept);
      if (first + warp_size < k_) {
        carried = sort_bitonic(is_nearer ? held : opposite);
      } else {
        worst_ = from_lane(kept, (k_ - 1) % warp_size);
      }
    }
  }

  std::uint32_t* points_;
  float* scores_;
  std::uint32_t k_;
  Neighbour worst_ = no_neighbour();
  unsigned waiting_ = 0;
};

}  // namespace knn::cuda
