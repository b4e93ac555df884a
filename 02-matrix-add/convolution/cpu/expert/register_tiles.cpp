// A patch of sums stays in vector registers from its first product to its last.
//
// Each vector of pixels is loaded once for all the rows of the patch, and each weight once for all its columns. The
// threads share out patches and not rows, so a picture with few rows keeps them busy too.
#include <algorithm>
#include <cstring>
#include <vector>

#include "../job.hpp"
#include "cpu/lanes.hpp"

namespace convolution::cpu {
namespace {

using gpulab::cpu::Floats;

// The sums take half of the registers: AVX-512 has 32 of them, and other processors may have only 16.
constexpr Index lanes = gpulab::cpu::lanes;
constexpr int patch_height = 4;
constexpr int patch_vectors = lanes == 16 ? 4 : 2;
constexpr Index patch_width = patch_vectors * lanes;

using Patch = Floats[patch_height][patch_vectors];

// The pixels of a row from column `first` on, as many as `spare` holds. Where they run over an edge, they are copied
// into `spare` with zeros around them, so that the arithmetic never has to test for an edge.
const float* pixels_from(const float* row, Index cols, Index first, std::vector<float>& spare) {
  const Index end = first + std::ssize(spare);
  if (first >= 0 && end <= cols) return row + first;
  std::ranges::fill(spare, 0.0F);
  const Index first_inside = std::max<Index>(first, 0);
  std::copy(row + first_inside, row + std::min(end, cols), spare.data() + (first_inside - first));
  return spare.data();
}

// Adds what row y of the patch's surroundings gives to each row of the patch. Row p meets it with filter row y - p.
void add_row(Patch& sums, const float* pixels, const float* filter, const Shape& shape, int y) {
  const int side = shape.side();
  // Beyond this, a weight lies outside the picture for every pixel.
  const int reach = static_cast<int>(std::min<Index>(shape.radius, shape.cols - 1));
  for (int dx = shape.radius - reach; dx <= shape.radius + reach; ++dx) {
    Floats loaded[patch_vectors];
#pragma GCC unroll 4
    for (int v = 0; v < patch_vectors; ++v) std::memcpy(&loaded[v], pixels + dx + v * lanes, sizeof(Floats));
#pragma GCC unroll 4
    for (int p = 0; p < patch_height; ++p) {
      if (y < p || y - p >= side) continue;
      const float weight = filter[(y - p) * side + dx];
#pragma GCC unroll 4
      for (int v = 0; v < patch_vectors; ++v) sums[p][v] += weight * loaded[v];
    }
  }
}

void convolve_patch(const Job& job, const Job::Arrays& channel, Index top, Index left, std::vector<float>& spare) {
  const auto [rows, cols, radius] = job.shape;
  Patch sums = {};
  const Index end = std::min(top + patch_height + radius, rows);
  for (Index row = std::max<Index>(top - radius, 0); row < end; ++row) {
    const float* pixels = pixels_from(channel.in + row * cols, cols, left - radius, spare);
    add_row(sums, pixels, job.filter, job.shape, static_cast<int>(row - top + radius));
  }
  for (int p = 0; p < patch_height && top + p < rows; ++p) {
    float* out = channel.out + (top + p) * cols + left;
    if (left + patch_width <= cols) {
      std::memcpy(out, sums[p], sizeof(sums[p]));  // a size that the compiler knows needs no call
    } else {
      std::memcpy(out, sums[p], static_cast<std::size_t>(cols - left) * sizeof(float));
    }
  }
}

void convolve(const Job& job, unsigned threads) {
  const Index across = (job.shape.cols + patch_width - 1) / patch_width;
  const Index down = (job.shape.rows + patch_height - 1) / patch_height;
#pragma omp parallel num_threads(threads)
  {
    std::vector<float> spare(static_cast<std::size_t>(patch_width + job.shape.side() - 1));
    for (const Job::Arrays& channel : job.channels) {
#pragma omp for collapse(2) nowait
      for (Index y = 0; y < down; ++y) {
        for (Index x = 0; x < across; ++x) convolve_patch(job, channel, y * patch_height, x * patch_width, spare);
      }
    }
  }
}

}  // namespace

Plan register_tiles(const Job& job, Workspace& cpu) {
  const unsigned threads = cpu.threads();
  return {[=] { convolve(job, threads); }};
}

}  // namespace convolution::cpu
