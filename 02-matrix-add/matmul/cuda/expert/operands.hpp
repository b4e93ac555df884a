// The matrices as the expert kernels take them; see expert/padded_shape.hpp.
#pragma once

namespace matmul::cuda {

template <class Number>
struct Operands {
  const Number* a;  // rows by inner
  const Number* b;  // inner by b_width
  float* c;         // rows by cols
  unsigned rows;
  unsigned inner;
  unsigned cols;
  unsigned b_width;
};

}  // namespace matmul::cuda
