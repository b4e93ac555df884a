// Step 5's frontier, with far fewer atomics on its counter.
//
// Step 5 makes one for each vertex that it finds. Here a thread tries several edges before it appends, and its block
// appends with one atomic. The grid is no larger than the device holds at one time, and strides over the edges.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>

#include <algorithm>

#include "tally.hpp"
#include "visit.cuh"

namespace bfs::cuda {

inline constexpr unsigned all_lanes = 0xFFFFFFFF;
inline constexpr Vertex nobody = UINT32_MAX;

// For a whole warp: the value that that lane has.
template <class T>
__device__ T from_lane(unsigned lane, T value) {
  return __shfl_sync(all_lanes, value, static_cast<int>(lane));
}

struct Frontier {
  Frontier(Workspace& gpu, std::size_t capacity)
      : vertices(gpu.scratch<Vertex>(capacity)), edges_before(gpu.scratch<std::uint64_t>(capacity)) {}

  // Puts v behind all that `before` counts, and returns the tally with v in it.
  __device__ Tally put(Tally before, Vertex v, std::uint32_t its_degree) const {
    vertices[vertices_in(before)] = v;
    edges_before[vertices_in(before)] = edges_in(before);
    return before + tally_of(1, its_degree);
  }

  // The ends of the edge with that number. It belongs to the last vertex that has no more edges than that before it.
  __device__ Edge edge(const Arrays& graph, Vertex size, std::uint64_t number) const {
    Vertex place = 0;
    for (Vertex span = size; span > 1; span -= span / 2) {
      if (edges_before[place + span / 2] <= number) place += span / 2;
    }
    const Vertex v = vertices[place];
    return {v, graph.targets[graph.offsets[v] + number - edges_before[place]]};
  }

  Vertex* vertices;
  std::uint64_t* edges_before;
};

// For a whole block: adds each thread's share to `*total` with one atomic. Returns all that stands before this
// thread's. Each warp scans its shares, and the first then scans the sums of the warps.
inline __device__ Tally take_places(Tally* total, Tally share) {
  __shared__ Tally by_warp[warp_size];
  const auto warp = cooperative_groups::tiled_partition<warp_size>(cooperative_groups::this_thread_block());
  const bool is_last_lane = lane_index() == warp_size - 1;
  const Tally up_to_ours = warp.any(share != 0) != 0 ? cooperative_groups::inclusive_scan(warp, share) : 0;
  if (is_last_lane) by_warp[threadIdx.x / warp_size] = up_to_ours;
  if (__syncthreads_or(share != 0) == 0) return 0;  // every warp has its sum
  if (threadIdx.x < warp_size) {
    const Tally sum = threadIdx.x < blockDim.x / warp_size ? by_warp[threadIdx.x] : 0;
    const Tally up_to_warp = cooperative_groups::inclusive_scan(warp, sum);
    const Tally before_block = warp.shfl(is_last_lane ? atomicAdd(total, up_to_warp) : 0, warp_size - 1);
    by_warp[threadIdx.x] = before_block + up_to_warp - sum;
  }
  __syncthreads();  // every warp knows what stands before it
  return warp.shfl(is_last_lane ? by_warp[threadIdx.x / warp_size] : 0, warp_size - 1) + up_to_ours - share;
}

// For a whole block: appends each thread's vertices to `next`, apart from those that are `nobody`.
template <unsigned count>
__device__ void append(const Arrays& graph, const Vertex (&found)[count], Frontier next, Tally* next_tally,
                       std::uint32_t most_degree = UINT32_MAX) {
  std::uint32_t degrees[count];
  Tally share = 0;
  for (unsigned i = 0; i < count; ++i) degrees[i] = found[i] == nobody ? 0 : min(degree(graph, found[i]), most_degree);
  for (unsigned i = 0; i < count; ++i) share += found[i] == nobody ? 0 : tally_of(1, degrees[i]);
  Tally before = take_places(next_tally, share);
  for (unsigned i = 0; i < count; ++i) {
    if (found[i] != nobody) before = next.put(before, found[i], degrees[i]);
  }
}

// For a whole grid: appends to `next` the vertex that `find(number)` returns, unless that is `nobody`, for each number
// below `count`. The threads of a block go round equally often, as append() needs them all.
template <class Find>
__device__ void append_all(const Arrays& graph, std::uint64_t count, Frontier next, Tally* next_tally, Find find) {
  for (std::uint64_t first = thread_index() - threadIdx.x; first < count;
       first += std::uint64_t{tries} * thread_count()) {
    Vertex found[tries];
    for (unsigned i = 0; i < tries; ++i) {
      const std::uint64_t number = first + threadIdx.x + std::uint64_t{i} * thread_count();
      found[i] = number < count ? find(number) : nobody;
    }
    append(graph, found, next, next_tally);
  }
}

// A grid with a thread for each of `count`, as far as the device can hold them at one time.
inline unsigned blocks_up_to_full(const Workspace& gpu, std::uint64_t count, unsigned threads) {
  return static_cast<unsigned>(
      std::clamp<std::uint64_t>(gpulab::divide_up(count, threads), 1, gpu.resident_blocks(threads)));
}

}  // namespace bfs::cuda
