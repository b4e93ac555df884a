// What is done to each pair of elements. Kernels call it too: the build lets them call any constexpr function.
#pragma once

#include <cstdint>

namespace vector_add {

enum class Op : std::uint8_t { add, mul };

constexpr float apply(Op op, float a, float b) { return op == Op::add ? a + b : a * b; }

}  // namespace vector_add
