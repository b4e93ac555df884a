// Step 2: take one weight at a time, and apply it along a whole row.
//
// The turns of the inner loop now belong to different pixels, so none waits for another, and the compiler can use
// vector instructions. The test for the edges has become the loop's limits.
//
// Still slow because: it uses one core. See step 3.
//
// Parent: 1_serial.cpp
#include <algorithm>

#include "job.hpp"
#include "overhang.hpp"

namespace convolution::cpu {
namespace {

void convolve(const float* in, float* out, const float* filter, Shape shape) {
  const Index rows = shape.rows;
  const Index cols = shape.cols;
  const int radius = shape.radius;
  const int side = 2 * radius + 1;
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

Plan vectorised(const Job& job, Workspace& cpu) {
  skip_if_far_too_wide(job.shape, cpu);
  return {[=] {
    for (const Job::Arrays& channel : job.channels) convolve(channel.in, channel.out, job.filter, job.shape);
  }};
}

}  // namespace convolution::cpu
