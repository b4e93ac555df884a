// Expert step `cells`: sort the points once, and then decide for a bundle at a time. cell_tree.hpp has the plan, and
// cuda/expert/cells.cu the reasons. The sort is a program of its own, in cell_sort.cl.
//
// Still slow because: the sort costs as much as several iterations, so a short run loses. And with each further
// dimension that the points really fill, a box has more candidates.
#include "bundles.cl"

// What a work-group keeps in local memory while it visits a bundle, apart from its sums and its list of candidates.
typedef struct {
  ushort4 moves[BUNDLE];  // a place within the bundle, its old label and its new one
  uint move_count;
  uint listed;
} Room;

// The arrays of the bundle that is being visited.
typedef struct {
  global const float* points;
  global ushort* labels;
  global const uint* candidates;
  ulong word_step;  // from one word of them to the next
  local ushort* list;
} Bundle;

// For a whole work-group. The list is in no order.
void list_candidates(Shape shape, const Bundle* bundle, local uint* listed) {
  for (uint word = item(); word < candidate_words(shape); word += BUNDLE_ITEMS) {
    uint bits = bundle->candidates[word * bundle->word_step];
    for (uint place = bits != 0 ? atomic_add(listed, popcount(bits)) : 0; bits != 0; bits &= bits - 1) {
      bundle->list[place++] = 32 * word + 31 - clz(bits & -bits);
    }
  }
}

// A key has a squared distance's bits above a cluster's number, so the least key also gives a tie to the lowest.
void search_candidates(Shape shape, const Point* points, global const float* centroids, const local ushort* list,
                       uint candidates, ushort* labels) {
  ulong keys[OWN];
#pragma unroll
  for (uint p = 0; p < OWN; ++p) keys[p] = ULONG_MAX;
  const bool is_listed = candidates <= MOST_LISTED;
#pragma unroll 2
  for (uint i = 0; i < (is_listed ? candidates : shape.k); ++i) {
    const uint cluster = is_listed ? list[i] : i;
    const Point centroid = load_point(shape, centroids, cluster);
#pragma unroll
    for (uint p = 0; p < OWN; ++p) {
      keys[p] = min(keys[p], upsample(as_uint(squared_distance(shape, points[p], centroid)), cluster));
    }
  }
#pragma unroll
  for (uint p = 0; p < OWN; ++p) labels[p] = (ushort)keys[p];
}

// A team takes neighbouring points, so that a small bundle keeps only a few teams busy.
void assign_points(Shape shape, const Bundle* bundle, const Visit* visit, global const float* centroids,
                   bool has_labels, local Room* room) {
  const bool reads_labels = has_labels && visit->old_owner == NO_CLUSTER;
  for (uint start = item() / TEAM * TEAM * OWN; start < visit->count; start += BUNDLE_ITEMS * OWN) {
    const uint first = start + item() % TEAM;
    const uint left = visit->count - min(first, (uint)visit->count);
    global const float* own_rows = bundle->points + first * KNOWN_DIMS;
    global ushort* labels = bundle->labels + first;
    Point points[OWN];
    ushort old[OWN];
#pragma unroll
    for (uint p = 0; p < OWN; ++p) {
      points[p] = p * TEAM < left ? load_point(shape, own_rows, p * TEAM) : (Point)0;
      old[p] = p * TEAM < left && reads_labels ? labels[p * TEAM] : visit->old_owner;
    }
    ushort nearest[OWN];
    search_candidates(shape, points, centroids, bundle->list, visit->candidates, nearest);
    uint moved = 0;
#pragma unroll
    for (uint p = 0; p < OWN; ++p) moved += p * TEAM < left && nearest[p] != old[p];
    uint entry = moved > 0 ? atomic_add(&room->move_count, moved) : 0;
#pragma unroll
    for (uint p = 0; p < OWN; ++p) {
      if (p * TEAM < left && (nearest[p] != old[p] || !reads_labels)) labels[p * TEAM] = nearest[p];
      if (p * TEAM >= left || nearest[p] == old[p]) continue;
      room->moves[entry++] = (ushort4)((ushort)(first + p * TEAM), old[p], nearest[p], (ushort)0);
    }
  }
}

// For a whole work-group. Returns whether any label changed.
bool visit_bundle(Shape shape, const Bundle* bundle, const Visit* visit, global const float* centroids, bool has_labels,
                  BundleSums* own, local Room* room) {
  if (item() == 0) room->move_count = room->listed = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody counts before that, and everyone is done with the sums of the last bundle
  if (visit->candidates <= MOST_LISTED) list_candidates(shape, bundle, &room->listed);
  begin_table(own, visit->candidates);
  barrier(CLK_LOCAL_MEM_FENCE);  // the list is complete, and the sums are zero
  assign_points(shape, bundle, visit, centroids, has_labels, room);
  barrier(CLK_LOCAL_MEM_FENCE);  // and so are the moves
  const uint move_count = room->move_count;
  for (uint m = item(); m < move_count; m += BUNDLE_ITEMS) {
    const ushort4 move = room->moves[m];
    const Point point = load_point(shape, bundle->points, move.x);
    if (has_labels) add_one_point(own, move.y, point, -1);
    add_one_point(own, move.z, point, 1);
  }
  finish_table(own);  // has a barrier
  return move_count > 0;
}

// A work-group takes a bundle at a time.
kernel BUNDLE_GROUP void visit_bundles(Shape shape, uint bundles, global const float* restrict sorted,
                                       global ushort* restrict labels, global const uint* restrict candidates,
                                       global const Visit* restrict visits, global const uint2* restrict visit_counts,
                                       global const float* restrict centroids, global const float* restrict scales,
                                       global uint* sums, global uint* counts, local ushort* list,
                                       global Progress* progress) {
  local Entry table[SUM_ENTRIES] __attribute__((aligned(16)));
  local Room room;
  const uint2 both_counts = *visit_counts;
  const bool is_running = progress->iterations == 0;
  const bool has_labels = progress->updates > 0;
  const uint visit_count = !is_running ? 0 : progress->updates % 2 == 0 ? both_counts.x : both_counts.y;
  BundleSums own = {scales, sums, counts, table, 0, 0};
  bool has_changed = false;
  for (uint number = get_group_id(0); number < visit_count; number += get_num_groups(0)) {
    const Visit visit = visits[number];
    const Bundle bundle = {sorted + (ulong)visit.first * KNOWN_DIMS, labels + visit.first, candidates + visit.bundle,
                           bundles, list};
    has_changed |= visit_bundle(shape, &bundle, &visit, centroids, has_labels, &own, &room);
  }
  if (is_running) report_change(progress, has_changed);
}
