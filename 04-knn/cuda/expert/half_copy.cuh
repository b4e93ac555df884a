// The quantised copy of expert/filter.hpp in half precision.
//
// Halves have a narrow range, so each chunk is scaled to put its usual points well inside a box, and an outlier is
// moved to the edge of that box. That never takes two points farther apart, so no neighbour can be lost by it.
//
// A query is stored times -2, and four more columns hold the squared lengths. So the product is the whole estimate:
//
//   a query   -2 q    high   low   2^15   2^4
//   a point     p     2^15   2^4   high   low      where the row's own squared length is high * 2^15 + low * 2^4
#pragma once

#include <cuda_fp16.h>

#include "centre.cuh"
#include "half_rows.hpp"

namespace knn::cuda {

// No squared length in the box is over 2^28.
inline __device__ float box_edge(std::uint32_t dims) { return 0x1p14F * rsqrtf(static_cast<float>(dims)); }

// A block for each chunk, and a warp for each sample. The two samples that reach farthest may be outliers.
static __global__ void find_scales(Task task, const float* centres, std::uint32_t width, float* scales) {
  constexpr float room_to_spare = 64;
  __shared__ float reaches[frame_samples];
  const float* point = sample_point(task, blockIdx.x, threadIdx.x / warp_size);
  const float* centre = centres + std::size_t{blockIdx.x} * width;
  float reach = 0;
#pragma unroll 8
  for (std::uint32_t d = lane(); d < task.search.dims; d += warp_size) reach = fmaxf(reach, fabsf(point[d] - centre[d]));
  for (int flip = warp_size / 2; flip > 0; flip /= 2) reach = fmaxf(reach, __shfl_xor_sync(all_lanes, reach, flip));
  if (lane() == 0) reaches[threadIdx.x / warp_size] = reach;
  __syncthreads();  // one thread reads them all
  if (threadIdx.x > 0) return;
  const float usual = sample_at_rank(reaches, frame_samples - 3);
  scales[blockIdx.x] = usual > 0x1p-100F ? box_edge(task.search.dims) / room_to_spare / usual : 1;
}

inline __device__ unsigned bits_of(__half2 pair) {
  return __half_as_ushort(__low2half(pair)) | static_cast<unsigned>(__half_as_ushort(__high2half(pair))) << 16;
}

// Both parts are rounded down, since an estimate that is too low loses no neighbour.
template <bool are_points>
__device__ uint2 length_columns(float norm) {
  constexpr float high_unit = 0x1p15F;
  constexpr float low_unit = 0x1p4F;
  const __half high = __float2half_rz(norm / high_unit);
  const __half low = __float2half_rz((norm - __half2float(high) * high_unit) / low_unit);
  const unsigned parts = bits_of(__halves2half2(high, low));
  const unsigned units = bits_of(__floats2half2_rn(high_unit, low_unit));
  return are_points ? uint2{units, parts} : uint2{parts, units};
}

// A lane writes eight halves at a time, and Order::place() says where its kernel wants them.
template <class Order, bool are_points>
__global__ void quantise(Task task, Layout layout, const float* centres, const float* scales, HalfRows copy,
                         float* query_norms) {
  constexpr float beyond_all_others = 0x1p30F * 1.99F;
  const std::uint32_t dims = task.search.dims;
  const std::uint32_t octets = 2 * copy.slabs;
  const CopiedRow row = row_to_copy<are_points>(task, layout);
  const auto* centre = reinterpret_cast<const float4*>(centres) + std::size_t{row.chunk} * octets * 2;
  const float scale = row.is_spare ? 0 : scales[row.chunk];
  const float edge = box_edge(dims);
  float norm = 0;
  const auto pack = [&](float x, float y) {
    const __half2 pair = __floats2half2_rn(fminf(fmaxf(x * scale, -edge), edge), fminf(fmaxf(y * scale, -edge), edge));
    const float2 rounded = __half22float2(pair);
    norm += rounded.x * rounded.x + rounded.y * rounded.y;
    return bits_of(are_points ? pair : __floats2half2_rn(-2 * rounded.x, -2 * rounded.y));
  };
  const auto place = [&](std::uint32_t octet) {
    return reinterpret_cast<uint4*>(copy.halves) + Order::template place<are_points>(row.slot, octet, copy.slabs);
  };

#pragma unroll 2
  for (std::uint32_t octet = threadIdx.x % row_lanes; octet < octets; octet += row_lanes) {
    const float4 a = load_quad(row.coordinates, 2 * octet, dims);
    const float4 b = load_quad(row.coordinates, 2 * octet + 1, dims);
    const float4 c = __ldg(centre + std::size_t{2} * octet);
    const float4 d = __ldg(centre + std::size_t{2} * octet + 1);
    *place(octet) = {pack(a.x - c.x, a.y - c.y), pack(a.z - c.z, a.w - c.w), pack(b.x - d.x, b.y - d.y),
                     pack(b.z - d.z, b.w - d.w)};
  }
  norm = sum_over_row(norm);
  if (threadIdx.x % row_lanes != (octets - 1) % row_lanes) return;  // the lane that wrote zeros in the last columns
  reinterpret_cast<uint2*>(place(octets - 1))[1] = length_columns<are_points>(row.is_spare ? beyond_all_others : norm);
  if (!are_points) query_norms[row.slot] = norm;
}

template <class Order>
class HalfCopy {
 public:
  HalfCopy(const Task& task, const Layout& layout, std::uint32_t slabs, Workspace& gpu)
      : task_(task),
        layout_(layout),
        points_{gpu.scratch<__half>(point_slots() * slabs * half_slab), slabs},
        queries_{gpu.scratch<__half>(query_slots() * slabs * half_slab), slabs},
        query_norms_(gpu.scratch<float>(query_slots())),
        scales_(gpu.scratch<float>(task.search.chunks)),
        centres_(task, slabs * half_slab, gpu) {}

  void make() const {
    centres_.find();
    find_scales<<<task_.search.chunks, frame_samples * warp_size>>>(task_, centres_.data(), points_.slabs * half_slab, scales_);
    quantise<Order, true><<<copying_blocks(point_slots()), copying_threads>>>(task_, layout_, centres_.data(), scales_, points_, nullptr);
    quantise<Order, false><<<copying_blocks(query_slots()), copying_threads>>>(task_, layout_, centres_.data(), scales_, queries_, query_norms_);
  }

  const HalfRows& points() const { return points_; }
  const HalfRows& queries() const { return queries_; }
  Doubt doubt() const { return {.precision = half_precision, .query_norms = query_norms_, .scales = scales_}; }

 private:
  std::size_t point_slots() const { return std::size_t{layout_.point_slots()} * task_.search.chunks; }
  std::size_t query_slots() const { return std::size_t{layout_.query_slots()} * task_.search.chunks; }

  Task task_;
  Layout layout_;
  HalfRows points_;
  HalfRows queries_;
  float* query_norms_;
  float* scales_;
  Centres centres_;
};

}  // namespace knn::cuda
