// Expert step `cells`: sort the points once, and then decide for a bundle at a time. cell_tree.hpp has the plan, and
// cuda/expert/cells.cu the reasons. The sort is a program of its own, in cell_sort.cl.
//
// Still slow because: the sort costs as much as several iterations, so a short run loses. And with each further
// dimension that the points really fill, a box has more candidates.
#include "bundle_sums.cl"
#include "bundles.cl"

// The points of a bundle that have changed their cluster. They are few, so they wait here until full teams take them.
typedef struct {
  ushort2 list[BUNDLE];  // a place within the bundle, and its old label
  uint count;
} Moves;

// The arrays of the bundle that is being visited.
typedef struct {
  global const float* points;
  global ushort* labels;
  global const uint* candidates;
  ulong word_step;  // from one word of them to the next
} Bundle;

// For a whole work-group, where all the points have one new label, and had one old label or none.
void hand_over(const Bundle* bundle, const Visit* visit, global const ulong* bundle_sums, const BundleSums* own) {
  for (uint i = item(); i < visit->count; i += BUNDLE_ITEMS) bundle->labels[i] = visit->owner;
  const uint d = item();
  if (d >= KNOWN_DIMS) return;
  const ulong sum = bundle_sums[visit->bundle * KNOWN_DIMS + d];
  add_to_cluster(own, visit->owner, d, sum, visit->count);
  if (visit->old_owner != NO_CLUSTER) add_to_cluster(own, visit->old_owner, d, -sum, -visit->count);
}

uint lowest_bit(uint bits) { return 31 - clz(bits & -bits); }

// In the order of their numbers, so that a tie goes to the lowest.
void search_candidates(Shape shape, const Bundle* bundle, const Visit* visit, global const float* centroids,
                       const Point* points, uint* nearest) {
  float least[OWN];
  begin_search(least, nearest);
  for (uint summary = visit->summary; summary != 0; summary &= summary - 1) {
    const uint first = lowest_bit(summary) * words_a_bit(shape);
    for (uint word = first; word < min(first + words_a_bit(shape), candidate_words(shape)); ++word) {
      for (uint bits = bundle->candidates[word * bundle->word_step]; bits != 0; bits &= bits - 1) {
        offer_centroid(shape, points, centroids, 32 * word + lowest_bit(bits), least, nearest);
      }
    }
  }
}

// A team takes neighbouring points, so that a small bundle keeps only a few teams busy.
void assign_points(Shape shape, const Bundle* bundle, const Visit* visit, global const float* centroids,
                   bool has_labels, local Moves* moves) {
  for (uint first = item() / TEAM * TEAM * OWN + item() % TEAM; first < visit->count; first += BUNDLE_ITEMS * OWN) {
    Point points[OWN];
    uint old[OWN];
#pragma unroll
    for (uint p = 0, i = first; p < OWN; ++p, i += TEAM) {
      points[p] = load_point(shape, bundle->points, min(i, visit->count - 1));
      old[p] = i < visit->count && has_labels ? bundle->labels[i] : NO_CLUSTER;
    }
    uint nearest[OWN];
    search_candidates(shape, bundle, visit, centroids, points, nearest);
#pragma unroll
    for (uint p = 0, i = first; p < OWN; ++p, i += TEAM) {
      if (i >= visit->count || nearest[p] == old[p]) continue;
      bundle->labels[i] = nearest[p];
      moves->list[atomic_inc(&moves->count)] = (ushort2)((ushort)i, (ushort)old[p]);
    }
  }
}

// For a whole work-group. It leaves the list empty, and returns whether it was not.
bool apply_moves(Shape shape, const Bundle* bundle, const Visit* visit, local Moves* moves, global const float* scales,
                 BundleSums* own) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // the list is complete, and so are the labels
  const uint count = moves->count;
  begin_table(own, visit->candidates, count);  // has a barrier
  if (item() == 0) moves->count = 0;
  for (uint m = item(); m < count; m += BUNDLE_ITEMS) {
    const ushort2 move = moves->list[m];
    const Point point = load_point(shape, bundle->points, move.x);
    const uint to = bundle->labels[move.x];
    ulong values[KNOWN_DIMS];
    FOR_EACH_DIM(d, shape) { values[d] = to_fixed(coordinate(point, d), scales[d]); }
    if (move.y != NO_CLUSTER) add_to_table(own, move.y, values, -1);
    add_to_table(own, to, values, 1);
  }
  finish_table(own, count);
  return count > 0;
}

// A work-group takes a bundle at a time.
kernel BUNDLE_GROUP void visit_bundles(Shape shape, uint bundles, global const float* restrict sorted,
                                       global ushort* restrict labels, global const ulong* restrict bundle_sums,
                                       global const uint* restrict candidates, global const Visit* restrict visits,
                                       global const uint* restrict visit_counts,
                                       global const float* restrict centroids, global const float* restrict scales,
                                       global uint* sums, global uint* counts, global Progress* progress) {
  local Moves moves;
  local Entry table[SUM_ENTRIES];
  if (progress->iterations > 0) return;
  const bool has_labels = progress->updates > 0;
  const uint visit_count = visit_counts[progress->updates % 2];
  BundleSums own = {sums, counts, table, 0, 0};
  if (item() == 0) moves.count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody adds a move before that
  bool has_changed = false;
  for (uint number = get_group_id(0); number < visit_count; number += get_num_groups(0)) {
    const Visit visit = visits[number];
    const Bundle bundle = {sorted + (ulong)visit.first * KNOWN_DIMS, labels + visit.first, candidates + visit.bundle,
                           bundles};
    if (visit.owner != NO_CLUSTER && (visit.old_owner != NO_CLUSTER || !has_labels)) {
      hand_over(&bundle, &visit, bundle_sums, &own);
      has_changed = true;
    } else {
      assign_points(shape, &bundle, &visit, centroids, has_labels, &moves);
    }
    has_changed |= apply_moves(shape, &bundle, &visit, &moves, scales, &own);
  }
  report_change(progress, has_changed);
}
