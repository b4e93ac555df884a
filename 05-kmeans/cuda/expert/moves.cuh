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
inline constexpr unsigned moves_at_once = 8;  // for each thread

// Both kinds of sums take a batch: one column of several moves. This kind passes each value on to the totals.
struct DirectSums {
  __device__ void count(std::uint32_t cluster, int change) const {
    if (cluster != no_label) atomicAdd(&totals.counts[cluster], static_cast<unsigned>(change));
  }
  __device__ void add(std::uint32_t cluster, Fixed value) const {
    if (cluster != no_label && value != 0) atomicAdd(&totals.sums[std::size_t{cluster} * shape.dims + column], value);
  }
  __device__ void add(const std::uint32_t (&clusters)[moves_at_once], const Fixed (&values)[moves_at_once]) const {
    for (unsigned m = 0; m < moves_at_once; ++m) add(clusters[m], values[m]);
  }

  Shape shape;
  Totals totals;
  std::uint32_t column;
};

// A block's own sums: for each cluster the low halves of a slice and its high halves, and after all those the counts.
// One more cluster takes what is added to no_label, so that no branch keeps the atomics of a batch apart.
template <unsigned slice>
class SliceSums {
 public:
  static constexpr std::size_t words_for(std::uint32_t k) { return std::size_t{k + 1} * (2 * slice + 1); }

  // For a whole block.
  __device__ SliceSums(std::uint32_t k, unsigned* words) : k_(k), words_(words) {
    for (unsigned i = threadIdx.x; i < words_for(k); i += move_threads) words[i] = 0;
    __syncthreads();  // nobody adds before all are zero
  }

  __device__ void count(std::uint32_t cluster, int change) const {
    atomicAdd(&count_of(min(cluster, k_)), static_cast<unsigned>(change));
  }

  // Whoever makes the low half wrap round carries the one.
  __device__ void add(const std::uint32_t (&clusters)[moves_at_once], const Fixed (&values)[moves_at_once]) const {
    unsigned before[moves_at_once];
    for (unsigned m = 0; m < moves_at_once; ++m)
      before[m] = atomicAdd(&words_[low_half(min(clusters[m], k_))], static_cast<unsigned>(values[m]));
    for (unsigned m = 0; m < moves_at_once; ++m)
      atomicAdd(&words_[low_half(min(clusters[m], k_)) ^ slice], static_cast<unsigned>((values[m] + before[m]) >> 32));
  }

  // For a whole block.
  __device__ void pass_on(const DirectSums& direct) const {
    __syncthreads();  // nobody reads before all have added
#pragma unroll 4
    for (std::uint32_t cluster = threadIdx.x / slice; cluster < k_; cluster += move_threads / slice)
      direct.add(cluster, words_[low_half(cluster)] | Fixed{words_[low_half(cluster) ^ slice]} << 32);
    for (std::uint32_t cluster = threadIdx.x; cluster < k_ && blockIdx.x == 0; cluster += move_threads) {
      if (count_of(cluster) != 0) direct.count(cluster, static_cast<int>(count_of(cluster)));
    }
  }

 private:
  // Odd clusters have their halves the other way round, or a narrow slice would use only half of the banks at a time.
  static __device__ unsigned low_half(std::uint32_t cluster) {
    return (2 * cluster + (slice < warp_size ? cluster % 2 : 0)) * slice + threadIdx.x % slice;
  }
  __device__ unsigned& count_of(std::uint32_t cluster) const { return words_[(k_ + 1) * 2 * slice + cluster]; }

  std::uint32_t k_;
  unsigned* words_;
};

// The moves that a team of `slice` lanes takes at once. Its first lanes each hold one.
template <unsigned slice>
class Batch {
 public:
  // `column` points into the first row, and is null past its end.
  __device__ Batch(Move own, const float* column, std::size_t dims) : own_(own) {
#pragma unroll
    for (int m = 0; m < int{moves_at_once}; ++m) {
      const std::uint32_t point = __shfl_sync(all_lanes, own.point, m, slice);
      values_[m] = column != nullptr ? __ldg(column + point * dims) : 0;
    }
  }

