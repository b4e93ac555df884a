// Expert step `tiled-product`: a tiled matrix product with the argmin fused in.
//
// Read product_plan.hpp now, for the plan. This is its part 3, with shortlist.cuh, verdict.cuh and error_bound.cuh.
// product_loop.cu launches all the parts.
//
// A block takes 128 points, and meets 64 centroids at a time, eight coordinates at a time. Each thread holds 4 x 16 of
// the scores in registers: 20 floats from shared memory feed 64 multiply-adds.
//
// Still slow because: it all runs on the float32 units, and the tensor cores stand idle. See tensor_cores.cu.
#include "verdict.cuh"

namespace kmeans::cuda {
namespace {

constexpr unsigned block_size = 128;  // and as many points
constexpr unsigned own_points = 4;
constexpr unsigned chunks = 2;  // at a time
constexpr unsigned centroid_tile = chunks * chunk_size;
constexpr unsigned slab = 8;  // coordinates

using Scores = float[own_points][chunks][own_columns];

// One coordinate of many rows lies together, so that a thread reads four of its rows at once. The padding puts the two
// halves of a slab into different banks.
struct alignas(16) Slabs {
  float points[slab][block_size + 4];
  float centroids[slab][centroid_tile + 4];
};

// A thread's place along each side. Shared memory serves a 16-byte load twice as fast if lanes 1 or 2 apart share it.
__device__ unsigned own_sharer() { return threadIdx.x / 2 % point_sharers; }
__device__ unsigned first_own_point() { return (threadIdx.x / (2 * point_sharers) * 2 + threadIdx.x % 2) * own_points; }

// What a thread brings to the slabs: the same four coordinates of two points and of a centroid.
class Loads {
 public:
  static __device__ unsigned row(unsigned i) { return i * (block_size / 2) + threadIdx.x / 2; }

  __device__ Loads(const Operands<float>& in, const float* const (&points)[2], std::size_t first_slot,
                   std::size_t first) {
    for (unsigned i = 0; i < 2; ++i) points_[i] = load_four(points[i], first + own_half(), in.shape.dims);
    const float* piece = in.centroids + first_slot * in.width + first * centroid_tile;
    centroid_ = __ldg(reinterpret_cast<const float4*>(piece) + threadIdx.x);
  }

  __device__ void store(Slabs& slabs, const Operands<float>& in, float scale, std::uint32_t first) const {
    const float4 centre = load_four(in.frame.centre, first + own_half(), in.shape.dims);
    for (unsigned i = 0; i < 2; ++i) {
      const float4 own = points_[i];
      store_down(slabs.points, row(i),
                 {(own.x - centre.x) * scale, (own.y - centre.y) * scale, (own.z - centre.z) * scale,
                  (own.w - centre.w) * scale});
    }
    // Each sharer's columns come to lie in fours, beside those of the others.
    const unsigned slot = row(0);
    store_down(slabs.centroids, slot / 16 * 16 + slot / 2 % 4 * 4 + slot / 8 % 2 * 2 + slot % 2, centroid_);
  }

 private:
  static __device__ unsigned own_half() { return threadIdx.x % 2 * 4; }

  template <unsigned width>
  static __device__ void store_down(float (&coordinates)[slab][width], unsigned place, float4 four) {
    coordinates[own_half()][place] = four.x;
    coordinates[own_half() + 1][place] = four.y;
    coordinates[own_half() + 2][place] = four.z;
    coordinates[own_half() + 3][place] = four.w;
  }

