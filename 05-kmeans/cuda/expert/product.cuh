// What a kernel for part 3 of product_plan.hpp reads and writes, and how it joins the other parts.
#pragma once

#include <functional>

#include "cuda/job.hpp"
#include "error_bound.cuh"
#include "expert/product_plan.hpp"

namespace kmeans::cuda {

template <class Item>
struct List {
  Item* items;
  unsigned* count;
};

// What one of a point's four threads has found: the candidates are these columns of these chunks.
struct Candidates {
  __device__ unsigned count() const { return static_cast<unsigned>(__popc(columns)) * chunk_count; }

  std::uint16_t columns;      // a bit for each
  std::uint16_t chunk_count;  // above two, it means every chunk
  std::uint16_t first_chunk;
  std::uint16_t second_chunk;
};

struct alignas(16) AllCandidates {
  Candidates of[point_sharers];
};

// A thread's columns lie in pairs, as the tensor cores hand them out.
constexpr unsigned place_in_chunk(unsigned sharer, unsigned column) { return column / 2 * 8 + sharer * 2 + column % 2; }

// A point's verdict is its label, or else this bit and the number of its candidates.
inline constexpr std::uint32_t in_doubt = 1U << 31;

// For each point.
struct Findings {
  std::uint32_t* verdicts;
  float* gaps;
  AllCandidates* candidates;  // only for those in doubt
};

// A copy is the row less `centre`, times `scale`, which is a power of two.
struct Frame {
  float* centre;
  float* scale;
};

// A copy has zeros beyond `dims` up to `width`. Spare centroids, which never win, fill the slots of the last tile.
template <class Number>
struct Operands {
  Shape shape;
  std::uint32_t width;
  std::uint32_t centroid_slots;
  std::uint32_t chunk_mask;
  Frame frame;
  List<std::uint32_t> selected;
  const Number* points;  // their copy; but in float32 the points themselves, which the kernel puts into the frame
  PointMeasure* measures;
  Number* centroids;  // their copy, negated since a product can only add
  float* half_norms;  // of the centroids
  Extremes* extremes;
  ErrorBound bound;
  Findings findings;
};

// The copy of the centroids is stored in pieces of this many coordinates.
inline constexpr unsigned piece_width = 32;

template <class Number>
struct Product {
  std::uint32_t slab;           // the width must be a multiple of this
  std::uint32_t centroid_tile;  // and the slots of this
  std::uint32_t piece_rows;     // with 1, the centroids are stored row by row
  std::function<void(const Operands<Number>&, cudaStream_t)> launch;
};

// All six parts. It is in product_loop.cu, for float and for __half.
template <class Number>
Plan score_and_settle(const Job& job, Workspace& gpu, const Product<Number>& product);

// Four coordinates of a row from `first` on, which is a multiple of four. Those past its end are zero.
inline __device__ float4 load_four(const float* row, std::uint32_t first, std::uint32_t dims) {
  if (dims % 4 == 0) return first < dims ? __ldg(reinterpret_cast<const float4*>(row + first)) : float4{};
  const auto load = [&](std::uint32_t d) { return d < dims ? __ldg(row + d) : 0.0F; };
  return {load(first), load(first + 1), load(first + 2), load(first + 3)};
}

}  // namespace kmeans::cuda
