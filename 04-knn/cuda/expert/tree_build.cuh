// Builds a k-d tree on the GPU: sort a run of points along its widest axis, cut it into equal slabs, and do the same
// with each slab. The cuts go by rank and not by position, so no scale, outlier or duplicate can unbalance the tree.
//
// A long run need not be sorted exactly. It gets one pass of a sample sort, and only the bin that a cut falls in is
// then divided by chance. That lets two boxes overlap a little. It never changes an answer, since the boxes are
// measured afterwards. Once the runs are tiles, a block does all the further cuts of one tile in shared memory.
#pragma once

#include <utility>

#include "cuda/workspace.hpp"
#include "tree_arrays.cuh"

namespace knn::cuda {
namespace tree_build {

inline constexpr unsigned block_size = 256;

// A coordinate and its row, as one number that sorts by both. So even duplicates have an order, and fill all the bins.
using Key = std::uint64_t;
inline constexpr Key no_key = ~Key{0};

// The input, row by row.
struct Points {
  __device__ float at(std::uint32_t row, std::uint32_t d) const { return values[std::size_t{row} * dims + d]; }

  // The bits of a positive float rise with it, and those of a negative one fall.
  __device__ Key key(std::uint32_t row, std::uint32_t axis) const {
    if (row == no_row) return no_key;
    const std::uint32_t bits = __float_as_uint(at(row, axis));
    return Key{bits >> 31 != 0 ? ~bits : bits | 0x80000000} << 32 | row;
  }

  const float* values;
  std::uint32_t dims;
};

__device__ inline std::uint32_t row_of(Key key) { return static_cast<std::uint32_t>(key); }

// A bitonic sort of each run of `run` keys. It stops as soon as every key is in the right slab.
__device__ inline void sort_into_slabs(Key* keys, unsigned count, unsigned run, unsigned slab) {
  for (unsigned merged = 2; merged <= run; merged *= 2) {
    for (unsigned stride = merged / 2; stride >= (merged == run ? slab : 1); stride /= 2) {
      for (unsigned pair = threadIdx.x; pair < count / 2; pair += block_size) {
        const unsigned lower = 2 * pair - (pair & (stride - 1));
        const unsigned upper = lower ^ (2 * stride == merged ? merged - 1 : stride);
        const Key a = keys[lower];
        const Key b = keys[upper];
        if (b < a) {
          keys[lower] = b;
          keys[upper] = a;
        }
      }
      __syncthreads();  // the next stage pairs the keys differently
    }
  }
}

// How wide up to 32 evenly spaced keys of a run are in coordinate d. The last bits give way to d itself, so that the
// greatest of these numbers names the widest axis.
__device__ inline std::uint32_t spread(const Points& points, const Key* keys, unsigned filled, std::uint32_t d) {
  const unsigned step = (filled + 31) / 32;
  Interval seen{infinity, -infinity};
#pragma unroll 8
  for (unsigned i = 0; i < filled; i += step) {
    const float value = points.at(row_of(keys[i]), d);
    seen = {fminf(seen.low, value), fmaxf(seen.high, value)};
  }
  return __float_as_uint(fabsf(seen.high - seen.low)) / most_tree_dims * most_tree_dims + d;
}

// Gives the keys of each run the coordinates of its widest axis. Only the first `filled` of the keys have a row.
__device__ inline void take_widest_axes(const Points& points, Key* keys, unsigned filled, unsigned run,
                                        std::uint32_t* widest) {
  const unsigned runs = (filled + run - 1) / run;
  for (unsigned i = threadIdx.x; i < runs; i += block_size) widest[i] = 0;
  __syncthreads();  // the keys and the zeros are written
  for (unsigned i = threadIdx.x; i < runs * points.dims; i += block_size) {
    const unsigned first = i / points.dims * run;
    atomicMax(&widest[i / points.dims], spread(points, keys + first, min(run, filled - first), i % points.dims));
  }
  __syncthreads();  // every axis has been tried
  for (unsigned i = threadIdx.x; i < filled; i += block_size) {
    keys[i] = points.key(row_of(keys[i]), widest[i / run] % most_tree_dims);
  }
  __syncthreads();  // the keys are whole before they are sorted
}

// The tile that a block works on.
struct Tile {
  __device__ explicit Tile(const TreeShape& shape)
      : chunk(blockIdx.x / shape.tiles),
        first(blockIdx.x % shape.tiles * shape.tile_slots),
        filled(min(shape.tile_slots, shape.points - first)),
        stored_at(std::size_t{blockIdx.x} * shape.tile_slots) {}

