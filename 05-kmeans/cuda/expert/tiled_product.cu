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

// One coordinate of many rows lies together, so that a thread reads four of its rows at once.
struct alignas(16) Slabs {
  float points[slab][block_size];
  float centroids[slab][centroid_tile];
};

// What a thread brings to the slabs: eight coordinates of its point, and four of a centroid.
class Loads {
 public:
  __device__ Loads(const Operands<float>& in, const float* point, std::uint32_t first_slot, std::uint32_t first) {
    for (unsigned i = 0; i < 2; ++i) point_[i] = load_four(point, first + 4 * i, in.shape.dims);
    // Thread t fills place t of the tile, where each sharer's columns lie in fours, beside those of the others.
    const unsigned place = threadIdx.x % centroid_tile;
    const std::size_t slot =
        first_slot + place / chunk_size * chunk_size + place_in_chunk(place / 4 % 4, place / 16 % 2 * 4 + place % 4);
    centroid_ = __ldg(reinterpret_cast<const float4*>(in.centroids + slot * in.width + first + centroid_half()));
  }

  __device__ void store(Slabs& slabs, const Operands<float>& in, float scale, std::uint32_t first) const {
    for (std::uint32_t i = 0, d = 0; i < 2; ++i, d += 4) {
      const float4 centre = load_four(in.frame.centre, first + d, in.shape.dims);
      slabs.points[d][threadIdx.x] = (point_[i].x - centre.x) * scale;
      slabs.points[d + 1][threadIdx.x] = (point_[i].y - centre.y) * scale;
      slabs.points[d + 2][threadIdx.x] = (point_[i].z - centre.z) * scale;
      slabs.points[d + 3][threadIdx.x] = (point_[i].w - centre.w) * scale;
    }
    const float four[] = {centroid_.x, centroid_.y, centroid_.z, centroid_.w};
    for (unsigned i = 0; i < 4; ++i) slabs.centroids[centroid_half() + i][threadIdx.x % centroid_tile] = four[i];
  }

 private:
  static __device__ unsigned centroid_half() { return threadIdx.x / centroid_tile * 4; }

  float4 point_[2];
  float4 centroid_;
};

__device__ void add_slab(Scores& scores, const Slabs& slabs) {
#pragma unroll
  for (unsigned d = 0; d < slab; ++d) {
    const float4 of_points = reinterpret_cast<const float4*>(slabs.points[d])[threadIdx.x / point_sharers];
    const float points[] = {of_points.x, of_points.y, of_points.z, of_points.w};
#pragma unroll
    for (unsigned four = 0; four < 2 * chunks; ++four) {
      const float4 of_centroids =
          reinterpret_cast<const float4*>(slabs.centroids[d])[four * point_sharers + threadIdx.x % point_sharers];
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
    const float half_norm =
        __ldg(&half_norms[chunk * chunk_size + place_in_chunk(threadIdx.x % point_sharers, c % own_columns)]);
    for (unsigned p = 0; p < own_points; ++p) scores[p][chunk][c % own_columns] = measures[p].half_norm + half_norm;
  }
}

__global__ void __launch_bounds__(block_size, 3) find_candidates(Operands<float> in) {
  __shared__ Slabs slabs[2];
  __shared__ ShortlistTable<block_size> table;
  __shared__ std::uint32_t points[block_size];
  __shared__ PointMeasure measures[block_size];
  const unsigned count = *in.selected.count;
  if (blockIdx.x * block_size >= count) return;
  // A spare thread repeats the last point, and so only writes the same findings again.
  const std::uint32_t point = in.selected.items[min(blockIdx.x * block_size + threadIdx.x, count - 1)];
  points[threadIdx.x] = point;
  measures[threadIdx.x] = in.measures[point];
  __syncthreads();  // four threads share each point

  const unsigned first_own = threadIdx.x / point_sharers * own_points;
  const float* row = in.points + std::size_t{point} * in.shape.dims;
  const float scale = *in.frame.scale;
  Shortlist shortlists[own_points];
  Loads next(in, row, 0, 0);
  for (std::uint32_t turn = 0, first_slot = 0; first_slot < in.centroid_slots; first_slot += centroid_tile) {
    Scores scores;
    start_scores(scores, in.half_norms + first_slot, measures + first_own);
    for (std::uint32_t first = 0; first < in.width; first += slab, ++turn) {
      next.store(slabs[turn % 2], in, scale, first);
      __syncthreads();  // two buffers take turns, so this also keeps the fast off the one that the slow are reading
      // These arrive during the arithmetic.
      const bool is_last = first + slab == in.width;
      next = Loads(in, row, min(first_slot + (is_last ? centroid_tile : 0), in.centroid_slots - centroid_tile),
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
  for (unsigned p = 0; p < own_points; ++p)
    table.put(first_own + p, shortlists[p], table.note_of(points[first_own + p], measures[first_own + p]));
  __syncwarp();  // a warp judges its own points
  table.judge(threadIdx.x, in, *in.extremes);
}

}  // namespace

Plan tiled_product(const Job& job, Workspace& gpu) {
  const unsigned blocks = gpu.blocks_for(job.shape.n, block_size);
  const auto launch = [=](const Operands<float>& in, cudaStream_t stream) {
    find_candidates<<<blocks, block_size, 0, stream>>>(in);
  };
  return score_and_settle<float>(job, gpu, {slab, centroid_tile, /*piece_rows=*/1, launch});
}

}  // namespace kmeans::cuda
