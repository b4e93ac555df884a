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

// A batch of loads is started before the first is used, so that a long row is not one long chain of waits.
template <Norm norm, class Vector>
__device__ float score_in(const float* query, const float* point, std::uint32_t dims) {
  constexpr std::uint32_t batch = 8;
  const std::uint32_t count = dims / (sizeof(Vector) / 4);
  const auto* query_vectors = reinterpret_cast<const Vector*>(query);
  const auto* point_vectors = reinterpret_cast<const Vector*>(point);
  float total = 0;
  std::uint32_t first = 0;
#pragma unroll 1
  for (; first + batch <= count; first += batch) {
    Vector loaded[batch];
    for (unsigned i = 0; i < batch; ++i) loaded[i] = __ldg(point_vectors + first + i);
    for (unsigned i = 0; i < batch; ++i) total = add_gaps(norm, total, __ldg(query_vectors + first + i), loaded[i]);
  }
#pragma unroll 2
  for (; first < count; ++first) total = add_gaps(norm, total, __ldg(query_vectors + first), __ldg(point_vectors + first));
  return total;
}

// Where the lanes read 32 different rows, each load is slow. It should be as wide as the rows' alignment allows.
template <Norm norm>
__device__ float score_wide(const float* query, const float* point, std::uint32_t dims) {
  if (dims % 4 == 0) return score_in<norm, float4>(query, point, dims);
  return dims % 2 == 0 ? score_in<norm, float2>(query, point, dims) : score(norm, query, point, dims);
}

// Coordinates 4 * quad to 4 * quad + 3 of each row. Those past its end are 0, which changes no score.
template <unsigned count>
__device__ void load_quads(float4 (&quads)[count], const float* const (&rows)[count], std::uint32_t quad, std::uint32_t dims) {
  const std::uint32_t d = 4 * quad;
  if (dims % 4 == 0) {
    for (unsigned i = 0; i < count; ++i) quads[i] = d < dims ? __ldg(reinterpret_cast<const float4*>(rows[i] + d)) : float4{};
    return;
  }
  for (unsigned i = 0; i < count; ++i) {
    const auto load = [&](unsigned step) { return d + step < dims ? __ldg(rows[i] + d + step) : 0; };
    quads[i] = {load(0), load(1), load(2), load(3)};
  }
}

inline __device__ float4 load_quad(const float* row, std::uint32_t quad, std::uint32_t dims) {
  float4 quads[1];
  load_quads(quads, {row}, quad, dims);
  return quads[0];
}

}  // namespace knn::cuda
