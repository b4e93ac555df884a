// Expert step `cells`: sort the points once, and then decide for a bundle at a time. cell_tree.hpp has the plan, and
// cuda/expert/cells.cu the reasons. The sort is a program of its own, in cell_sort.cl.
//
// Still slow because: the sort costs as much as several iterations, so a short run loses. And with each further
// dimension that the points really fill, a box has more candidates.
#include "bundle_sums.cl"
#include "bundles.cl"

// The arrays of the bundle that is being visited.
typedef struct {
  global const float* points;
  global ushort* labels;
  local ushort* list;  // of its candidates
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

// For a whole work-group. The words of the bundle's `candidates` lie `bundles` apart. The list is in no order.
void list_candidates(Shape shape, global const uint* candidates, ulong bundles, local ushort* list, local uint* listed) {
  for (uint word = item(); word < candidate_words(shape); word += BUNDLE_ITEMS) {
    uint bits = candidates[word * bundles];
    for (uint place = bits != 0 ? atomic_add(listed, popcount(bits)) : 0; bits != 0; bits &= bits - 1) {
      list[place++] = 32 * word + lowest_bit(bits);
    }
  }
}

// A key has a squared distance's bits above a cluster's number, so the least key also gives a tie to the lowest.
uint4 search_candidates(Shape shape, const Point* points, global const float* centroids, const local ushort* list,
                        uint candidates) {
  ulong keys[OWN] = {ULONG_MAX, ULONG_MAX, ULONG_MAX, ULONG_MAX};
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
  return (uint4)((uint)keys[0], (uint)keys[1], (uint)keys[2], (uint)keys[3]);
}

uint pick_label(uint4 four, uint p) {
  const uint2 two = (p & 2) != 0 ? four.hi : four.lo;
  return (p & 1) != 0 ? two.hi : two.lo;
}

// Returns whether any of this work-item's points moved. A team takes neighbouring points, so that a small bundle keeps
// only a few teams busy.
bool assign_points(Shape shape, const Bundle* bundle, const Visit* visit, global const float* centroids,
                   bool has_labels, const BundleSums* own) {
  const uint count = visit->count;
  bool has_moved = false;
  for (uint first = item() / TEAM * TEAM * OWN + item() % TEAM; first < count; first += BUNDLE_ITEMS * OWN) {
    Point points[OWN];
    uint loaded[OWN];
#pragma unroll
    for (uint p = 0, i = first; p < OWN; ++p, i += TEAM) {
      points[p] = load_point(shape, bundle->points, min(i, count - 1));
      loaded[p] = i < count && has_labels ? bundle->labels[i] : NO_CLUSTER;
    }
    const uint4 nearest = search_candidates(shape, points, centroids, bundle->list, visit->candidates);
    const uint4 old = (uint4)(loaded[0], loaded[1], loaded[2], loaded[3]);
    uint movers = 0;
#pragma unroll
    for (uint p = 0; p < OWN; ++p) movers |= first + p * TEAM < count && pick_label(nearest, p) != loaded[p] ? 1U << p : 0;
    has_moved |= movers != 0;
    // Few points move. Each work-item takes its own in turn, so a team goes round only as often as its busiest one.
    for (; movers != 0; movers &= movers - 1) {
      const uint p = lowest_bit(movers);
      const Point point = load_point(shape, bundle->points, first + p * TEAM);
      bundle->labels[first + p * TEAM] = pick_label(nearest, p);
      if (has_labels) add_to_table(own, pick_label(old, p), point, -1);
      add_to_table(own, pick_label(nearest, p), point, 1);
    }
  }
  return has_moved;
}

// A work-group for each bundle that might need a visit.
kernel BUNDLE_GROUP void visit_bundles(Shape shape, uint bundles, global const float* restrict sorted,
                                       global ushort* restrict labels, global const ulong* restrict bundle_sums,
                                       global const uint* restrict candidates, global const Visit* restrict visits,
                                       global const uint* restrict visit_counts,
                                       global const float* restrict centroids, global const float* restrict scales,
                                       global uint* sums, global uint* counts, local ushort* list,
                                       global Progress* progress) {
  local Entry table[SUM_ENTRIES] __attribute__((aligned(16)));
  local uint listed;
  local uint flag;
  if (progress->iterations > 0) return;
  const bool has_labels = progress->updates > 0;
  const uint2 both_counts = *(global const uint2*)visit_counts;
  report_change(progress, false);
  if (get_group_id(0) >= (progress->updates % 2 == 0 ? both_counts.x : both_counts.y)) return;
  const Visit visit = visits[get_group_id(0)];
  const Bundle bundle = {sorted + (ulong)visit.first * KNOWN_DIMS, labels + visit.first, list};
  BundleSums own = {scales, sums, counts, table, 0, 0};
  if (visit.owner != NO_CLUSTER && (visit.old_owner != NO_CLUSTER || !has_labels)) {
    hand_over(&bundle, &visit, bundle_sums, &own);
    report_change(progress, true);
    return;
  }
  if (item() == 0) listed = flag = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody lists a candidate before that
  if (visit.candidates <= MOST_LISTED) list_candidates(shape, candidates + visit.bundle, bundles, list, &listed);
  begin_table(&own, visit.candidates);
  barrier(CLK_LOCAL_MEM_FENCE);  // the list is complete, and the sums are zero
  if (assign_points(shape, &bundle, &visit, centroids, has_labels, &own)) atomic_inc(&flag);
  finish_table(&own);  // has a barrier
  report_change(progress, flag != 0);
}
