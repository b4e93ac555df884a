// Scores from loads of several coordinates. They add in the order of score() in search.hpp, and so give the same bits.
#pragma once

#include "cuda/job.hpp"

namespace knn::cuda {

inline __device__ float add_gaps(Norm norm, float total, float4 a, float4 b) {
  total = add_gap(norm, add_gap(norm, total, a.x - b.x), a.y - b.y);
  return add_gap(norm, add_gap(norm, total, a.z - b.z), a.w - b.w);
}

// A quad is four coordinates. A batch of the point's is asked for before the first is used, so that a long row is not
// one long chain of waits.
template <Norm norm, bool is_query_aligned>
__device__ float add_quads(float total, const float* query, const float* point, std::uint32_t quads) {
  constexpr std::uint32_t batch = 8;
  const auto query_quad = [&](std::uint32_t quad) {
    const float* at = query + std::size_t{4} * quad;
    return is_query_aligned ? __ldg(reinterpret_cast<const float4*>(at))
                            : float4{__ldg(at), __ldg(at + 1), __ldg(at + 2), __ldg(at + 3)};
  };
  const auto* point_quads = reinterpret_cast<const float4*>(point);
  std::uint32_t first = 0;
#pragma unroll 1
  for (; first + batch <= quads; first += batch) {
    float4 loaded[batch];
    for (unsigned i = 0; i < batch; ++i) loaded[i] = __ldg(point_quads + first + i);
    for (unsigned i = 0; i < batch; ++i) total = add_gaps(norm, total, query_quad(first + i), loaded[i]);
  }
#pragma unroll 2
  for (; first < quads; ++first) total = add_gaps(norm, total, query_quad(first), __ldg(point_quads + first));
  return total;
}

// Where the lanes read 32 different rows, each load is slow, and it should bring a whole quad. A load of 16 bytes must
// start at a multiple of 16, so a few coordinates at each end of a row may have to come singly.
template <Norm norm>
__device__ float score_wide(const Task& task, std::size_t query, std::size_t point) {
  constexpr std::uint32_t shortest_with_ends = 12;
  const std::uint32_t dims = task.search.dims;
  const float* a = task.query(query);
  const float* b = task.point(point);
  if (dims % 4 == 0) return add_quads<norm, true>(0, a, b, dims / 4);
  if (dims < shortest_with_ends) return score(norm, a, b, dims);
  const auto head = static_cast<std::uint32_t>((4 - point * dims % 4) % 4);
  const std::uint32_t quads = (dims - head) / 4;
  float total = add_quads<norm, false>(score(norm, a, b, head), a + head, b + head, quads);
  for (std::uint32_t d = head + 4 * quads; d < dims; ++d) total = add_gap(norm, total, a[d] - b[d]);
  return total;
}

// Coordinates 4 * quad to 4 * quad + 3 of each row. Those past its end are 0, which changes no score.
template <unsigned count>
__device__ void load_quads(float4 (&quads)[count], const float* const (&rows)[count], std::uint32_t quad,
                           std::uint32_t dims) {
  const std::uint32_t d = 4 * quad;
  if (dims % 4 == 0) {
    for (unsigned i = 0; i < count; ++i)
      quads[i] = d < dims ? __ldg(reinterpret_cast<const float4*>(rows[i] + d)) : float4{};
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
