// Expert step `tensor-cores`: the product of tiled_product.cu on tensor cores, in half precision.
//
// One instruction (common/cuda/tensor_cores.cuh) has a warp multiply 16 points by 8 centroids over 16 coordinates. Half
// precision keeps only 11 bits, so a few points in a hundred are in doubt. The labels are as exact as ever. And the
// quantised copy is half the size of the points, which are now read only where they move or are in doubt.
//
// The copies are read straight into the registers that the instruction wants, and not through shared memory. A
// warp's points stay in registers, up to 128 dimensions, and the centroids come through L1.
//
// Still slow because: a warp waits for its own loads and products. On Hopper both can run in the background, and for
// all but few and short centroids hopper/product.cu takes this kernel's place.
#include <cuda_fp16.h>

#include <algorithm>

#include "cuda/tensor_cores.cuh"
#include "verdict.cuh"
#ifdef GPULAB_HAS_HOPPER
#include "hopper/product.cuh"
#endif

namespace kmeans::cuda {
namespace {

using gpulab::cuda::multiply_add;
using gpulab::cuda::warp_size;

constexpr unsigned all_lanes = 0xFFFFFFFF;
constexpr unsigned block_size = 128;
constexpr unsigned piece_rows = 8;  // a piece is 16 bytes in each lane
constexpr unsigned piece_width = 32;
constexpr unsigned point_pieces = 4;  // of a warp; the instruction takes two
constexpr unsigned warp_points = point_pieces * piece_rows;
constexpr unsigned chunk_pieces = chunk_size / piece_rows;
constexpr unsigned most_held_slabs = 4;

// A lane's share of a chunk, for each piece of centroids and each two pieces of points.
using Scores = float[chunk_pieces][point_pieces / 2][4];

// A warp's points. With `held` slabs they are in registers. With 0, any width is read as needed.
template <unsigned held>
class Points {
 public:
  __device__ Points(const Operands<__half>& in, const std::uint32_t (&own)[point_pieces]) {
    // The instruction wants its registers in another order than a load leaves them. With a zero that it does not know,
    // the compiler moves them once, and not before every instruction.
    const unsigned zero = in.width % piece_width;
    for (unsigned p = 0; p < point_pieces; ++p) {
      rows_[p] = reinterpret_cast<const uint4*>(in.points + std::size_t{own[p]} * in.width) + threadIdx.x % 4;
      for (unsigned s = 0; s != held; ++s) {
        const uint4 bits = load(p, s);
        held_[p][s] = {bits.x ^ zero, bits.y ^ zero, bits.z ^ zero, bits.w ^ zero};
      }
    }
  }
  __device__ uint4 get(unsigned p, std::uint32_t s) const { return held > 0 ? held_[p][s] : load(p, s); }

 private:
  __device__ uint4 load(unsigned p, std::size_t s) const { return __ldg(rows_[p] + 4 * s); }

