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

// What one pass over the points has touched last is still in the cache. So the next pass goes the other way.
inline __device__ unsigned last_block_first() { return gridDim.x - 1 - blockIdx.x; }

// A tree while it grows, a level at a time. Each node is split by the first few samples that reach it.
template <unsigned width>
struct GrowingTree {
  static constexpr unsigned own_samples = sample_share(width);
  static constexpr unsigned most_nodes = Stage::most_leaves / 2;  // that are split in one level
  static constexpr unsigned most_members = 32;

  __device__ void admit(unsigned node, unsigned sample) {
    const unsigned place = atomicAdd(&counts[node], 1U);
    if (place < most_members) members[place][node] = static_cast<std::uint16_t>(sample);
  }

  // Offsets from the first member stay accurate far from the origin.
  __device__ void measure(unsigned node, unsigned d) {
    const unsigned count = min(counts[node], most_members);
    const float origin = count > 0 ? samples[members[0][node]][d] : 0;
    float sum = 0;
    float squares = 0;
#pragma unroll 8
    for (unsigned member = 0; member < count; ++member) {
      const float offset = samples[members[member][node]][d] - origin;
      sum += offset;
      squares += offset * offset;
    }
    const float mean_offset = sum / static_cast<float>(max(count, 1U));
    means[d][node] = origin + mean_offset;
    spreads[d][node] = squares - sum * mean_offset;
  }

  // Unlike the median, the mean tends to fall into the gap between two clumps, and it parts equal values from the rest.
  __device__ void split(unsigned node) {
    unsigned widest = 0;
    for (unsigned d = 1; d < width; ++d) widest = spreads[d][node] > spreads[widest][node] ? d : widest;
    splits[node] = {means[widest][node], widest};
    counts[node] = 0;
  }

  Point<width> samples[own_samples * threads];
  unsigned counts[most_nodes];
  std::uint16_t members[most_members][most_nodes];
  float means[width][most_nodes];
  float spreads[width][most_nodes];
  Split splits[most_nodes];
};

// For a whole block. Grows a tree of `leaves` leaves over a sample of the part.
template <unsigned width>
__device__ void grow_tree(Shape shape, const float* rows, Piece part, unsigned leaves, Split* tree) {
  __shared__ GrowingTree<width> growing;
  constexpr unsigned own = GrowingTree<width>::own_samples;
  const auto sample = [](unsigned s) { return s * threads + threadIdx.x; };
  for (unsigned s = 0; s < own; ++s) {
    growing.samples[sample(s)] = Point<width>::load(shape, rows, part.first + sample_row(sample(s), part.count));
  }
  if (threadIdx.x < growing.most_nodes) growing.counts[threadIdx.x] = 0;
  __syncthreads();             // nobody is admitted before the counts are zero
  unsigned reached[own] = {};  // counted within the level
  for (unsigned nodes = 1; nodes < leaves; nodes *= 2) {
    for (unsigned s = 0; s < own; ++s) growing.admit(reached[s], sample(s));
    __syncthreads();  // each node has its members
    for (unsigned i = threadIdx.x; i < nodes * width; i += threads) growing.measure(i / width, i % width);
    __syncthreads();  // and its spread in each dimension
    if (threadIdx.x < nodes) {
      growing.split(threadIdx.x);
      tree[nodes + threadIdx.x] = growing.splits[threadIdx.x];
    }
    __syncthreads();  // and its split
    for (unsigned s = 0; s < own; ++s) {
      const Split split = growing.splits[reached[s]];
      reached[s] = 2 * reached[s] + (growing.samples[sample(s)][split.dim] > split.threshold ? 1 : 0);
    }
  }
}

// Registers have no index, and point[dim] would send the point to local memory. So each bit of `dim` picks one of two.
template <unsigned width>
__device__ float pick_coordinate(Point<width> point, unsigned dim) {
#pragma unroll
  for (unsigned bit = 1; bit < width; bit *= 2) {
    const bool is_upper = 2 * bit < width ? (dim & bit) != 0 : dim >= bit;  // the highest bit needs no mask
#pragma unroll
    for (unsigned d = 0; d + bit < width; d += 2 * bit) {
      const float lower = point[d];
      const float upper = point[d + bit];
      point.coordinates[d] = is_upper ? upper : lower;
    }
  }
  return point[0];
}

// A node is named by its offset in bytes, which spares an instruction at each level.
template <unsigned width, unsigned count>
__device__ void find_leaves(const Split* tree, Stage stage, const Point<width> (&points)[count],
                            unsigned (&leaves)[count]) {
  constexpr unsigned node_bytes = sizeof(Split);
  for (unsigned& offset : leaves) offset = node_bytes;
  for (unsigned level = 0; level < stage.levels; ++level) {
#pragma unroll
    for (unsigned p = 0; p < count; ++p) {
      const Split split = *reinterpret_cast<const Split*>(reinterpret_cast<const char*>(tree) + leaves[p]);
      leaves[p] = 2 * leaves[p] + (pick_coordinate(points[p], split.dim) > split.threshold ? node_bytes : 0);
    }
  }
  for (unsigned& offset : leaves) offset = offset / node_bytes - stage.leaves();
}

}  // namespace kmeans::cuda