  std::uint32_t chunk;
  std::uint32_t first;    // slot, in its chunk
  std::uint32_t filled;   // slots
  std::size_t stored_at;  // slot, of all chunks'
};

// One pass of a sample sort, over all the runs of one length.
struct Pass {
  // Before the first pass, the points are in the order of the input.
  __device__ std::uint32_t row_at(std::uint32_t chunk, std::uint32_t slot) const {
    return rows == nullptr ? chunk * shape.points + slot : rows[std::size_t{chunk} * shape.slots() + slot];
  }
  __device__ std::size_t run_of(const Tile& tile) const {
    return std::size_t{tile.chunk} * shape.runs(run_slots) + tile.first / run_slots;
  }

  TreeShape shape;
  std::uint32_t* axes;   // for each run
  Key* splitters;        // for each bin of each run: its least key
  std::uint32_t* sizes;  // for each bin of each run
  uint2* places;         // for each slot: its bin, and its place in that bin
  std::uint32_t run_slots = 0;
  const std::uint32_t* rows = nullptr;
};

// A block for each run. It takes a point from each 256th of the run, at a place that no period in the data can follow.
static __global__ void choose_splitters(Points points, Pass pass) {
  __shared__ Key sample[run_bins];
  __shared__ std::uint32_t widest;
  const std::uint32_t runs = pass.shape.runs(pass.run_slots);
  const std::uint32_t first = blockIdx.x % runs * pass.run_slots;
  const std::uint32_t filled = min(pass.run_slots, pass.shape.points - first);
  const std::uint32_t bin = threadIdx.x;
  const std::uint32_t jitter = __umulhi(bin * bin * 0x9E3779B9, filled);
  const auto offset = static_cast<std::uint32_t>((std::uint64_t{bin} * filled + jitter) / run_bins);
  sample[bin] = pass.row_at(blockIdx.x / runs, first + offset);
  take_widest_axes(points, sample, run_bins, run_bins, &widest);
  sort_into_slabs(sample, run_bins, run_bins, 1);

  pass.splitters[std::size_t{blockIdx.x} * run_bins + bin] = sample[bin];
  pass.sizes[std::size_t{blockIdx.x} * run_bins + bin] = 0;
  if (bin == 0) pass.axes[blockIdx.x] = widest % most_tree_dims;
}

// A block for each tile. It counts in shared memory first, and then claims room in each bin with one atomic addition.
static __global__ void find_bins(Points points, Pass pass) {
  __shared__ Key splitters[run_bins];
  __shared__ std::uint32_t counts[run_bins];
  constexpr unsigned thread_slots = most_tile_slots / block_size;
  const Tile tile(pass.shape);
  const std::size_t run = pass.run_of(tile);
  splitters[threadIdx.x] = pass.splitters[run * run_bins + threadIdx.x];
  counts[threadIdx.x] = 0;
  Key keys[thread_slots];
#pragma unroll
  for (unsigned turn = 0; turn < thread_slots; ++turn) {
    const unsigned i = min(turn * block_size + threadIdx.x, tile.filled - 1);
    keys[turn] = points.key(pass.row_at(tile.chunk, tile.first + i), pass.axes[run]);
  }
  __syncthreads();  // the splitters and the zeros are written

  uint2 places[thread_slots]{};
#pragma unroll
  for (unsigned turn = 0; turn < thread_slots; ++turn) {
    unsigned bin = 0;
    for (unsigned step = run_bins / 2; step > 0; step /= 2) bin += splitters[bin + step] <= keys[turn] ? step : 0;
    if (turn * block_size + threadIdx.x < tile.filled) places[turn] = make_uint2(bin, atomicAdd(&counts[bin], 1));
  }
  __syncthreads();  // the counts are complete
  counts[threadIdx.x] = atomicAdd(&pass.sizes[run * run_bins + threadIdx.x], counts[threadIdx.x]);
  __syncthreads();  // each now says where this tile's points start in its bin
#pragma unroll
  for (unsigned turn = 0; turn < thread_slots; ++turn) {
    const uint2 place = make_uint2(places[turn].x, places[turn].y + counts[places[turn].x]);
    pass.places[tile.stored_at + turn * block_size + threadIdx.x] = place;
  }
}

// A block for each tile. A bin starts where the earlier ones end, which is a scan of their sizes.
static __global__ void move_to_bins(Pass pass, std::uint32_t* moved_rows) {
  __shared__ std::uint32_t ends[run_bins];
  const Tile tile(pass.shape);
  std::uint32_t end = pass.sizes[pass.run_of(tile) * run_bins + threadIdx.x];
  ends[threadIdx.x] = end;
  for (unsigned stride = 1; stride < run_bins; stride *= 2) {
    __syncthreads();  // the sums so far are written
    if (threadIdx.x >= stride) end += ends[threadIdx.x - stride];
    __syncthreads();  // and have been read
    ends[threadIdx.x] = end;
  }
  __syncthreads();  // the scan is complete

  std::uint32_t* run_rows = moved_rows + tile.stored_at - tile.first % pass.run_slots;
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < tile.filled; i += block_size) {
    const uint2 place = pass.places[tile.stored_at + i];
    run_rows[(place.x > 0 ? ends[place.x - 1] : 0) + place.y] = pass.row_at(tile.chunk, tile.first + i);
  }
}

// Gives boxes to all the ancestors of `count` nodes that lie side by side, up to the one that holds just those nodes.
__device__ inline void join_boxes(const Tree& tree, std::uint32_t first, std::uint32_t count) {
  const std::uint32_t width = tree.shape.width;
  while (count > 1) {
    __syncthreads();  // the children's boxes are written
    first /= 2;
    count /= 2;
    for (std::uint32_t i = threadIdx.x; i < count * width; i += blockDim.x) {
      const std::uint32_t node = first + i / width;
      const Interval left = tree.interval(2 * node, i % width);
      const Interval right = tree.interval(2 * node + 1, i % width);
      if (i % width == 0) tree.least_rows[node] = min(tree.least_rows[2 * node], tree.least_rows[2 * node + 1]);
      tree.interval(node, i % width) = {fminf(left.low, right.low), fmaxf(left.high, right.high)};
    }
  }
}

// Copies one coordinate of a leaf's points into the tree, and measures it.
__device__ inline void fill_leaf(const Points& points, const Tree& tree, const Key* keys, std::uint32_t leaf,
                                 std::uint32_t d) {
  alignas(16) float values[leaf_slots];
  Interval seen{infinity, -infinity};
  std::uint32_t least_row = no_row;
#pragma unroll
  for (unsigned i = 0; i < leaf_slots; ++i) {
    const std::uint32_t row = row_of(keys[i]);
    values[i] = row == no_row ? infinity : d < points.dims ? points.at(row, d) : 0;
    if (row != no_row) seen = {fminf(seen.low, values[i]), fmaxf(seen.high, values[i])};
    least_row = min(least_row, row);
  }
#pragma unroll
  for (unsigned i = 0; i < leaf_slots; i += 4) {
    *reinterpret_cast<float4*>(&tree.coordinate(leaf * leaf_slots + i, d)) =
        make_float4(values[i], values[i + 1], values[i + 2], values[i + 3]);
  }
  tree.interval(tree.shape.leaves() + leaf, d) = seen;
  if (d == 0) tree.least_rows[tree.shape.leaves() + leaf] = least_row;
}

// A block for each tile: the remaining cuts, the leaves, and the boxes up to the tile's own.
static __global__ void finish_tiles(Points points, Pass pass, Tree all) {
  __shared__ Key keys[most_tile_slots];
  __shared__ std::uint32_t widest[most_tile_slots / leaf_slots / 2];
  const TreeShape& shape = all.shape;
  const Tile tile(shape);
  for (unsigned i = threadIdx.x; i < shape.tile_slots; i += block_size) {
    keys[i] = i < tile.filled ? pass.row_at(tile.chunk, tile.first + i) : no_key;
  }
  for (unsigned run = shape.tile_slots; run > leaf_slots;) {
    const unsigned slab = run >= 256 ? run / TSLABS : run / 2;
    take_widest_axes(points, keys, tile.filled, run, widest);
    sort_into_slabs(keys, shape.tile_slots, run, slab);
    run = slab;
  }

  const Tree tree = all.of_chunk(tile.chunk);
  const std::uint32_t first_leaf = tile.first / leaf_slots;
  const std::uint32_t leaves = shape.tile_slots / leaf_slots;
  for (unsigned i = threadIdx.x; i < shape.tile_slots; i += block_size) tree.rows[tile.first + i] = row_of(keys[i]);
  for (unsigned i = threadIdx.x; i < leaves * shape.width; i += block_size) {
    fill_leaf(points, tree, keys + i / shape.width * leaf_slots, first_leaf + i / shape.width, i % shape.width);
  }
  join_boxes(tree, shape.leaves() + first_leaf, leaves);
}

// A block for each chunk: the boxes above the tiles.
static __global__ void join_tiles(Tree all) {
  const Tree tree = all.of_chunk(blockIdx.x);
  const std::uint32_t first = tree.shape.root_slots / tree.shape.tile_slots;
  for (std::uint32_t empty = first + tree.shape.tiles + threadIdx.x; empty < 2 * first; empty += blockDim.x) {
    for (std::uint32_t d = 0; d < tree.shape.width; ++d) tree.interval(empty, d) = {infinity, -infinity};
    tree.least_rows[empty] = no_row;
  }
  join_boxes(tree, first, first);
}

}  // namespace tree_build

