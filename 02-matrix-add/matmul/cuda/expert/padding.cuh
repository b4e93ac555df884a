// Makes the padded copies of a and b, if the shape needs them. The copying is part of each run.
#pragma once

#include "cuda/job.hpp"
#include "expert/padded_shape.hpp"
#include "operands.hpp"

namespace matmul::cuda {

// A thread writes 16 bytes of the copy.
template <class Number>
static __global__ void copy_padded(const Number* from, unsigned height, unsigned width, Number* to, unsigned new_height,
                                   unsigned new_width) {
  constexpr unsigned count = 16 / sizeof(Number);
  const std::size_t first = count * (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  const std::size_t row = first / new_width;
  const std::size_t col = first - row * new_width;
  if (row >= new_height) return;
  __align__(16) Number numbers[count];
  for (unsigned i = 0; i < count; ++i)
    numbers[i] = row < height && col + i < width ? from[row * width + col + i] : Number(0.0F);
  *reinterpret_cast<uint4*>(&to[first]) = *reinterpret_cast<const uint4*>(numbers);
}

template <class Number>
class Padding {
 public:
  template <class AnyJob>
  Padding(const AnyJob& job, unsigned depth, Workspace& gpu)
      : plain_{job.a, job.b, job.c, narrow(job.rows), narrow(job.inner), narrow(job.cols), narrow(job.cols)},
        padded_(plain_) {
    const Shape shape = padded(job, depth, 16 / sizeof(Number));
    padded_.inner = narrow(shape.inner);
    padded_.b_width = narrow(shape.cols);
    if (shape.inner != job.inner) padded_.a = copy_of_a_ = gpu.scratch<Number>(shape.rows * shape.inner);
    if (shape.inner != job.inner || shape.cols != job.cols)
      padded_.b = copy_of_b_ = gpu.scratch<Number>(shape.inner * shape.cols);
  }

  // Launches the copies, and returns what they will have made.
  const Operands<Number>& make() const {
    copy(plain_.a, plain_.rows, plain_.inner, copy_of_a_, padded_.rows, padded_.inner);
    copy(plain_.b, plain_.inner, plain_.cols, copy_of_b_, padded_.inner, padded_.b_width);
    return padded_;
  }

 private:
  static unsigned narrow(std::size_t side) { return static_cast<unsigned>(side); }

  static void copy(const Number* from, unsigned height, unsigned width, Number* to, unsigned new_height,
                   unsigned new_width) {
    if (to == nullptr) return;
    constexpr unsigned threads = 256;
    const unsigned blocks = blocks_in_x(std::size_t{new_height} * new_width * sizeof(Number) / 16, threads);
    copy_padded<<<blocks, threads>>>(from, height, width, to, new_height, new_width);
  }

  Operands<Number> plain_;
  Operands<Number> padded_;
  Number* copy_of_a_ = nullptr;
  Number* copy_of_b_ = nullptr;
};

}  // namespace matmul::cuda
