// Part 4 of product_plan.hpp: give each point its label, and list those that move.
#pragma once

#include "exact_distances.cuh"
#include "moves.cuh"

namespace kmeans::cuda {

inline constexpr unsigned most_settle_rounds = 4;  // a thread's points

// What a block knows of its points, which it numbers from 0.
struct Docket {
  static constexpr unsigned capacity = most_settle_rounds * threads;

  __device__ void enter(unsigned place, std::uint32_t verdict) {
    if (verdict >= in_doubt) {
      doubts[atomicAdd(&doubt_count, 1U)] = static_cast<std::uint16_t>(place);
      atomicAdd(&pair_count, verdict - in_doubt);
    } else if (verdict != old_labels[place]) {
      new_labels[place] = verdict;
      movers[atomicAdd(&mover_count, 1U)] = static_cast<std::uint16_t>(place);
    }
  }

  std::uint32_t old_labels[capacity];
  std::uint32_t new_labels[capacity];
  std::uint16_t doubts[capacity];
  std::uint16_t movers[capacity];
  unsigned doubt_count;
  unsigned pair_count;
  unsigned mover_count;
  unsigned first_move;
};

// For a whole block. The two ways round differently. But the choice depends only on the block's points, and not on the
// order of any list, so every run gives the same labels.
inline __device__ void settle_doubts(Docket& docket, const Rows& rows, std::uint32_t first_point,
                                     const AllCandidates* candidates) {
  __shared__ Pairs pairs;
  __shared__ AllCentroids all_centroids;
  const unsigned count = docket.doubt_count;
  const unsigned batches = (count + threads - 1) / threads;
  const bool takes_pairs =
      static_cast<float>(docket.pair_count) <= static_cast<float>(batches) * AllCentroids::worth_in_pairs(rows.shape);
  const unsigned team = Pairs::team_for(rows.shape.dims, docket.pair_count);
  for (unsigned doubt = threadIdx.x; doubt < batches * threads; doubt += threads) {
    const unsigned place = docket.doubts[min(doubt, count - 1)];
    const std::uint32_t label =
        takes_pairs ? pairs.nearest(rows, first_point + place, doubt < count ? candidates : nullptr, team)
                    : all_centroids.nearest(rows, first_point + place);
    if (doubt < count) docket.enter(place, label);
  }
}

// The verdict of a point that was skipped is still its label. `rounds` is fewer where the points are few.
static __global__ void __launch_bounds__(threads, 4)
    settle(Rows rows, unsigned rounds, ProductResults results, std::uint32_t* labels, List<Move> moves,
           Extremes* extremes, const Progress* progress) {
  __shared__ Docket docket;
  if (progress->iterations > 0) return;
  if (thread_index() == 0) *extremes = {};  // the next update measures them afresh
  const std::uint32_t first_point = blockIdx.x * rounds * threads;
  const unsigned count = min(rounds * threads, rows.shape.n - first_point);
  std::uint32_t verdicts[most_settle_rounds] = {};
  std::uint32_t old_labels[most_settle_rounds] = {};
  for (unsigned round = 0, place = threadIdx.x; round < most_settle_rounds; ++round, place += threads) {
    if (place >= count) continue;
    verdicts[round] = results.verdicts[first_point + place];
    old_labels[round] = labels[first_point + place];
  }
  if (threadIdx.x == 0) docket.doubt_count = docket.pair_count = docket.mover_count = 0;
  __syncthreads();  // nobody counts before they are zero
  for (unsigned round = 0, place = threadIdx.x; round < most_settle_rounds; ++round, place += threads) {
    docket.old_labels[place] = old_labels[round];
    docket.enter(place, verdicts[round]);
  }
  __syncthreads();  // all doubts are listed
  settle_doubts(docket, rows, first_point, results.candidates);
  __syncthreads();  // all movers are listed
  if (threadIdx.x == 0 && docket.mover_count > 0) docket.first_move = atomicAdd(moves.count, docket.mover_count);
  __syncthreads();  // and have a place
  for (unsigned mover = threadIdx.x; mover < docket.mover_count; mover += threads) {
    const unsigned place = docket.movers[mover];
    moves.items[docket.first_move + mover] = {first_point + place, docket.old_labels[place], docket.new_labels[place]};
    labels[first_point + place] = docket.new_labels[place];
  }
}

}  // namespace kmeans::cuda