// The memory of a tree, and the launches that fill it.
class TreeBuilder {
 public:
  TreeBuilder(const TreeShape& shape, gpulab::cuda::Workspace& gpu)
      : tree_{shape, gpu.scratch<std::uint32_t>(shape.all_slots()), gpu.scratch<float>(shape.all_slots() * shape.width),
              gpu.scratch<Interval>(shape.all_nodes() * shape.width), gpu.scratch<std::uint32_t>(shape.all_nodes())},
        pass_{shape, gpu.scratch<std::uint32_t>(shape.most_long_runs()),
              gpu.scratch<tree_build::Key>(shape.most_long_runs() * run_bins),
              gpu.scratch<std::uint32_t>(shape.most_long_runs() * run_bins), gpu.scratch<uint2>(shape.all_slots())},
        spare_rows_(gpu.scratch<std::uint32_t>(shape.all_slots())),
        tile_blocks_(gpu.checked_grid(shape.all_tiles())) {}

  const Tree& tree() const { return tree_; }

  // Builds the trees of the first `chunks` chunks of `values`.
  void build(const float* values, std::uint32_t chunks) const {
    using namespace tree_build;
    const TreeShape& shape = tree_.shape;
    const Points points{values, shape.dims};
    const unsigned tile_blocks = tile_blocks_ / shape.chunks * chunks;
    Pass pass = pass_;
    for (pass.run_slots = shape.root_slots; pass.run_slots > shape.tile_slots;) {
      std::uint32_t* moved_rows = pass.rows == spare_rows_ ? tree_.rows : spare_rows_;
      choose_splitters<<<chunks * shape.runs(pass.run_slots), run_bins>>>(points, pass);
      find_bins<<<tile_blocks, block_size>>>(points, pass);
      move_to_bins<<<tile_blocks, block_size>>>(pass, moved_rows);
      pass.rows = moved_rows;
      pass.run_slots = shape.slab_slots(pass.run_slots);
    }
    finish_tiles<<<tile_blocks, block_size>>>(points, pass, tree_);
    if (shape.tiles > 1) join_tiles<<<chunks, 1024>>>(tree_);
  }

 private:
  Tree tree_;
  tree_build::Pass pass_;
  std::uint32_t* spare_rows_;
  unsigned tile_blocks_;
};

}  // namespace knn::cuda
