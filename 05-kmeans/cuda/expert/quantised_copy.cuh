// Parts 1 and 6 of product_plan.hpp: the frame, and the copies of the points and of the centroids.
#pragma once

#include <cuda_fp16.h>

#include <type_traits>

#include "device_loop.cuh"
#include "product.cuh"

namespace kmeans::cuda {

// A copy's coordinates are at most 2^14, and any below 2^-14 become zero. Half precision holds all between.
inline constexpr int quantised_exponent = 14;
inline constexpr float smallest_quantised = 0x1p-14F;

// In this scale, no real score comes near that of a spare centroid.
inline constexpr float spare_half_norm = 1e37F;

// The farthest that any coordinate lies from the centre's. The scale follows from it, but it is known only once all
// points have been read. So they are copied with a guess from a sample, and once more if that proves too small.
struct Extent {
  __device__ float guess() const { return 64 * in_sample; }

  float in_sample;
  float in_all;  // or zero, if the guess holds
};

inline __device__ float scale_for(float extent) {
  int exponent = 0;
  frexpf(extent, &exponent);
  return ldexpf(1, min(quantised_exponent - exponent, int{greatest_scale_exponent}));
}

// These two are for a whole warp. This one adds up each run of so many neighbouring lanes.
template <unsigned lanes>
__device__ float sum_of_lanes(float own) {
  for (int flip = lanes / 2; flip > 0; flip /= 2) own += __shfl_xor_sync(all_lanes, own, flip);
  return own;
}

inline __device__ float greatest_of_lanes(float own) {
  for (int flip = warp_size / 2; flip > 0; flip /= 2) own = fmaxf(own, __shfl_xor_sync(all_lanes, own, flip));
  return own;
}

// A warp for each column. Any centre gives the right answer, and one amid the points gives it sooner. This is the mean
// of a sample, less its few least and greatest values, which may be outliers.
static __global__ void choose_centre(Shape shape, const float* __restrict__ points, float* centre, Extent* extent) {
  constexpr unsigned samples = 2 * warp_size;
  constexpr unsigned trimmed = 4;
  const std::size_t d = thread_index() / warp_size;
  if (d >= shape.dims) return;
  float own[2];
  for (std::size_t i = 0; i < 2; ++i) own[i] = points[(i * warp_size + lane()) * shape.n / samples * shape.dims + d];
  unsigned ranks[2] = {};
#pragma unroll
  for (unsigned other = 0; other < samples; ++other) {
    const float value = __shfl_sync(all_lanes, own[other / warp_size], static_cast<int>(other % warp_size));
    for (unsigned i = 0; i < 2; ++i) ranks[i] += value < own[i] || (value == own[i] && other < i * warp_size + lane());
  }
  const float median = sum_of_lanes<warp_size>(ranks[0] == samples / 2 ? own[0] : ranks[1] == samples / 2 ? own[1] : 0);
  float offsets = 0;  // which cannot overflow, as the values could
  for (unsigned i = 0; i < 2; ++i) offsets += ranks[i] >= trimmed && ranks[i] < samples - trimmed ? own[i] - median : 0;
  const float mean = median + sum_of_lanes<warp_size>(offsets) / (samples - 2 * trimmed);
  const float farthest = greatest_of_lanes(fmaxf(fabsf(own[0] - mean), fabsf(own[1] - mean)));
  if (lane() != 0) return;
  centre[d] = mean;
  raise_to(&extent->in_sample, farthest);
}

// Rounds a row's coordinates. It measures their error, which gives a tighter bound than the worst case would.
template <class Number>
struct Quantiser {
  __device__ Number operator()(float exact) {
    const bool is_flushed = std::is_same_v<Number, __half> && fabsf(exact) < smallest_quantised;
    const auto rounded = static_cast<Number>(is_flushed ? 0 : exact);
    const auto value = static_cast<float>(rounded);
    squared_length += value * value;
    squared_error += (value - exact) * (value - exact);
    return rounded;
  }

