// Step 3: every core takes a band of rows.
//
// Neighbouring bands read some of the same rows, which is harmless. No two write the same one.
//
// What remains: each multiply-add loads its sum and stores it again. See expert/register_tiles.cpp.
//
// Parent: 2_vectorised.cpp
#include <algorithm>

#include "job.hpp"
#include "overhang.hpp"

namespace convolution::cpu {
namespace {

void convolve(const float* in, float* out, const float* filter, Shape shape, unsigned threads) {
  const Index rows = shape.rows;
  const Index cols = shape.cols;
  const int radius = shape.radius;
  const int side = 2 * radius + 1;
#pragma omp parallel for num_threads(threads)
  for (Index row = 0; row < rows; ++row) {
    float* sums = out + row * cols;
    std::fill(sums, sums + cols, 0.0F);
    for (int dy = 0; dy < side; ++dy) {
      const Index y = row + dy - radius;
      if (y < 0 || y >= rows) continue;
      for (int dx = 0; dx < side; ++dx) {
        const float weight = filter[dy * side + dx];
        const Index shift = dx - radius;
        const Index end = std::min(cols, cols - shift);
        for (Index col = std::max<Index>(0, -shift); col < end; ++col) sums[col] += weight * in[y * cols + col + shift];
      }
    }
  }
}

}  // namespace

Plan openmp(const Job& job, Workspace& cpu) {
  skip_if_far_too_wide(job.shape, cpu);
  const unsigned threads = cpu.threads();
  return {[=] {
    for (const Job::Arrays& channel : job.channels) convolve(channel.in, channel.out, job.filter, job.shape, threads);
  }};
}

}  // namespace convolution::cpu
