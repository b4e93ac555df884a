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
struct ProductResults {
  std::uint32_t* verdicts;
  float* gaps;
  AllCandidates* candidates;  // only for those in doubt
};

// A copy is the row less `centre`, times `scale`, which is a power of two.
struct Frame {
  float* centre;
  float* scale;
};

// The 24 digits of a float are three numbers of type bfloat16, which has a float's range. These are their bits.
inline __device__ uint2 in_three_parts(float value) {
  constexpr unsigned upper_half = 0xFFFF0000;
  const unsigned first = __float_as_uint(value) & upper_half;
  const float rest = value - __uint_as_float(first);
  const unsigned second = __float_as_uint(rest) & upper_half;
  return {first >> 16 | second, __float_as_uint(rest - __uint_as_float(second)) >> 16};
}

// A centroid's row is three ones and then its half norm in three parts, each with a zero. A point's is the other way
// round, so their dot product adds the two half norms, and tensor cores can do it.
constexpr uint2 three_ones() { return {0x3F803F80, 0x3F80}; }
inline __device__ uint4 norm_row_of(float centroid_half_norm) {
  const uint2 parts = in_three_parts(centroid_half_norm);
  return {three_ones().x, three_ones().y, parts.x, parts.y};
}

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
  uint4* norm_rows;   // the same, as norm_row_of() makes them
  Extremes* extremes;
  ProductBound bound;
  ProductResults results;
};

// The copy of the centroids is stored in pieces, each of which has so many rows and coordinates.
struct CentroidPiece {
  __device__ std::size_t place_of(std::uint32_t slot, std::uint32_t d, std::size_t copy_width) const {
    return (slot - slot % rows) * copy_width + (std::size_t{d / width} * rows + slot % rows) * width + d % width;
  }

  std::uint32_t rows;
  std::uint32_t width;
};

template <class Number>
struct Product {
  CentroidPiece piece;
  std::uint32_t centroid_tile;  // the slots must be a multiple of this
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
