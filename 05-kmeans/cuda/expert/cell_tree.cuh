// The k-d tree of cell_tree.hpp: how it is grown, and how a point finds its leaf.
#pragma once

#include "expert/cell_tree.hpp"
#include "point.cuh"
#include "totals.cuh"

namespace kmeans::cuda {

// The parts into which the points have been sorted so far.
struct Parts {
  __device__ Piece operator[](std::uint32_t part) const {
    const std::uint32_t first = part > 0 ? ends[part - 1] : 0;
    return {part, first, (part + 1 < count ? ends[part] : n) - first};
  }

  std::uint32_t n;
  std::uint32_t count = 1;
  const std::uint32_t* ends = nullptr;
};

// A part's pieces begin at a place in the list that no other part's can reach, so it need not know how many those have.
// A place that is left over gets an empty piece. `step` threads share the work, and this is number `number` of them.
inline __device__ void cut_into_pieces(Piece whole, unsigned size, Piece* pieces, unsigned number, unsigned step) {
  const unsigned earlier = whole.first / size;
  for (unsigned i = number; i <= (whole.first + whole.count) / size - earlier; i += step) {
    const unsigned done = min(i * size, whole.count);
    pieces[earlier + whole.part + i] = {whole.part, whole.first + done, min(size, whole.count - done)};
  }
}

// Multiples of the golden ratio spread evenly, however many are taken. Even steps would see only one kind of point,
// where the kinds take turns.
inline __device__ std::uint32_t sample_row(unsigned number, std::uint32_t rows) {
  return __umulhi(number * 2654435769U, rows);
}

// The nodes of one level, while a tree grows. Each is split by the first few samples that reach it.
struct GrowingLevel {
  static constexpr unsigned most_nodes = Stage::most_leaves / 2;
  static constexpr unsigned most_members = 32;

  __device__ void admit(unsigned node, std::uint32_t row) {
    const unsigned place = atomicAdd(&counts[node], 1U);
    if (place < most_members) members[place][node] = row;
  }

  // Offsets from the first member stay accurate far from the origin.
  __device__ void measure(unsigned node, unsigned d, const float* rows, std::size_t dims) {
    const unsigned count = min(counts[node], most_members);
    const float origin = count > 0 ? rows[members[0][node] * dims + d] : 0;
    float sum = 0;
    float squares = 0;
#pragma unroll 8
    for (unsigned member = 0; member < count; ++member) {
      const float offset = rows[members[member][node] * dims + d] - origin;
      sum += offset;
      squares += offset * offset;
    }
    const float mean_offset = sum / static_cast<float>(max(count, 1U));
    means[d][node] = origin + mean_offset;
    spreads[d][node] = squares - sum * mean_offset;
  }

  // Unlike the median, the mean tends to fall into the gap between two clumps, and it parts equal values from the rest.
  __device__ Split split(unsigned node, unsigned dims) const {
    unsigned widest = 0;
    for (unsigned d = 1; d < dims; ++d) widest = spreads[d][node] > spreads[widest][node] ? d : widest;
    return {means[widest][node], widest};
  }

  unsigned counts[most_nodes];
  std::uint32_t members[most_members][most_nodes];
  float means[greatest_width][most_nodes];
  float spreads[greatest_width][most_nodes];
};

// For a whole block. Grows a tree of `leaves` leaves over a sample of the `count` rows, a level at a time.
inline __device__ void grow_tree(const float* rows, std::uint32_t count, unsigned dims, unsigned leaves, Split* tree) {
  constexpr unsigned samples = 4;  // for each thread
  __shared__ GrowingLevel level;
  std::uint32_t sampled[samples];
  unsigned reached[samples] = {};  // counted within the level
  for (unsigned s = 0; s < samples; ++s) sampled[s] = sample_row(s * threads + threadIdx.x, count);
  if (threadIdx.x == 0) level.counts[0] = 0;
  __syncthreads();  // nobody is admitted before the count is zero
  for (unsigned nodes = 1; nodes < leaves; nodes *= 2) {
    for (unsigned s = 0; s < samples; ++s) level.admit(reached[s], sampled[s]);
    __syncthreads();  // each node has its members
    for (unsigned i = threadIdx.x; i < nodes * dims; i += threads) level.measure(i / dims, i % dims, rows, dims);
    __syncthreads();  // and its spread in each dimension
    if (threadIdx.x < nodes) tree[nodes + threadIdx.x] = level.split(threadIdx.x, dims);
    if (threadIdx.x < GrowingLevel::most_nodes) level.counts[threadIdx.x] = 0;
    __syncthreads();  // and its split
    for (unsigned s = 0; s < samples; ++s) {
      const Split split = tree[nodes + reached[s]];
      reached[s] = 2 * reached[s] + (rows[std::size_t{sampled[s]} * dims + split.dim] > split.threshold ? 1 : 0);
    }
  }
}

// Registers have no index, so the coordinate is picked by comparisons.
template <unsigned width, unsigned count>
__device__ void find_leaves(const Split* tree, Stage stage, const Point<width> (&points)[count],
                            unsigned (&leaves)[count]) {
  for (unsigned& node : leaves) node = 1;
  for (unsigned level = 0; level < stage.levels; ++level) {
#pragma unroll
    for (unsigned p = 0; p < count; ++p) {
      const Split split = tree[leaves[p]];
      float coordinate = points[p][0];
      for (unsigned d = 1; d < width; ++d) coordinate = split.dim == d ? points[p][d] : coordinate;
      leaves[p] = 2 * leaves[p] + (coordinate > split.threshold ? 1 : 0);
    }
  }
  for (unsigned& node : leaves) node -= stage.leaves();
}

}  // namespace kmeans::cuda
