// What the parts of product_plan.hpp share. cuda/expert/product.cuh and error_bound.cuh explain these.
//
// Once the run has ended the kernels find nothing to do, but do not return early: PoCL 3 gets barriers wrong after
// that.
#include "progress.cl"

#define POINT_SHARERS 4
#define OWN_COLUMNS 8
#define CHUNK_SIZE (POINT_SHARERS * OWN_COLUMNS)
#define SLAB 8  // coordinates of a tile of centroids that are stored together
#define NO_LABEL UINT_MAX
#define IN_DOUBT (1U << 31)

// A bit for each column; how many chunks, where above two means all; the first chunk; and the second.
typedef ushort4 Candidates;

uint count_of(Candidates some) { return popcount((uint)some.x) * some.y; }
uint place_in_chunk(uint sharer, uint column) { return column / 2 * 8 + sharer * 2 + column % 2; }
uint lowest_bit(uint bits) { return 31 - clz(bits & -bits); }

// These have the bits of floats that are not negative, so that atomic_max serves.
typedef struct {
  uint extent;  // no coordinate lies farther from the centre's
  uint length;  // of the longest centroid
  uint drift;   // of the one that went farthest in the latest update
} Extremes;

typedef struct {
  uint selected;
  uint moves;
} ListCounts;

// A power of two, with which no score overflows.
float scale_of(global const Extremes* extremes) {
  int exponent;
  frexp(as_float(extremes->extent), &exponent);
  return ldexp(1.0F, min(14 - exponent, 126));
}

// Four coordinates of a row from `first` on, which is a multiple of four. Those past its end are zero.
float4 load_four(global const float* row, uint first, uint dims) {
  if (dims % 4 == 0) return first < dims ? *(global const float4*)(row + first) : (float4)0;
  return (float4)(first < dims ? row[first] : 0, first + 1 < dims ? row[first + 1] : 0,
                  first + 2 < dims ? row[first + 2] : 0, first + 3 < dims ? row[first + 3] : 0);
}

float add_squares(float sum, float4 four) {
  sum += four.x * four.x;
  sum += four.y * four.y;
  sum += four.z * four.z;
  return sum + four.w * four.w;
}

// The ProductBound of float32. A copy is off only by the rounding of its centring, which counts as four more terms.
float summing(uint dims) { return (dims + 12) * 0x1p-23F; }
float root(float square) { return sqrt(fmax(square, 0x1p-100F)); }

float radius_of(float score, float half_norm, uint dims) {
  return 1.002F * root((score + 3 * summing(dims) * half_norm) * (2 + 6 * summing(dims))) +
         0x1p-20F * root(2 * half_norm);
}

float margin_of(float radius, float half_norm, float longest_centroid, uint dims) {
  const float length = fmin(longest_centroid, 1.01F * root(2 * half_norm) + radius);
  return 1.01F * summing(dims) * (2 * half_norm + length * length + radius * radius / 2);
}

float gap_of(float radius, float next, float half_norm, uint dims) {
  return 0.999F * root((next - 3 * summing(dims) * half_norm) * (2 - 5 * summing(dims))) - radius;
}