  float4 points_[2];
  float4 centroid_;
};

__device__ void add_slab(Scores& scores, const Slabs& slabs) {
#pragma unroll
  for (unsigned d = 0; d < slab; ++d) {
    const float4 of_points = *reinterpret_cast<const float4*>(&slabs.points[d][first_own_point()]);
    const float points[] = {of_points.x, of_points.y, of_points.z, of_points.w};
#pragma unroll
    for (unsigned four = 0; four < 2 * chunks; ++four) {
      const float4 of_centroids =
          reinterpret_cast<const float4*>(slabs.centroids[d])[four * point_sharers + own_sharer()];
      const float centroids[] = {of_centroids.x, of_centroids.y, of_centroids.z, of_centroids.w};
      for (unsigned p = 0; p < own_points; ++p) {
        for (unsigned c = 0; c < 4; ++c) scores[p][four / 2][four % 2 * 4 + c] += points[p] * centroids[c];
      }
    }
  }
}

__device__ void start_scores(Scores& scores, const float* half_norms, const PointMeasure* measures) {
#pragma unroll
  for (unsigned c = 0; c < chunks * own_columns; ++c) {
    const unsigned chunk = c / own_columns;
    const float half_norm = __ldg(&half_norms[chunk * chunk_size + place_in_chunk(own_sharer(), c % own_columns)]);
    for (unsigned p = 0; p < own_points; ++p) scores[p][chunk][c % own_columns] = measures[p].half_norm + half_norm;
  }
}

// `dims` is a multiple of `alignment`. Where that is four, the compiler drops load_four()'s slower way.
template <unsigned alignment>
__global__ void __launch_bounds__(block_size, 3) find_candidates(Operands<float> in) {
  in.shape.dims -= in.shape.dims % alignment;
  __shared__ Slabs slabs[2];
  __shared__ ShortlistTable<block_size> table;
  __shared__ std::uint32_t points[block_size];
  __shared__ PointMeasure measures[block_size];
  const unsigned count = *in.selected.count;
  if (blockIdx.x * block_size >= count) return;
  // A spare thread repeats the last point.
  const std::uint32_t point = in.selected.items[min(blockIdx.x * block_size + threadIdx.x, count - 1)];
  points[threadIdx.x] = point;
  measures[threadIdx.x] = in.measures[point];
  __syncthreads();  // four threads share each point

  const unsigned first_own = first_own_point();
  const float* const rows[] = {in.points + std::size_t{points[Loads::row(0)]} * in.shape.dims,
                               in.points + std::size_t{points[Loads::row(1)]} * in.shape.dims};
  const float scale = *in.frame.scale;
  Shortlist shortlists[own_points];
  Loads next(in, rows, 0, 0);
  for (std::uint32_t turn = 0, first_slot = 0; first_slot < in.centroid_slots; first_slot += centroid_tile) {
    Scores scores;
    start_scores(scores, in.half_norms + first_slot, measures + first_own);
    for (std::uint32_t first = 0; first < in.width; first += slab, ++turn) {
      next.store(slabs[turn % 2], in, scale, first);
      __syncthreads();  // two buffers take turns, so this also keeps the fast off the one that the slow are reading
      // These arrive during the arithmetic.
      const bool is_last = first + slab == in.width;
      next = Loads(in, rows, min(first_slot + (is_last ? centroid_tile : 0), in.centroid_slots - centroid_tile),
                   is_last ? 0 : first + slab);
      add_slab(scores, slabs[turn % 2]);
    }
#pragma unroll
    for (unsigned p = 0; p < own_points; ++p) {
      const auto score = [&](unsigned chunk, unsigned column) { return scores[p][chunk][column]; };
      shortlists[p].offer<chunks>(first_slot / chunk_size, in.chunk_mask, score);
    }
  }
#pragma unroll
  for (unsigned p = 0; p < own_points; ++p) table.put(first_own + p, own_sharer(), shortlists[p]);
  __syncwarp();  // a warp judges its own points
  if (blockIdx.x * block_size + threadIdx.x < count)
    judge(table.take(threadIdx.x), measures[threadIdx.x], in, *in.extremes).write(in.results, point);
}

}  // namespace

Plan tiled_product(const Job& job, Workspace& gpu) {
  const unsigned blocks = gpu.blocks_for(job.shape.n, block_size);
  gpu.avoid_most_work();
  const auto kernel = job.shape.dims % 4 == 0 ? find_candidates<4> : find_candidates<1>;
  const auto launch = [=](const Operands<float>& in, cudaStream_t stream) {
    kernel<<<blocks, block_size, 0, stream>>>(in);
  };
  return score_and_settle<float>(job, gpu, {{centroid_tile, slab}, centroid_tile, launch});
}

}  // namespace kmeans::cuda
