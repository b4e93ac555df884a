// Step 1: the definition, one pixel after another.
//
// Still slow because: each addition must wait for the one before it, and each product has a test of its own. See
// step 2.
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
    for (Index col = 0; col < cols; ++col) {
      float sum = 0;
      for (int dy = 0; dy < side; ++dy) {
        const Index y = row + dy - radius;
        if (y < 0 || y >= rows) continue;
        for (int dx = 0; dx < side; ++dx) {
          const Index x = col + dx - radius;
          if (x >= 0 && x < cols) sum += filter[dy * side + dx] * in[y * cols + x];
        }
      }
      out[row * cols + col] = sum;
    }
  }
}

}  // namespace

Plan serial(const Job& job, Workspace& cpu) {
  skip_if_far_too_wide(job.shape, cpu);
  return {[=] {
    for (const Job::Arrays& channel : job.channels) convolve(channel.in, channel.out, job.filter, job.shape);
  }};
}

}  // namespace convolution::cpu
