// Parts 1 and 3 of cell_tree.hpp: a counting sort by leaf in each stage, and the labels in the points' own order.
// cuda/expert/cell_sort.cuh gives the reasons.
#include "cell_tree.cl"

#define TILE (ITEMS * OWN)

typedef struct {
  uint parts;
  uint levels;
} Stage;

uint place_in_tile(uint p) { return p * ITEMS + item(); }

// A work-group for each part. A leaf's counter is its count, then its next free place, and so at last its end.
kernel WHOLE_GROUP void begin_stage(Shape shape, Stage stage, global const uint* ends, global const float* from,
                                    global Piece* tiles, global Split* trees, global uint* counters) {
  local GrowingTree growing;
  Piece part;
  find_part(shape.n, stage.parts, ends, get_group_id(0), &part);
  const uint leaves = 1U << stage.levels;
  cut_into_pieces(&part, TILE, tiles, item(), ITEMS);
  if (item() < leaves) counters[part.part * leaves + item()] = 0;
  grow_tree(shape, from, &part, leaves, trees + part.part * leaves, &growing);
}

// For a whole work-group. Loads this work-item's share of a tile, and finds their leaves. Past the end, the first point
// of all stands in. It also zeroes `counts`, which has a place for each leaf.
void load_share(Shape shape, uint levels, const Piece* tile, global const float* from, global const Split* trees,
                local Split* tree, local uint* counts, Point* points, uint* leaves) {
#pragma unroll
  for (uint p = 0; p < OWN; ++p) {
    points[p] = load_point(shape, from, place_in_tile(p) < tile->count ? tile->first + place_in_tile(p) : 0);
  }
  if (item() < 1U << levels) {
    if (item() > 0) tree[item()] = trees[(tile->part << levels) + item()];
    counts[item()] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // every work-item needs the whole tree
  find_leaves(tree, levels, points, leaves);
}

kernel WHOLE_GROUP void count_leaves(Shape shape, Stage stage, global const float* restrict from,
                                     global const Piece* tiles, global const Split* trees, global uint* counters) {
  local Split tree[MOST_LEAVES];
  local uint counts[MOST_LEAVES];
  const Piece tile = tiles[last_group_first()];
  Point points[OWN];
  uint leaves[OWN];
  load_share(shape, stage.levels, &tile, from, trees, tree, counts, points, leaves);
#pragma unroll
  for (uint p = 0; p < OWN; ++p) {
    if (place_in_tile(p) < tile.count) atomic_add(&counts[leaves[p]], 1);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody reads before all have counted
  if (item() < 1U << stage.levels && counts[item()] > 0) {
    atomic_add(&counters[(tile.part << stage.levels) + item()], counts[item()]);
  }
}

// A work-group for each part, and a work-item for each of its leaves.
kernel void place_leaves(Shape shape, Stage stage, global const uint* ends, global uint* counters) {
  local uint counts[MOST_LEAVES];
  counts[item()] = counters[global_index()];
  Piece part;
  find_part(shape.n, stage.parts, ends, get_group_id(0), &part);
  barrier(CLK_LOCAL_MEM_FENCE);  // each work-item needs all the counts before its own
  uint place = part.first;
  for (uint earlier = 0; earlier < item(); ++earlier) place += counts[earlier];
  counters[global_index()] = place;
}

// For a whole work-group. The points are in registers anyway, so this spares the scales a pass of their own. Floats
// that are not negative have the same order as their bits.
void measure_reach(Shape shape, global const float* from, const Point* points, local uint* own_reach) {
  const Point first = load_point(shape, from, 0);
  Point farthest = 0;
#pragma unroll
  for (uint p = 0; p < OWN; ++p) farthest = fmax(farthest, fabs(points[p] - first));
  FOR_EACH_DIM(d, shape) { atomic_max(&own_reach[d], as_uint(coordinate(farthest, d))); }
}

// A work-group first gathers the points of each leaf in local memory, so that neighbouring work-items store to
// neighbouring places.
kernel WHOLE_GROUP void scatter(Shape shape, Stage stage, global const float* restrict from, global const Piece* tiles,
                                global const Split* trees, global uint* counters, global float* restrict to,
                                uint keeps_places, global uint* restrict places, global uint* reach) {
  local uint own_reach[KNOWN_DIMS];
  local float gathered[KNOWN_DIMS][TILE];
  local uchar gathered_leaves[TILE];
  local uint gathered_count;
  local Split tree[MOST_LEAVES];
  local uint starts[MOST_LEAVES];   // into `gathered`; counts, at first
  local uint offsets[MOST_LEAVES];  // from `gathered` to `to`
  const Piece tile = tiles[get_group_id(0)];
  if (item() == 0) gathered_count = 0;
  if (item() < KNOWN_DIMS) own_reach[item()] = 0;
  Point points[OWN];
  uint leaves[OWN];
  load_share(shape, stage.levels, &tile, from, trees, tree, starts, points, leaves);
  const bool is_first = stage.parts == 1;
  if (is_first) measure_reach(shape, from, points, own_reach);
  uint ranks[OWN];
#pragma unroll
  for (uint p = 0; p < OWN; ++p) ranks[p] = place_in_tile(p) < tile.count ? atomic_add(&starts[leaves[p]], 1) : 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // the counts are complete, and so is the reach
  if (is_first && item() < KNOWN_DIMS) atomic_max(&reach[item()], own_reach[item()]);
  const uint count = item() < 1U << stage.levels ? starts[item()] : 0;
  if (count > 0) {
    const uint place = atomic_add(&counters[(tile.part << stage.levels) + item()], count);
    starts[item()] = atomic_add(&gathered_count, count);
    offsets[item()] = place - starts[item()];
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // each leaf has its room, here and in `to`
#pragma unroll
  for (uint p = 0; p < OWN; ++p) {
    if (place_in_tile(p) >= tile.count) continue;
    const uint slot = starts[leaves[p]] + ranks[p];
    FOR_EACH_DIM(d, shape) { gathered[d][slot] = coordinate(points[p], d); }
    gathered_leaves[slot] = leaves[p];
    if (keeps_places) places[tile.first + place_in_tile(p)] = offsets[leaves[p]] + slot;
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // all are gathered
#pragma unroll
  for (uint p = 0; p < OWN; ++p) {
    const uint slot = place_in_tile(p);
    if (slot >= tile.count) continue;
    Components point;
    point.whole = 0;
    FOR_EACH_DIM(d, shape) { point.ones[d] = gathered[d][slot]; }
    store_point(point.whole, to, offsets[gathered_leaves[slot]] + slot);
  }
}

void store_labels(uint n, const uint* found, global uint* labels) {
#pragma unroll
  for (uint p = 0; p < OWN; ++p) {
    const uint i = get_group_id(0) * TILE + place_in_tile(p);
    if (i < n) labels[i] = found[p];
  }
}

kernel WHOLE_GROUP void search_labels(Shape shape, global const float* restrict points,
                                      global const float* restrict centroids, global uint* labels) {
  const uint first = get_group_id(0) * TILE;
  Point own[OWN];
#pragma unroll
  for (uint p = 0; p < OWN; ++p) own[p] = load_point(shape, points, min(first + place_in_tile(p), shape.n - 1));
  uint nearest[OWN];
  find_nearest(shape, own, centroids, nearest);
  store_labels(shape.n, nearest, labels);
}

// Follows each point through the one or two stages of the sort.
kernel WHOLE_GROUP void fetch_labels(uint n, uint stages, global const uint* restrict first_places,
                                     global const uint* restrict second_places,
                                     global const ushort* restrict sorted_labels, global uint* labels) {
  const uint first = get_group_id(0) * TILE;
  uint found[OWN];
#pragma unroll
  for (uint p = 0; p < OWN; ++p) {
    const uint place = first_places[min(first + place_in_tile(p), n - 1)];
    found[p] = sorted_labels[stages > 1 ? second_places[place] : place];
  }
  store_labels(n, found, labels);
}