  template <class Sums>
  __device__ void apply(const Sums& sums, float scale, bool is_first_iteration) const {
    if (blockIdx.x == 0 && threadIdx.x % slice < moves_at_once) {
      sums.count(own_.to, 1);
      if (!is_first_iteration) sums.count(own_.from, -1);
    }
    Fixed values[moves_at_once];
    for (unsigned m = 0; m < moves_at_once; ++m) values[m] = to_fixed(values_[m], scale);
    add(sums, own_.to, values);
    if (is_first_iteration) return;
    for (Fixed& value : values) value = -value;
    add(sums, own_.from, values);
  }

 private:
  template <class Sums>
  static __device__ void add(const Sums& sums, std::uint32_t own_cluster, const Fixed (&values)[moves_at_once]) {
    std::uint32_t clusters[moves_at_once];
    for (int m = 0; m < int{moves_at_once}; ++m) clusters[m] = __shfl_sync(all_lanes, own_cluster, m, slice);
    sums.add(clusters, values);
  }

  Move own_;
  float values_[moves_at_once];
};

// The last assignment is followed by no update, so its moves are only counted.
template <unsigned slice>
__global__ void __launch_bounds__(move_threads)
    apply_moves(Shape shape, Stopping stopping, const float* points, List<Move> moves, Totals totals, bool has_room,
                Progress* progress) {
  extern __shared__ unsigned own_words[];
  constexpr unsigned of_warp = warp_size / slice * moves_at_once;
  const unsigned count = *moves.count;
  const std::uint32_t updates = progress->updates;
  const DirectSums direct{shape, totals, blockIdx.x * slice + threadIdx.x % slice};
  const float scale = totals.scales[min(direct.column, shape.dims - 1)];
  if (progress->iterations > 0) return;
  if (blockIdx.x == 0 && blockIdx.y == 0) report_assignment(progress, count > 0);
  if (blockIdx.y * of_warp >= count || updates == stopping.limit) return;

  const float* column = direct.column < shape.dims ? points + direct.column : nullptr;
  const unsigned stride = gridDim.y * (move_threads / warp_size) * of_warp;
  const auto listed = [&](unsigned first) {
    const unsigned place = first + lane() / slice * moves_at_once + lane() % moves_at_once;
    return place < count ? moves.items[place] : Move{0, no_label, no_label};
  };
  // While a warp adds one batch, the next one's rows are on their way, and so is the list of the one after that.
  unsigned first = (threadIdx.x / warp_size * gridDim.y + blockIdx.y) * of_warp;
  Move after_next = listed(first + stride);
  Batch<slice> next(listed(first), column, shape.dims);
  const auto apply_all = [&](const auto& sums) {
    for (; first < count; first += stride) {
      const Batch<slice> batch = next;
      next = Batch<slice>(after_next, column, shape.dims);
      after_next = listed(first + 2 * stride);
      batch.apply(sums, scale, updates == 0);
    }
  };
  // With fewer moves than clusters, a block's own sums would save no atomics.
  if (!has_room || 2 * (count / gridDim.y) < shape.k) return apply_all(direct);
  const SliceSums<slice> sums(shape.k, own_words);
  apply_all(sums);
  sums.pass_on(direct);
}

// The wider slice if it fits, or if neither does: so many clusters spread the global atomics thinly enough.
inline Enqueue plan_moves(const Job& job, const Workspace& gpu, const List<Move>& moves, const DeviceLoop& loop) {
  constexpr unsigned narrow = warp_size / 2;
  const Shape shape = job.shape;
  const std::size_t room = gpu.properties().sharedMemPerBlockOptin;
  const std::size_t wide_bytes = SliceSums<warp_size>::words_for(shape.k) * sizeof(unsigned);
  const std::size_t narrow_bytes = SliceSums<narrow>::words_for(shape.k) * sizeof(unsigned);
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