  float squared_length = 0;
  float squared_error = 0;
};

// The second term is for the rounding when the centre was subtracted.
inline __device__ float error_of_copy(float squared_length, float squared_error) {
  return 1.01F * sqrtf(squared_error) + 0x1p-23F * sqrtf(squared_length);
}

// A team of neighbouring lanes copies a few rows together, each lane four coordinates of them at a time.
inline constexpr unsigned copy_team = 8;
inline constexpr unsigned rows_of_team = 4;
inline constexpr unsigned rows_of_block = threads / copy_team * rows_of_team;

// Returns the extent of what this lane saw. It raises the columns' `reach` of scales.hpp too, to save a pass.
template <class Number>
__device__ float copy_rows(const Operands<Number>& in, const float* points, std::size_t first_row, float scale,
                           Number* copy, float* reach) {
  const std::uint32_t dims = in.shape.dims;
  const auto load = [&](const float* row, std::uint32_t first, float (&values)[4]) {
    const float4 four = load_four(row, first, dims);
    memcpy(values, &four, sizeof(four));
  };
  Quantiser<Number> quantisers[rows_of_team];
  float extent = 0;
  for (std::uint32_t first = threadIdx.x % copy_team * 4; first < in.width; first += copy_team * 4) {
    float rows[rows_of_team][4];
    float centre[4];
    float top_row[4];
    float farthest[4] = {};
    for (unsigned r = 0; r < rows_of_team; ++r)
      load(points + min(first_row + r, std::size_t{in.shape.n} - 1) * dims, first, rows[r]);
    load(in.frame.centre, first, centre);
    load(points, first, top_row);
#pragma unroll
    for (unsigned r = 0; r < rows_of_team; ++r) {
      Number four[4];
      for (unsigned i = 0; i < 4; ++i) {
        farthest[i] = fmaxf(farthest[i], fabsf(rows[r][i] - top_row[i]));
        extent = fmaxf(extent, fabsf(rows[r][i] - centre[i]));
        four[i] = quantisers[r]((rows[r][i] - centre[i]) * scale);
      }
      if constexpr (std::is_same_v<Number, __half>) {
        uint2 bits;
        memcpy(&bits, four, sizeof(bits));
        if (first_row + r < in.shape.n) *reinterpret_cast<uint2*>(copy + (first_row + r) * in.width + first) = bits;
      }
    }
    for (unsigned i = 0; i < 4 && first + i < dims; ++i) raise_to(&reach[first + i], farthest[i]);
  }
  float squared_length = 0;  // of the row with this lane's number
  float squared_error = 0;
#pragma unroll
  for (unsigned r = 0; r < rows_of_team; ++r) {
    const float length = sum_of_lanes<copy_team>(quantisers[r].squared_length);
    const float error = sum_of_lanes<copy_team>(quantisers[r].squared_error);
    if (threadIdx.x % copy_team != r) continue;
    squared_length = length;
    squared_error = error;
  }
  const std::size_t row = first_row + threadIdx.x % copy_team;
  if (threadIdx.x % copy_team < rows_of_team && row < in.shape.n)
    in.measures[row] = {squared_length / 2, error_of_copy(squared_length, squared_error)};
  return extent;
}

// A block keeps the reach of this many columns in its shared memory. More go straight to global memory.
inline constexpr std::uint32_t most_shared_columns = 8192;

template <class Number>
__global__ void __launch_bounds__(threads, 4) copy_points(Operands<Number> in, const float* points, Number* copy,
                                                          float* reach, Extent* extent, bool is_second_try) {
  extern __shared__ float own_reach[];
  if (is_second_try && extent->in_all <= extent->guess()) return;
  const float scale = scale_for(is_second_try ? extent->in_all : extent->guess());
  if (thread_index() == 0) *in.frame.scale = scale;
  const std::uint32_t own_dims = in.shape.dims <= most_shared_columns ? in.shape.dims : 0;
  for (std::uint32_t d = threadIdx.x; d < own_dims; d += threads) own_reach[d] = 0;
  __syncthreads();  // nobody raises one before all are zero

  float own_extent = 0;
  for (std::size_t first = std::size_t{blockIdx.x} * rows_of_block; first < in.shape.n;
       first += std::size_t{gridDim.x} * rows_of_block) {
    const std::size_t first_row = first + std::size_t{threadIdx.x / copy_team} * rows_of_team;
    own_extent = fmaxf(own_extent, own_dims > 0 ? copy_rows(in, points, first_row, scale, copy, own_reach)
                                                : copy_rows(in, points, first_row, scale, copy, reach));
  }
  __syncthreads();  // nobody reads before all have raised theirs

  if (is_second_try) return;
  for (std::uint32_t d = threadIdx.x; d < own_dims; d += threads) raise_to(&reach[d], own_reach[d]);
  own_extent = greatest_of_lanes(own_extent);
  if (lane() == 0 && own_extent > extent->guess()) raise_to(&extent->in_all, own_extent);
}

// The centroids' side of the loop, beyond what a product reads.
struct CentroidUpdate {
  Stopping stopping;
  Totals totals;
  float* centroids;
  float* drifts;
  CentroidPiece piece;
  unsigned* move_count;
  Progress* progress;
};

// For a whole block, of which the first warp gets the sums.
inline __device__ float3 sums_of_block(float3 own) {
  __shared__ float3 of_warps[warp_size];
  const auto sums_of_warp = [](float3 three) {
    return float3{sum_of_lanes<warp_size>(three.x), sum_of_lanes<warp_size>(three.y), sum_of_lanes<warp_size>(three.z)};
  };
  own = sums_of_warp(own);
  if (lane() == 0) of_warps[threadIdx.x / warp_size] = own;
  __syncthreads();  // every warp has given its sums
  return sums_of_warp(lane() < blockDim.x / warp_size ? of_warps[lane()] : float3{});
}

// A block for each slot. Before the first iteration every count is zero, so it only makes the copy.
template <class Number>
__global__ void __launch_bounds__(1024) update_centroid(Operands<Number> in, CentroidUpdate update) {
  if (thread_index() == 0) *in.selected.count = *update.move_count = 0;
  if (!begin_update(update.progress, update.stopping)) return;
  const std::uint32_t slot = blockIdx.x;
  const bool is_spare = slot >= in.shape.k;
  const float scale = *in.frame.scale;
  Quantiser<Number> quantiser;
  float squared_drift = 0;
  for (std::uint32_t d = threadIdx.x; d < in.width; d += blockDim.x) {
    float exact = 0;
    if (!is_spare && d < in.shape.dims) {
      const std::size_t value = std::size_t{slot} * in.shape.dims + d;
      const float before = update.centroids[value];
      update.totals.move_centroid(in.shape, value, update.centroids);
      const float step = (update.centroids[value] - before) * scale;
      squared_drift += step * step;
      exact = (in.frame.centre[d] - update.centroids[value]) * scale;
    }
    in.centroids[update.piece.place_of(slot, d, in.width)] = quantiser(exact);
  }
  const auto [squared_length, squared_error, drift_of_all] =
      sums_of_block({quantiser.squared_length, quantiser.squared_error, squared_drift});
  if (threadIdx.x != 0) return;
  in.half_norms[slot] = is_spare ? spare_half_norm : squared_length / 2;
  in.norm_rows[slot] = norm_row_of(in.half_norms[slot]);
  if (is_spare) return;
  const float length = sqrtf(squared_length);
  const float error = error_of_copy(squared_length, squared_error) - in.bound.flushed;
  update.drifts[slot] = 1.001F * sqrtf(drift_of_all);
  raise_to(&in.extremes->drift, update.drifts[slot]);
  raise_to(&in.extremes->length, 1.001F * length);
  if (error > 0) raise_to(&in.extremes->error_share, 1.001F * error / length);
}

}  // namespace kmeans::cuda
