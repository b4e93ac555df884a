// Part 1 of cell_tree.hpp: a counting sort by leaf, in each stage.
//
// Count each leaf's points; a running total of the counts gives each leaf's first place; then each point takes the next
// free place of its leaf.
#pragma once

#include <vector>

#include "cell_tree.cuh"
#include "expert/forecasts.hpp"

namespace kmeans::cuda {

template <unsigned width>
inline constexpr unsigned tile_size = sort_share(width) * threads;

// What the kernels of one stage work on.
template <unsigned width>
struct StageArrays {
  Stage stage;
  Parts parts;
  Shape shape;  // of `from`, whose rows are padded after the first stage
  const float* from;
  Point<width>* to;
  Piece* tiles;
  Split* trees;
  std::uint32_t* counters;  // of each leaf: its count, then its next free place, and so at last its end
  std::uint32_t* places;    // to which each point has gone; null if nobody will ask
  float* reach;             // of each column, as in scales.hpp; null after the first stage
};

// A block for each part.
template <unsigned width>
__global__ void __launch_bounds__(threads) begin_stage(StageArrays<width> arrays) {
  const Piece part = arrays.parts[blockIdx.x];
  const unsigned leaves = arrays.stage.leaves();
  const std::size_t first_leaf = std::size_t{part.part} * leaves;
  cut_into_pieces(part, tile_size<width>, arrays.tiles, threadIdx.x, threads);
  if (threadIdx.x < leaves) arrays.counters[first_leaf + threadIdx.x] = 0;
  if (part.count > 0) grow_tree<width>(arrays.shape, arrays.from, part, leaves, arrays.trees + first_leaf);
}

// A thread's share of its block's tile. Past the end, it repeats the last point.
template <unsigned width>
struct TileShare {
  static constexpr unsigned size = sort_share(width);

  // For a whole block. It also zeroes `counts`, which has a place for each leaf.
  __device__ TileShare(const StageArrays<width>& arrays, Piece tile, unsigned* counts) {
    __shared__ Split tree[Stage::most_leaves];
    for (unsigned p = 0; p < size; ++p) {
      points[p] = Point<width>::load(arrays.shape, arrays.from, tile.first + min(place(p), tile.count - 1));
    }
    if (threadIdx.x < arrays.stage.leaves()) {
      if (threadIdx.x > 0) tree[threadIdx.x] = arrays.trees[tile.part * arrays.stage.leaves() + threadIdx.x];
      counts[threadIdx.x] = 0;
    }
    __syncthreads();  // every thread needs the whole tree
    find_leaves(tree, arrays.stage, points, leaves);
  }
  static __device__ unsigned place(unsigned p) { return p * threads + threadIdx.x; }

