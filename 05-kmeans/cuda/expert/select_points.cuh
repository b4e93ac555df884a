// Part 2 of product_plan.hpp: list the points whose gap is used up.
#pragma once

#include "moves.cuh"
#include "product.cuh"

namespace kmeans::cuda {

inline constexpr unsigned select_rounds = 4;  // a thread's points

// A point's own centroid may have gone straight away from it, and the one that drifted most straight towards it.
// A block gathers its part of the list first, so that it needs only one atomic in global memory.
static __global__ void __launch_bounds__(threads)
    select_points(std::uint32_t n, std::uint32_t* labels, float* gaps, const float* __restrict__ drifts,
                  const Extremes* extremes, List<std::uint32_t> selected, const Progress* progress) {
  constexpr float round_down = 1 - 0x1p-22F;
  __shared__ std::uint32_t own_points[select_rounds * threads];
  __shared__ unsigned own_count;
  __shared__ unsigned first_place;
  if (progress->iterations > 0) return;
  const bool is_first = progress->updates == 0;
  if (threadIdx.x == 0) own_count = 0;
  __syncthreads();  // nobody counts before it is zero

  const auto point = [](unsigned round) { return (blockIdx.x * select_rounds + round) * threads + threadIdx.x; };
  float own_gaps[select_rounds] = {};
  std::uint32_t own_labels[select_rounds] = {};
  for (unsigned round = 0; round < select_rounds; ++round) {
    if (is_first || point(round) >= n) continue;
    own_gaps[round] = gaps[point(round)];
    own_labels[round] = labels[point(round)];
  }
  for (unsigned round = 0; round < select_rounds; ++round)
    own_gaps[round] = own_gaps[round] * round_down - (drifts[own_labels[round]] + extremes->drift);
  for (unsigned round = 0; round < select_rounds && point(round) < n; ++round) {
    if (is_first) labels[point(round)] = no_label;
    if (own_gaps[round] > 0) {
      gaps[point(round)] = own_gaps[round];
    } else {
      own_points[atomicAdd(&own_count, 1U)] = point(round);
    }
  }
  __syncthreads();  // the block's part is whole
  if (threadIdx.x == 0 && own_count > 0) first_place = atomicAdd(selected.count, own_count);
  __syncthreads();  // and has a place
  for (unsigned i = threadIdx.x; i < own_count; i += threads) selected.items[first_place + i] = own_points[i];
}

}  // namespace kmeans::cuda
