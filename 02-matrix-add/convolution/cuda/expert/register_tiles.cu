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

// As load_floats, but 16 bytes at a time. The picture's width and `left` must be multiples of 4.
template <int warps, int height, int width>
__device__ void load_quads(float (&tile)[height][width], const float* in, const Shape& shape, Index top, Index left) {
  constexpr unsigned threads = warps * lanes;
  constexpr unsigned across = width / 4;
  constexpr unsigned turns = (height * across + threads - 1) / threads;
  const Overlap overlap(shape, top, left, height, width);
  const unsigned thread = threadIdx.y * lanes + threadIdx.x;
  const Index corner = top * shape.cols + left;
  float4 loaded[turns];
#pragma unroll
  for (unsigned turn = 0; turn < turns; ++turn) {
    const unsigned i = thread + turn * threads;
    const int y = static_cast<int>(i / across);
    const int x = static_cast<int>(i % across * 4);
    loaded[turn] = make_float4(0, 0, 0, 0);
    if (overlap.has(y, x)) loaded[turn] = *reinterpret_cast<const float4*>(in + (corner + y * shape.cols + x));
  }
#pragma unroll
  for (unsigned turn = 0; turn < turns; ++turn) {
    const unsigned i = thread + turn * threads;
    if (i < height * across) reinterpret_cast<float4*>(tile)[i] = loaded[turn];
  }
}

// As store_floats, but 16 bytes at a time, which needs no shared memory. The picture's width must be a multiple of 4.
template <int patch_height>
__device__ void store_quads(const Quad (&sums)[patch_height], float* out, const Shape& shape, Index top, Index left) {
  const Index row = top + Index{threadIdx.y} * patch_height;
  const Index col = left + Index{threadIdx.x} * 4;
#pragma unroll
  for (int p = 0; p < patch_height; ++p) {
    if (row + p >= shape.rows || col >= shape.cols) continue;
    // __stcs tells the caches that nothing will read this soon. Unlike an assignment, nvcc never splits it into four.
    const float* sum = sums[p].at;
    __stcs(reinterpret_cast<float4*>(out + (row + p) * shape.cols + col), make_float4(sum[0], sum[1], sum[2], sum[3]));
  }
}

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

template <int radius, int patch_height = unrolled_patch_height(radius), int warps = tile_height / patch_height>
__global__ void __launch_bounds__(warps* lanes)
    convolve_with(const float* __restrict__ in, float* __restrict__ out, const __grid_constant__ SmallFilter filter,
                  Shape shape, unsigned tiles_across) {
  constexpr int margin = (radius + 3) / 4 * 4;  // whole quads, so that the tile's are the picture's
  alignas(Quad) __shared__ float tile[tile_height + 2 * radius][tile_width + 2 * margin];
  const Index top = Index{blockIdx.x / tiles_across} * tile_height;
  const Index left = Index{blockIdx.x % tiles_across} * tile_width;
  const bool rows_are_aligned = shape.cols % 4 == 0;

  if (rows_are_aligned) {
    load_quads<warps>(tile, in, shape, top - radius, left - margin);
  } else {
    load_floats<warps>(tile, in, shape, top - radius, left - margin);
  }
  __syncthreads();  // each thread reads pixels that others have stored

  Quad sums[patch_height] = {};
  add_products<radius, margin>(sums, tile, filter.weights);
  if (rows_are_aligned) {
    store_quads(sums, out, shape, top, left);
  } else {
    store_floats(sums, tile, out, shape, top, left);
  }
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
