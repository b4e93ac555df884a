// Part 5 of product_plan.hpp: take the list of the points that move to the totals.
//
// Atomics in global memory are slow, and all the sums would not fit in shared memory. So a block takes a slice of the
// columns, for a share of the moves, and adds its own sums to the totals at its end.
#pragma once

#include <algorithm>

#include "device_loop.cuh"
#include "product.cuh"

namespace kmeans::cuda {

inline constexpr std::uint32_t no_label = UINT32_MAX;

struct Move {
  std::uint32_t point;
  std::uint32_t from;  // no_label in the first iteration
  std::uint32_t to;
};

inline constexpr unsigned move_threads = 1024;

// A block's sums: for each cluster the low halves of a slice and then its high halves, and after all those the counts.
template <unsigned slice>
class SliceSums {
 public:
  static constexpr std::size_t words_a_cluster = 2 * slice + 1;

  // For a whole block. With `is_direct`, it keeps nothing and passes each value on.
  __device__ SliceSums(Shape shape, const Totals& totals, unsigned* words, bool is_direct)
      : shape_(shape), totals_(totals), words_(words), is_direct_(is_direct) {
    if (is_direct) return;
    for (unsigned i = threadIdx.x; i < shape.k * words_a_cluster; i += move_threads) words[i] = 0;
    __syncthreads();  // nobody adds before all are zero
  }

  static __device__ std::uint32_t own_column() { return blockIdx.x * slice + threadIdx.x % slice; }

  __device__ void count(std::uint32_t cluster, int change) const {
    if (cluster == no_label) return;
    if (is_direct_) atomicAdd(&totals_.counts[cluster], static_cast<unsigned>(change));
    if (!is_direct_) atomicAdd(&words_[shape_.k * 2 * slice + cluster], static_cast<unsigned>(change));
  }

  // Whoever makes the low half wrap round carries the one.
  __device__ void add(std::uint32_t cluster, Fixed value) const {
    if (cluster == no_label || value == 0) return;
    if (is_direct_) return add_to_totals(cluster, value);
    const unsigned before = atomicAdd(&words_[low_half(cluster)], static_cast<unsigned>(value));
    atomicAdd(&words_[low_half(cluster) ^ slice], static_cast<unsigned>((value + before) >> 32));
  }

  // For a whole block.
  __device__ void finish() const {
    if (is_direct_) return;
    __syncthreads();  // nobody reads before all have added
    for (std::uint32_t cluster = threadIdx.x / slice; cluster < shape_.k; cluster += move_threads / slice) {
      const Fixed sum = words_[low_half(cluster)] | Fixed{words_[low_half(cluster) ^ slice]} << 32;
      if (sum != 0) add_to_totals(cluster, sum);
    }
    for (std::uint32_t cluster = threadIdx.x; cluster < shape_.k && blockIdx.x == 0; cluster += move_threads) {
      const unsigned change = words_[shape_.k * 2 * slice + cluster];
      if (change != 0) atomicAdd(&totals_.counts[cluster], change);
    }
  }

 private:
  // Odd clusters have their halves the other way round, or a narrow slice would use only half of the banks at a time.
  static __device__ unsigned low_half(std::uint32_t cluster) {
    return (2 * cluster + cluster % 2) * slice + threadIdx.x % slice;
  }
  __device__ void add_to_totals(std::uint32_t cluster, Fixed value) const {
    atomicAdd(&totals_.sums[std::size_t{cluster} * shape_.dims + own_column()], value);
  }

  Shape shape_;
  const Totals& totals_;
  unsigned* words_;
  bool is_direct_;
};

// For a whole warp, with a move in each lane. `slice` lanes share a row, and ask for many rows before they use any.
template <unsigned slice>
__device__ void apply_some(Shape shape, const float* points, float scale, Move own, const SliceSums<slice>& sums) {
  constexpr unsigned at_once = 16;
  const std::uint32_t d = sums.own_column();
#pragma unroll 1
  for (int first = 0; first < int{slice}; first += at_once) {
    float values[at_once];
#pragma unroll
    for (int m = 0; m < int{at_once}; ++m) {
      const std::size_t point = __shfl_sync(all_lanes, own.point, first + m, slice);
      values[m] = d < shape.dims ? __ldg(&points[point * shape.dims + d]) : 0;
    }
#pragma unroll
    for (int m = 0; m < int{at_once}; ++m) {
      const Fixed value = to_fixed(values[m], scale);
      sums.add(__shfl_sync(all_lanes, own.to, first + m, slice), value);
      sums.add(__shfl_sync(all_lanes, own.from, first + m, slice), -value);
    }
  }
}

// The last assignment is followed by no update, so its moves are only counted.
template <unsigned slice>
__global__ void __launch_bounds__(move_threads)
    apply_moves(Shape shape, Stopping stopping, const float* points, List<Move> moves, Totals totals, bool has_room,
                Progress* progress) {
  extern __shared__ unsigned own_words[];
  if (progress->iterations > 0) return;
  const unsigned count = *moves.count;
  if (blockIdx.x == 0 && blockIdx.y == 0) report_assignment(progress, count > 0);
  if (blockIdx.y * warp_size >= count || progress->updates == stopping.limit) return;

  // With fewer moves than clusters, a block's own sums would save no atomics.
  const SliceSums<slice> sums(shape, totals, own_words, !has_room || 2 * (count / gridDim.y) < shape.k);
  const float scale = totals.scales[min(sums.own_column(), shape.dims - 1)];
  const auto load = [&](unsigned first) {
    return first + lane() < count ? moves.items[first + lane()] : Move{0, no_label, no_label};
  };
  unsigned first = (threadIdx.x / warp_size * gridDim.y + blockIdx.y) * warp_size;
  for (Move next = load(first); first < count;) {
    const Move own = next;
    first += gridDim.y * move_threads;
    next = load(first);
    if (blockIdx.x == 0) {
      sums.count(own.to, 1);
      sums.count(own.from, -1);
    }
    apply_some(shape, points, scale, own, sums);
  }
  sums.finish();
}

// The wider slice if it fits, or if neither does: so many clusters spread the global atomics thinly enough.
inline Enqueue plan_moves(const Job& job, const Workspace& gpu, const List<Move>& moves, const DeviceLoop& loop) {
  constexpr unsigned narrow = warp_size / 2;
  const Shape shape = job.shape;
  const std::size_t room = gpu.properties().sharedMemPerBlockOptin;
  const std::size_t wide_bytes = shape.k * SliceSums<warp_size>::words_a_cluster * sizeof(unsigned);
  const std::size_t narrow_bytes = shape.k * SliceSums<narrow>::words_a_cluster * sizeof(unsigned);
  const bool has_room = narrow_bytes <= room;
  const bool is_narrow = shape.dims <= narrow || (has_room && wide_bytes > room);
  const std::size_t bytes = !has_room ? 0 : (is_narrow ? narrow_bytes : wide_bytes);
  const auto kernel = is_narrow ? apply_moves<narrow> : apply_moves<warp_size>;
  CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(room)));

  const unsigned slices = gpu.blocks_for(shape.dims, is_narrow ? narrow : warp_size);
  const auto processors = static_cast<unsigned>(gpu.properties().multiProcessorCount);
  const dim3 grid(slices, std::clamp(processors / slices, 1U, gpu.blocks_for(shape.n, threads)));
  return [=, totals = loop.totals, progress = loop.progress](cudaStream_t stream) {
    kernel<<<grid, move_threads, bytes, stream>>>(shape, job.stopping, job.points, moves, totals, has_room, progress);
  };
}

}  // namespace kmeans::cuda