  Point<width> points[size];
  unsigned leaves[size];
};

template <unsigned width>
__global__ void __launch_bounds__(threads) count_leaves(StageArrays<width> arrays) {
  __shared__ unsigned counts[Stage::most_leaves];
  const Piece tile = arrays.tiles[last_block_first()];
  if (tile.count == 0) return;
  const TileShare<width> own(arrays, tile, counts);
  for (unsigned p = 0; p < own.size; ++p) {
    if (own.place(p) < tile.count) atomicAdd(&counts[own.leaves[p]], 1U);
  }
  __syncthreads();  // nobody reads before all have counted
  if (threadIdx.x < arrays.stage.leaves() && counts[threadIdx.x] > 0) {
    atomicAdd(&arrays.counters[tile.part * arrays.stage.leaves() + threadIdx.x], counts[threadIdx.x]);
  }
}

// A block for each part, and a thread for each of its leaves.
static __global__ void place_leaves(Parts parts, std::uint32_t* counters) {
  __shared__ unsigned counts[Stage::most_leaves];
  counts[threadIdx.x] = counters[thread_index()];
  std::uint32_t place = parts[blockIdx.x].first;
  __syncthreads();  // each thread needs all the counts before its own
  for (unsigned earlier = 0; earlier < threadIdx.x; ++earlier) place += counts[earlier];
  counters[thread_index()] = place;
}

// For a whole block. The points are in registers anyway, so this spares the scales a pass of their own.
template <unsigned width>
__device__ void measure_reach(const StageArrays<width>& arrays, const TileShare<width>& own, float* own_reach) {
  const auto first = Point<width>::load(arrays.shape, arrays.from, 0);
  for (unsigned d = 0; d < width; ++d) {
    float farthest = 0;
    for (const Point<width>& point : own.points) farthest = fmaxf(farthest, fabsf(point[d] - first[d]));
    raise_to(&own_reach[d], farthest);
  }
}

// A block first gathers the points of each leaf in shared memory, so that neighbouring threads store to neighbouring
// places.
template <unsigned width>
__global__ void __launch_bounds__(threads) scatter(StageArrays<width> arrays) {
  __shared__ Point<width> gathered[tile_size<width>];
  __shared__ std::uint8_t gathered_leaves[tile_size<width>];
  __shared__ unsigned gathered_count;
  __shared__ float own_reach[width];
  __shared__ unsigned starts[Stage::most_leaves];   // into `gathered`; counts, at first
  __shared__ unsigned offsets[Stage::most_leaves];  // from `gathered` to `to`
  const Piece tile = arrays.tiles[blockIdx.x];
  if (tile.count == 0) return;
  if (threadIdx.x == 0) gathered_count = 0;
  if (threadIdx.x < width) own_reach[threadIdx.x] = 0;
  const TileShare<width> own(arrays, tile, starts);
  if (arrays.reach != nullptr) measure_reach(arrays, own, own_reach);
  unsigned ranks[own.size];
  for (unsigned p = 0; p < own.size; ++p) {
    ranks[p] = own.place(p) < tile.count ? atomicAdd(&starts[own.leaves[p]], 1U) : 0;
  }
  __syncthreads();  // the counts are complete, and so is the reach
  if (arrays.reach != nullptr && threadIdx.x < arrays.shape.dims)
    raise_to(&arrays.reach[threadIdx.x], own_reach[threadIdx.x]);
  if (const unsigned count = threadIdx.x < arrays.stage.leaves() ? starts[threadIdx.x] : 0; count > 0) {
    const unsigned place = atomicAdd(&arrays.counters[tile.part * arrays.stage.leaves() + threadIdx.x], count);
    starts[threadIdx.x] = atomicAdd(&gathered_count, count);
    offsets[threadIdx.x] = place - starts[threadIdx.x];
  }
  __syncthreads();  // each leaf has its room, here and in `to`
#pragma unroll
  for (unsigned p = 0; p < own.size; ++p) {
    if (own.place(p) >= tile.count) continue;
    const unsigned slot = starts[own.leaves[p]] + ranks[p];
    gathered[slot] = own.points[p];
    gathered_leaves[slot] = static_cast<std::uint8_t>(own.leaves[p]);
    if (arrays.places != nullptr) arrays.places[tile.first + own.place(p)] = offsets[own.leaves[p]] + slot;
  }
  __syncthreads();  // all are gathered
#pragma unroll
  for (unsigned p = 0; p < own.size; ++p) {
    const unsigned slot = own.place(p);
    if (slot < tile.count) arrays.to[offsets[gathered_leaves[slot]] + slot] = gathered[slot];
  }
}

template <unsigned width>
class CellSort {
 public:
  CellSort(const Job& job, Workspace& gpu, float* reach) : cells{job.shape.n} {
    Shape shape = job.shape;
    const float* from = job.points;
    for (const Stage stage : stages_for(best_levels(shape, job.stopping))) {
      sorted = gpu.scratch<Point<width>>(shape.n);
      auto* counters = gpu.scratch<std::uint32_t>(stage.all_leaves());
      stages.push_back({stage, cells, shape, from, sorted,
                        gpu.scratch<Piece>(most_pieces(shape, stage.parts, tile_size<width>)),
                        gpu.scratch<Split>(stage.all_leaves()), counters,
                        labels_by_search(job.shape) ? nullptr : gpu.scratch<std::uint32_t>(shape.n),
                        stages.empty() ? reach : nullptr});
      cells = {shape.n, stage.all_leaves(), counters};
      from = reinterpret_cast<const float*>(sorted);
      shape.dims = width;
    }
  }

  void launch(cudaStream_t stream) const {
    for (const StageArrays<width>& arrays : stages) {
      const auto tiles = static_cast<unsigned>(most_pieces(arrays.shape, arrays.stage.parts, tile_size<width>));
      begin_stage<<<arrays.stage.parts, threads, 0, stream>>>(arrays);
      count_leaves<<<tiles, threads, 0, stream>>>(arrays);
      place_leaves<<<arrays.stage.parts, arrays.stage.leaves(), 0, stream>>>(arrays.parts, arrays.counters);
      scatter<<<tiles, threads, 0, stream>>>(arrays);
    }
  }

  Parts cells;
  Point<width>* sorted = nullptr;
  std::vector<StageArrays<width>> stages;
};

}  // namespace kmeans::cuda
