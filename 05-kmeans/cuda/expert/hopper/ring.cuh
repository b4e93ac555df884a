// What the warps of product.cu share: their memory, and the points that their block takes.
#pragma once

#include <cuda_fp16.h>

#include "cuda/expert/verdict.cuh"
#include "cuda/hopper/instructions.cuh"

namespace kmeans::cuda::hopper {

using namespace gpulab::cuda::hopper;
using gpulab::cuda::warp_size;

inline constexpr unsigned consumers = 2;
inline constexpr unsigned half_tile = 64;  // a consumer's points
inline constexpr unsigned tile_points = consumers * half_tile;
inline constexpr unsigned depth = 64;  // the coordinates in a stage
inline constexpr unsigned parts_a_row = depth * sizeof(__half) / sizeof(uint4);

inline __device__ unsigned lane() { return threadIdx.x % warp_size; }

// A warp counts as one arrival.
inline __device__ void arrive_together(Barrier& barrier) {
  __syncwarp();  // every lane is done with what the barrier guards
  if (lane() == 0) barrier.arrive();
}

template <unsigned tile_slots>
struct Shared {
  static constexpr unsigned stages = tile_slots == 256 ? 4 : 6;

  struct Stage {
    uint4 points[tile_points][parts_a_row];
    __half centroids[tile_slots][depth];
  };
  // These come with the first stage of a tile.
  struct HalfNorms {
    uint4 of_centroids[tile_slots];
    float of_points[tile_points];
  };

  Stage ring[stages];
  HalfNorms half_norms[stages];
  ShortlistTable<half_tile> table;  // for each consumer in turn
  Barrier is_full[stages];
  Barrier is_free[stages];
  Barrier table_is_full[consumers];
  Barrier table_is_free[consumers];
};

// A block takes a tile of points in each round. Gathering rows is slower than copying whole tiles, so if nearly all
// points are selected it ignores the list, and takes all.
class Work {
 public:
  __device__ explicit Work(const Operands<__half>& in)
      : listed_(in.selected.items), count_(*in.selected.count), takes_all_(count_ > in.shape.n - in.shape.n / 6) {
    if (takes_all_) count_ = in.shape.n;
  }

  __device__ bool takes_all() const { return takes_all_; }
  static __device__ unsigned first_place(unsigned round) { return (round * gridDim.x + blockIdx.x) * tile_points; }
  __device__ bool has(unsigned round, unsigned row = 0) const { return first_place(round) + row < count_; }

  // A spare row repeats the last point.
  __device__ std::uint32_t point(unsigned round, unsigned row) const {
    const unsigned place = min(first_place(round) + row, count_ - 1);
    return takes_all_ ? place : __ldg(&listed_[place]);
  }

 private:
  const std::uint32_t* listed_;
  unsigned count_;
  bool takes_all_;
};

}  // namespace kmeans::cuda::hopper
