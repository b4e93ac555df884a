// Each thread keeps a patch of sums in registers, four pixels wide, and all its loops are unrolled.
//
// It takes each row of pixels from shared memory once, in 16-byte loads, and uses it for every sum that it belongs to.
// Few instructions are then anything but multiply-adds, and one block's arithmetic hides the others' waits for memory.
#include <array>

#include "../job.hpp"
#include "patches.cuh"

namespace convolution::cuda {
namespace {

using namespace expert;

// `margin` is the width of the halo to the left and the right. Row y of the pixels meets row p of the patch with row
// y - p of the filter, and the compiler drops each test once it has unrolled the loops.
template <int radius, int margin, int patch_height, int height, int width>
__device__ void add_products(Quad (&sums)[patch_height], const float (&tile)[height][width], const float* weights) {
  constexpr int side = 2 * radius + 1;
  constexpr int quads = 1 + margin / 2;
#pragma unroll
  for (int y = 0; y < patch_height + side - 1; ++y) {
    Quad pixels[quads];
    const Quad* row = reinterpret_cast<const Quad*>(tile[threadIdx.y * patch_height + y]) + threadIdx.x;
#pragma unroll
    for (int q = 0; q < quads; ++q) pixels[q] = row[q];
#pragma unroll
    for (int p = 0; p < patch_height; ++p) {
      if (y < p || y - p >= side) continue;
#pragma unroll
      for (int dx = 0; dx < side; ++dx) {
#pragma unroll
        for (int x = 0; x < 4; ++x) {
          const int j = margin - radius + dx + x;
          sums[p].at[x] += weights[(y - p) * side + dx] * pixels[j / 4].at[j % 4];
        }
      }
    }
  }
}

template <int radius, int patch_height = unrolled_patch_height(radius)>
__global__ void __launch_bounds__(tile_height / patch_height * lanes)
    convolve_with(const float* __restrict__ in, float* __restrict__ out, const __grid_constant__ SmallFilter filter,
                  Shape shape, unsigned tiles_across) {
  constexpr int margin = (radius + 3) / 4 * 4;  // whole quads, so that each row of the tile starts with one
  alignas(Quad) __shared__ float tile[tile_height + 2 * radius][tile_width + 2 * margin];
  const Index top = Index{blockIdx.x / tiles_across} * tile_height;
  const Index left = Index{blockIdx.x % tiles_across} * tile_width;

  load_tile<tile_height / patch_height>(tile, in, shape, top - radius, left - margin);
  __syncthreads();  // each thread reads pixels that others have stored

  Quad sums[patch_height] = {};
  add_products<radius, margin>(sums, tile, filter.weights);
  store_patches(sums, tile, out, shape, top, left);
}

constexpr std::array<decltype(&convolve_with<0>), greatest_unrolled_radius + 1> kernels{
    convolve_with<0>, convolve_with<1>, convolve_with<2>, convolve_with<3>,
    convolve_with<4>, convolve_with<5>, convolve_with<6>, convolve_with<7>};

}  // namespace

Plan register_tiles(const Job& job, Workspace& /*gpu*/) {
  const auto convolve = kernels[require_unrolled_radius(job.shape)];
  const dim3 threads(lanes, static_cast<unsigned>(tile_height / unrolled_patch_height(job.shape.radius)));
  const Tiles tiles(job.shape, tile_height, tile_width);
  return {[=] {
    const SmallFilter filter(job.filter_on_host);
    for (const Job::Arrays& channel : job.channels) {
      convolve<<<tiles.count, threads>>>(channel.in, channel.out, filter, job.shape, tiles.across);
    }
  }};
}

}  // namespace convolution::cuda
