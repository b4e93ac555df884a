// Builds a k-d tree. This is cuda/expert/tree_build.cuh again, which explains it.
#include "tree_arrays.cl"

#define GROUP_SIZE 256
#define RUN_BINS 256
#define MOST_TILE_SLOTS 1024
#define MOST_DIMS 16
#define NO_KEY ULONG_MAX

// A coordinate and its row, as one number that sorts by both. Its low half is the row.
ulong key_of(global const float* points, uint dims, uint row, uint axis) {
  const uint bits = as_uint(points[(ulong)row * dims + axis]);
  return upsample(bits >> 31 != 0 ? ~bits : bits | 0x80000000, row);
}

// A bitonic sort of each run of `run` keys. It stops as soon as every key is in the right slab.
void sort_into_slabs(local ulong* keys, uint count, uint run, uint slab) {
  for (uint merged = 2; merged <= run; merged *= 2) {
    for (uint stride = merged / 2; stride >= (merged == run ? slab : 1); stride /= 2) {
      for (uint pair = get_local_id(0); pair < count / 2; pair += GROUP_SIZE) {
        const uint lower = 2 * pair - (pair & (stride - 1));
        const uint upper = lower ^ (2 * stride == merged ? merged - 1 : stride);
        const ulong a = keys[lower];
        const ulong b = keys[upper];
        if (b < a) {
          keys[lower] = b;
          keys[upper] = a;
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE);  // the next stage pairs the keys differently
    }
  }
}

// How wide up to 32 evenly spaced keys of a run are in coordinate d, with d itself in the last bits.
uint spread(global const float* points, uint dims, local const ulong* keys, uint filled, uint d) {
  const uint step = (filled + 31) / 32;
  float low = INFINITY;
  float high = -INFINITY;
  for (uint i = 0; i < filled; i += step) {
    const float value = points[(ulong)(uint)keys[i] * dims + d];
    low = fmin(low, value);
    high = fmax(high, value);
  }
  return as_uint(fabs(high - low)) / MOST_DIMS * MOST_DIMS + d;
}

// Gives the keys of each run the coordinates of its widest axis. Only the first `filled` of the keys have a row.
void take_widest_axes(global const float* points, uint dims, local ulong* keys, uint filled, uint run,
                      local uint* widest) {
  const uint runs = (filled + run - 1) / run;
  for (uint i = get_local_id(0); i < runs; i += GROUP_SIZE) widest[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // the keys and the zeros are written
  for (uint i = get_local_id(0); i < runs * dims; i += GROUP_SIZE) {
    const uint own = i / dims;
    atomic_max(&widest[own], spread(points, dims, keys + own * run, min(run, filled - own * run), i - own * dims));
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // every axis has been tried
  for (uint i = get_local_id(0); i < filled; i += GROUP_SIZE) {
    keys[i] = key_of(points, dims, (uint)keys[i], widest[i / run] % MOST_DIMS);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // the keys are whole before they are sorted
}

// The tile that a work-group works on.
uint tile_chunk(TreeShape shape) { return (uint)get_group_id(0) / shape.tiles; }
uint tile_first(TreeShape shape) { return ((uint)get_group_id(0) - tile_chunk(shape) * shape.tiles) * shape.tile_slots; }
uint tile_filled(TreeShape shape) { return min(shape.tile_slots, shape.points - tile_first(shape)); }
ulong tile_stored_at(TreeShape shape) { return (ulong)get_group_id(0) * shape.tile_slots; }

uint runs_of(TreeShape shape, uint run_slots) { return (shape.points - 1) / run_slots + 1; }
ulong tile_run(TreeShape shape, uint run_slots) {
  return (ulong)tile_chunk(shape) * runs_of(shape, run_slots) + tile_first(shape) / run_slots;
}

// While the root is the only run, the points are in the order of the input.
uint row_at(TreeShape shape, uint run_slots, global const uint* rows, uint chunk, uint slot) {
  return run_slots == shape.root_slots ? chunk * shape.points + slot : rows[(ulong)chunk * slots_of(shape) + slot];
}

// One pass of a sample sort, over all the runs of one length.
#define PASS_PARAMETERS                                                                                     \
  TreeShape shape, uint run_slots, global const float *points, global const uint *rows, global uint *axes, \
      global ulong *splitters, global uint *sizes, global uint2 *places

// A work-group for each run.
kernel void choose_splitters(PASS_PARAMETERS) {
  local ulong sample[RUN_BINS];
  local uint widest[1];
  const uint chunk = (uint)get_group_id(0) / runs_of(shape, run_slots);
  const uint first = ((uint)get_group_id(0) - chunk * runs_of(shape, run_slots)) * run_slots;
  const uint filled = min(run_slots, shape.points - first);
  const uint bin = get_local_id(0);
  const uint jitter = mul_hi(bin * bin * 0x9E3779B9, filled);
  sample[bin] = row_at(shape, run_slots, rows, chunk, first + ((ulong)bin * filled + jitter) / RUN_BINS);
  take_widest_axes(points, shape.dims, sample, RUN_BINS, RUN_BINS, widest);
  sort_into_slabs(sample, RUN_BINS, RUN_BINS, 1);

  splitters[get_group_id(0) * RUN_BINS + bin] = sample[bin];
  sizes[get_group_id(0) * RUN_BINS + bin] = 0;
  if (bin == 0) axes[get_group_id(0)] = widest[0] % MOST_DIMS;
}

#define ITEM_SLOTS (MOST_TILE_SLOTS / GROUP_SIZE)

// A work-group for each tile.
kernel void find_bins(PASS_PARAMETERS) {
  local ulong own_splitters[RUN_BINS];
  local uint counts[RUN_BINS];
  const uint item = get_local_id(0);
  const ulong run = tile_run(shape, run_slots);
  own_splitters[item] = splitters[run * RUN_BINS + item];
  counts[item] = 0;
  ulong keys[ITEM_SLOTS];
#pragma unroll
  for (uint turn = 0; turn < ITEM_SLOTS; ++turn) {
    const uint slot = tile_first(shape) + min(turn * GROUP_SIZE + item, tile_filled(shape) - 1);
    keys[turn] = key_of(points, shape.dims, row_at(shape, run_slots, rows, tile_chunk(shape), slot), axes[run]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // the splitters and the zeros are written

  uint bins[ITEM_SLOTS];
  uint before[ITEM_SLOTS];
#pragma unroll
  for (uint turn = 0; turn < ITEM_SLOTS; ++turn) {
    uint bin = 0;
    for (uint step = RUN_BINS / 2; step > 0; step /= 2) bin += own_splitters[bin + step] <= keys[turn] ? step : 0;
    bins[turn] = bin;
    before[turn] = turn * GROUP_SIZE + item < tile_filled(shape) ? atomic_inc(&counts[bin]) : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // the counts are complete
  counts[item] = atomic_add(&sizes[run * RUN_BINS + item], counts[item]);
  barrier(CLK_LOCAL_MEM_FENCE);  // each now says where this tile's points start in its bin
#pragma unroll
  for (uint turn = 0; turn < ITEM_SLOTS; ++turn) {
    places[tile_stored_at(shape) + turn * GROUP_SIZE + item] = (uint2)(bins[turn], counts[bins[turn]] + before[turn]);
  }
}

// A work-group for each tile.
kernel void move_to_bins(PASS_PARAMETERS, global uint* moved_rows) {
  local uint ends[RUN_BINS];
  const uint item = get_local_id(0);
  uint end = sizes[tile_run(shape, run_slots) * RUN_BINS + item];
  ends[item] = end;
  for (uint stride = 1; stride < RUN_BINS; stride *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);  // the sums so far are written
    if (item >= stride) end += ends[item - stride];
    barrier(CLK_LOCAL_MEM_FENCE);  // and have been read
    ends[item] = end;
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // the scan is complete

  global uint* run_rows = moved_rows + tile_stored_at(shape) - (tile_first(shape) & (run_slots - 1));
  for (uint i = item; i < tile_filled(shape); i += GROUP_SIZE) {
    const uint2 place = places[tile_stored_at(shape) + i];
    run_rows[(place.x > 0 ? ends[place.x - 1] : 0) + place.y] =
        row_at(shape, run_slots, rows, tile_chunk(shape), tile_first(shape) + i);
  }
}

// Gives boxes to all the ancestors of `count` nodes that lie side by side, up to the one that holds just those nodes.
void join_boxes(const Tree* tree, uint first, uint count) {
  const uint width = tree->shape.width;
  while (count > 1) {
    barrier(CLK_GLOBAL_MEM_FENCE);  // the children's boxes are written
    first /= 2;
    count /= 2;
    for (uint i = get_local_id(0); i < count * width; i += GROUP_SIZE) {
      const uint node = first + i / width;
      const uint d = i - (node - first) * width;
      const float2 left = *interval_of(tree, 2 * node, d);
      const float2 right = *interval_of(tree, 2 * node + 1, d);
      if (d == 0) tree->least_rows[node] = min(tree->least_rows[2 * node], tree->least_rows[2 * node + 1]);
      *interval_of(tree, node, d) = (float2)(fmin(left.x, right.x), fmax(left.y, right.y));
    }
  }
}

// Copies one coordinate of a leaf's points into the tree, and measures it.
void fill_leaf(global const float* points, const Tree* tree, local const ulong* keys, uint leaf, uint d) {
  float values[LEAF_SLOTS];
  float2 seen = (float2)(INFINITY, -INFINITY);
  uint least_row = NO_ROW;
#pragma unroll
  for (uint i = 0; i < LEAF_SLOTS; ++i) {
    const uint row = (uint)keys[i];
    values[i] = row == NO_ROW ? INFINITY : points[(ulong)row * tree->shape.dims + d];
    if (row != NO_ROW) seen = (float2)(fmin(seen.x, values[i]), fmax(seen.y, values[i]));
    least_row = min(least_row, row);
  }
  global float4* quads = (global float4*)tree->coordinates + ((ulong)leaf * tree->shape.width + d) * (LEAF_SLOTS / 4);
#pragma unroll
  for (uint i = 0; i < LEAF_SLOTS; i += 4) quads[i / 4] = (float4)(values[i], values[i + 1], values[i + 2], values[i + 3]);
  *interval_of(tree, leaves_of(tree->shape) + leaf, d) = seen;
  if (d == 0) tree->least_rows[leaves_of(tree->shape) + leaf] = least_row;
}

// A work-group for each tile: the remaining cuts, the leaves, and the boxes up to the tile's own.
kernel void finish_tiles(TREE_PARAMETERS, global const float* points, global const uint* rows) {
  local ulong keys[MOST_TILE_SLOTS];
  local uint widest[MOST_TILE_SLOTS / LEAF_SLOTS / 2];
  const uint first = tile_first(shape);
  for (uint i = get_local_id(0); i < shape.tile_slots; i += GROUP_SIZE) {
    keys[i] = i < tile_filled(shape) ? row_at(shape, shape.tile_slots, rows, tile_chunk(shape), first + i) : NO_KEY;
  }
  for (uint run = shape.tile_slots; run > LEAF_SLOTS;) {
    const uint slab = run >= 256 ? run / 4 : run / 2;
    take_widest_axes(points, shape.dims, keys, tile_filled(shape), run, widest);
    sort_into_slabs(keys, shape.tile_slots, run, slab);
    run = slab;
  }

  const Tree tree = TREE_OF(tile_chunk(shape));
  const uint leaves = shape.tile_slots / LEAF_SLOTS;
  for (uint i = get_local_id(0); i < shape.tile_slots; i += GROUP_SIZE) tree.rows[first + i] = (uint)keys[i];
  for (uint i = get_local_id(0); i < leaves * shape.width; i += GROUP_SIZE) {
    const uint leaf = i / shape.width;
    fill_leaf(points, &tree, keys + leaf * LEAF_SLOTS, first / LEAF_SLOTS + leaf, i - leaf * shape.width);
  }
  join_boxes(&tree, leaves_of(shape) + first / LEAF_SLOTS, leaves);
}

// A work-group for each chunk: the boxes above the tiles.
kernel void join_tiles(TREE_PARAMETERS) {
  const Tree tree = TREE_OF(get_group_id(0));
  const uint first = shape.root_slots / shape.tile_slots;
  for (uint empty = first + shape.tiles + get_local_id(0); empty < 2 * first; empty += GROUP_SIZE) {
    for (uint d = 0; d < shape.width; ++d) *interval_of(&tree, empty, d) = (float2)(INFINITY, -INFINITY);
    tree.least_rows[empty] = NO_ROW;
  }
  join_boxes(&tree, first, first);
}