  const uint4* rows_[point_pieces];
  uint4 held_[point_pieces][held > 0 ? held : 1];
};

// Adds `count` slabs from `first` on. All their loads are under way before the first is waited for.
template <unsigned count, unsigned held>
__device__ void add_slabs(Scores& scores, const Points<held>& points, const uint4* chunk, std::uint32_t slabs,
                          std::uint32_t first) {
  uint4 own[count][point_pieces];
  for (unsigned s = 0; s < count; ++s) {
    for (unsigned p = 0; p < point_pieces; ++p) own[s][p] = points.get(p, first + s);
  }
#pragma unroll
  for (unsigned s = 0; s < count; ++s) {
#pragma unroll
    for (unsigned c = 0; c < chunk_pieces; ++c) {
      const uint4 centroids = __ldg(chunk + std::size_t{c * slabs + first + s} * warp_size);
#pragma unroll
      for (unsigned p = 0; p < point_pieces; p += 2) {
        const uint4 upper = own[s][p];
        const uint4 lower = own[s][p + 1];
        multiply_add(scores[c][p / 2], {upper.x, upper.y}, {lower.x, lower.y}, {centroids.x, centroids.y});
        multiply_add(scores[c][p / 2], {upper.z, upper.w}, {lower.z, lower.w}, {centroids.z, centroids.w});
      }
    }
  }
}

template <unsigned held>
__device__ void score_chunk(Scores& scores, const Operands<__half>& in, const Points<held>& points,
                            const float (&half_norms)[point_pieces], std::size_t first_slot) {
#pragma unroll
  for (std::size_t c = 0; c < chunk_pieces; ++c) {
    const float2 two = __ldg(reinterpret_cast<const float2*>(in.half_norms + first_slot) + 4 * c + threadIdx.x % 4);
    for (std::size_t p = 0; p < point_pieces; ++p) {
      scores[c][p / 2][p % 2 * 2] = half_norms[p] + two.x;
      scores[c][p / 2][p % 2 * 2 + 1] = half_norms[p] + two.y;
    }
  }
  const uint4* chunk = reinterpret_cast<const uint4*>(in.centroids + first_slot * in.width) + threadIdx.x % warp_size;
  if constexpr (held > 0) {
    add_slabs<held>(scores, points, chunk, held, 0);
  } else {
    constexpr unsigned at_once = 3;
    const std::uint32_t slabs = in.width / piece_width;
    std::uint32_t first = 0;
#pragma unroll 1
    for (; first + at_once <= slabs; first += at_once) add_slabs<at_once>(scores, points, chunk, slabs, first);
#pragma unroll 1
    for (; first < slabs; ++first) add_slabs<1>(scores, points, chunk, slabs, first);
  }
}

template <unsigned held>
__global__ void __launch_bounds__(block_size, held == 1 ? 4 : 3) find_candidates(Operands<__half> in) {
  __shared__ ShortlistTable<warp_points> tables[block_size / warp_size];
  auto& table = tables[threadIdx.x / warp_size];
  const unsigned lane = threadIdx.x % warp_size;
  const unsigned count = *in.selected.count;
  // A spare lane repeats the last point.
  const auto listed = [&](unsigned first) { return in.selected.items[min(first + lane, count - 1)]; };
  unsigned first = (threadIdx.x / warp_size * gridDim.x + blockIdx.x) * warp_points;
  if (first >= count) return;
  for (std::uint32_t next = listed(first); first < count; first += gridDim.x * block_size) {
    const std::uint32_t point = next;
    const PointMeasure measure = in.measures[point];
    next = listed(first + gridDim.x * block_size);
    const auto row_of = [&](unsigned p) { return static_cast<int>(p * piece_rows + lane / point_sharers); };
    std::uint32_t own[point_pieces];
    for (unsigned p = 0; p < point_pieces; ++p) own[p] = __shfl_sync(all_lanes, point, row_of(p));
    const Points<held> points(in, own);
    float half_norms[point_pieces];
    for (unsigned p = 0; p < point_pieces; ++p) half_norms[p] = __shfl_sync(all_lanes, measure.half_norm, row_of(p));
    Shortlist shortlists[point_pieces];
#pragma unroll 1
    for (std::uint32_t chunk = 0; chunk < in.centroid_slots / chunk_size; ++chunk) {
      Scores scores;
      score_chunk(scores, in, points, half_norms, std::size_t{chunk} * chunk_size);
#pragma unroll
      for (unsigned p = 0; p < point_pieces; ++p) {
        const auto score = [&](unsigned, unsigned column) { return scores[column / 2][p / 2][p % 2 * 2 + column % 2]; };
        shortlists[p].offer<1>(chunk, in.chunk_mask, score);
      }
    }
#pragma unroll
    for (unsigned p = 0; p < point_pieces; ++p) table.put(row_of(p), lane % point_sharers, shortlists[p]);
    __syncwarp();  // the table is whole
    if (first + lane < count) judge(table.take(lane), measure, in, *in.extremes).write(in.results, point);
    __syncwarp();  // and free again
  }
}

auto choose_kernel(std::uint32_t slabs) {
  if (slabs == 1) return find_candidates<1>;
  if (slabs == 2) return find_candidates<2>;
  if (slabs == 3) return find_candidates<3>;
  return slabs == most_held_slabs ? find_candidates<most_held_slabs> : find_candidates<0>;
}

}  // namespace

Plan tensor_cores(const Job& job, Workspace& gpu) {
  const auto kernel = choose_kernel(gpu.blocks_for(job.shape.dims, piece_width));
  gpulab::cuda::require_tensor_cores(kernel, gpu);
#ifdef GPULAB_HAS_HOPPER
  if (gpu.properties().major == 9 && hopper::pays(job.shape)) {
    Plan plan = score_and_settle(job, gpu, hopper::product(job.shape, gpu));
    gpu.note("with Hopper's own instructions");
    return plan;
  }
#endif
  int each = 0;
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, block_size, 0));
  const unsigned blocks = std::min(gpu.blocks_for(job.shape.n, block_size),
                                   static_cast<unsigned>(each * gpu.properties().multiProcessorCount));
  const auto launch = [=](const Operands<__half>& in, cudaStream_t stream) {
    kernel<<<blocks, block_size, 0, stream>>>(in);
  };
  return score_and_settle<__half>(job, gpu, {{piece_rows, piece_width}, chunk_size, launch});
}

}  // namespace kmeans::cuda
