// Scores from loads of several coordinates. They add in the order of score() in search.hpp, and so give the same bits.
#pragma once

#include "cuda/job.hpp"

namespace knn::cuda {

inline __device__ float add_gaps(Norm norm, float total, float2 a, float2 b) {
  return add_gap(norm, add_gap(norm, total, a.x - b.x), a.y - b.y);
}

inline __device__ float add_gaps(Norm norm, float total, float4 a, float4 b) {
  total = add_gaps(norm, total, float2{a.x, a.y}, float2{b.x, b.y});
  return add_gaps(norm, total, float2{a.z, a.w}, float2{b.z, b.w});
}

template <Norm norm, class Vector>
__device__ float score_in(const float* query, const float* point, std::uint32_t dims) {
  constexpr std::uint32_t vector_floats = sizeof(Vector) / 4;
  float total = 0;
#pragma unroll 4
  for (std::uint32_t i = 0; i < dims / vector_floats; ++i) {
    total = add_gaps(norm, total, __ldg(reinterpret_cast<const Vector*>(query) + i),
                     __ldg(reinterpret_cast<const Vector*>(point) + i));
  }
  return total;
}

// Where the lanes read 32 different rows, each load is slow. It should be as wide as the rows' alignment allows.
template <Norm norm>
__device__ float score_wide(const float* query, const float* point, std::uint32_t dims) {
  if (dims % 4 == 0) return score_in<norm, float4>(query, point, dims);
  return dims % 2 == 0 ? score_in<norm, float2>(query, point, dims) : score(norm, query, point, dims);
}

// Coordinates 4 * quad to 4 * quad + 3 of a row. Those past its end are 0, which changes no score.
inline __device__ float4 load_quad(const float* row, std::uint32_t quad, std::uint32_t dims) {
  const std::uint32_t d = 4 * quad;
  if (dims % 4 == 0) return d < dims ? __ldg(reinterpret_cast<const float4*>(row) + quad) : float4{};
  const auto load = [&](std::uint32_t i) { return d + i < dims ? __ldg(row + d + i) : 0; };
  return {load(0), load(1), load(2), load(3)};
}

}  // namespace knn::cuda
