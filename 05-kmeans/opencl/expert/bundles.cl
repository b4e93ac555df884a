// The bundles of cell_tree.hpp: the kernel that measures them once, and the one that finds their candidates.
// cuda/expert/bundles.cuh gives the reasons.
#include "box.cl"
#include "bundle_sums.cl"
#include "pieces.cl"
#include "progress.cl"

#define BUNDLE_GROUP __attribute__((reqd_work_group_size(BUNDLE_ITEMS, 1, 1)))

// These two are as in cell_tree.hpp.
uint candidate_words(Shape shape) { return (shape.k + 31) / 32; }
typedef struct {
  uint bundle;
  uint first;
  ushort count;
  ushort candidates;
  ushort owner;
  ushort old_owner;
} Visit;

// Iterations take turns with the two `visit_counts`, so that each can zero the next one's.
kernel void cut_bundles(uint n, uint cells, global const uint* ends, global Piece* pieces, global uint* visit_counts) {
  if (global_index() == 0) visit_counts[0] = 0;
  if (global_index() >= cells) return;
  Piece cell;
  find_part(n, cells, ends, global_index(), &cell);
  cut_into_pieces(&cell, BUNDLE, pieces, 0, 1);
}

// A work-group for each bundle. The stride is a whole number of points, so each work-item stays in one column. A box is
// two rows of `corners`.
kernel BUNDLE_GROUP void measure_bundles(global const float* restrict sorted, global const Piece* pieces,
                                         global const float* scales, global float* corners, global ulong* bundle_sums,
                                         global ushort* owners) {
  local float lows[BUNDLE_ITEMS];
  local float highs[BUNDLE_ITEMS];
  local ulong sums[BUNDLE_ITEMS];
  const uint stride = BUNDLE_ITEMS / KNOWN_DIMS * KNOWN_DIMS;
  const uint at_once = 8;  // loads in flight, for each work-item
  const uint bundle = last_group_first();
  const uint end = pieces[bundle].count * KNOWN_DIMS;
  global const float* values = sorted + (ulong)pieces[bundle].first * KNOWN_DIMS;
  const float scale = scales[item() % KNOWN_DIMS];
  float low = INFINITY;
  float high = -INFINITY;
  ulong sum = 0;
  for (uint first = item(); first < end; first += at_once * stride) {
#pragma unroll
    for (uint m = 0; m < at_once; ++m) {
      const float value = values[first + m * stride < end ? first + m * stride : first];
      low = fmin(low, value);
      high = fmax(high, value);
      sum += to_fixed(first + m * stride < end ? value : 0, scale);
    }
  }
  lows[item()] = low;
  highs[item()] = high;
  sums[item()] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);  // the first work-item of each column needs the others' results
  if (item() >= KNOWN_DIMS) return;
#pragma unroll 8
  for (uint other = item() + KNOWN_DIMS; other < stride; other += KNOWN_DIMS) {
    low = fmin(low, lows[other]);
    high = fmax(high, highs[other]);
    sum += sums[other];
  }
  corners[2 * bundle * KNOWN_DIMS + item()] = low;
  corners[(2 * bundle + 1) * KNOWN_DIMS + item()] = high;
  bundle_sums[bundle * KNOWN_DIMS + item()] = sum;
  if (item() == 0) owners[bundle] = NO_CLUSTER;
}

// What the work-items that share a bundle find out together.
typedef struct {
  uint favourite_rank;
  uint candidates;
} Findings;

// This work-item's share of the clusters: the words from `first_word` on, in steps of `step`.
typedef struct {
  global const float* centroids;
  uint first_word;
  uint step;
} ClusterShare;

void seek_favourite(Shape shape, const ClusterShare* share, const Box* box, local Findings* found) {
  uint least = UINT_MAX;
  for (uint word = share->first_word; word < candidate_words(shape); word += share->step) {
#pragma unroll 4
    for (uint cluster = 32 * word; cluster < min(32 * (word + 1), shape.k); ++cluster) {
      least = min(least, rank_as_favourite(shape, box, load_point(shape, share->centroids, cluster), cluster));
    }
  }
  atomic_min(&found->favourite_rank, least);
}

// The words of one bundle's `candidates` lie `bundles` apart.
void seek_rivals(Shape shape, const ClusterShare* share, const Box* box, global uint* candidates, ulong bundles,
                 local Findings* found) {
  const uint favourite = found->favourite_rank & NO_CLUSTER;
  const Point favoured = load_point(shape, share->centroids, favourite);
  const float slack = slack_of_corner_test(shape, box, favoured);
  for (uint word = share->first_word; word < candidate_words(shape); word += share->step) {
    uint bits = favourite / 32 == word ? 1U << favourite % 32 : 0;
#pragma unroll 4
    for (uint cluster = 32 * word; cluster < min(32 * (word + 1), shape.k); ++cluster) {
      if (is_rival(shape, box, favoured, slack, load_point(shape, share->centroids, cluster)))
        bits |= 1U << cluster % 32;
    }
    candidates[word * bundles] = bits;
    if (bits != 0) atomic_add(&found->candidates, popcount(bits));
  }
}

// A bundle that has an owner, and had one before or no labels at all, changes hands unread. Any other that has several
// candidates or a new owner is listed for a visit. Returns whether any label has changed already.
bool hand_over_or_list(const Visit* visit, uint updates, global ushort* owners, global const ulong* bundle_sums,
                       global Visit* visits, global uint* visit_counts, const BundleSums* own) {
  if (visit->owner != NO_CLUSTER && visit->owner == visit->old_owner) return false;
  owners[visit->bundle] = visit->owner;
  if (visit->owner == NO_CLUSTER || (visit->old_owner == NO_CLUSTER && updates > 0)) {
    visits[atomic_inc(&visit_counts[updates % 2])] = *visit;
    return false;
  }
  global const ulong* own_sums = bundle_sums + visit->bundle * KNOWN_DIMS;
  if (updates > 0) add_many_points(own, visit->old_owner, own_sums, visit->count, -1);
  add_many_points(own, visit->owner, own_sums, visit->count, 1);
  return true;
}

// Neighbouring work-items take different bundles and the same centroids.
kernel WHOLE_GROUP void find_candidates(Shape shape, uint bundles, global const Piece* restrict pieces,
                                        global const float* restrict corners, global const float* restrict centroids,
                                        uint sharers, global ushort* restrict owners,
                                        global const ulong* restrict bundle_sums, global uint* restrict candidates,
                                        global Visit* restrict visits, global uint* restrict visit_counts,
                                        global uint* sums, global uint* counts, global Progress* progress) {
  local Findings findings[ITEMS];
  local Entry table[SUM_ENTRIES] __attribute__((aligned(16)));
  local uint flag;
  const uint usual_owners = 6;  // of one work-group's bundles
  const uint bundles_a_group = ITEMS / sharers;
  const uint wanted = get_group_id(0) * bundles_a_group + item() % bundles_a_group;
  const uint bundle = min(wanted, bundles - 1);
  const ClusterShare share = {centroids, item() / bundles_a_group, sharers};
  const Piece piece = pieces[bundle];
  Box box;
  box.low = load_point(shape, corners, 2 * bundle);
  box.high = load_point(shape, corners, 2 * bundle + 1);
  const bool is_first_sharer = wanted < bundles && share.first_word == 0;
  const uint old_owner = is_first_sharer ? owners[bundle] : NO_CLUSTER;
  const uint updates = progress->updates;
  const bool is_running = progress->iterations == 0;
  const bool has_work = is_running && wanted < bundles && piece.count > 0;
  if (global_index() == 0) visit_counts[(updates + 1) % 2] = 0;
  BundleSums own = {0, sums, counts, table, 0, 0};
  begin_table(&own, usual_owners);
  local Findings* found = &findings[item() % bundles_a_group];
  findings[item()] = (Findings){UINT_MAX, 0};
  if (item() == 0) flag = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody reports before all is ready
  if (has_work) seek_favourite(shape, &share, &box, found);
  barrier(CLK_LOCAL_MEM_FENCE);  // each sharer needs the favourite of all
  if (has_work) seek_rivals(shape, &share, &box, candidates + bundle, bundles, found);
  barrier(CLK_LOCAL_MEM_FENCE);  // and the first needs all the candidates

  const uint owner = found->candidates == 1 ? found->favourite_rank & NO_CLUSTER : NO_CLUSTER;
  const Visit visit = {bundle, piece.first, piece.count, found->candidates, owner, old_owner};
  if (has_work && is_first_sharer &&
      hand_over_or_list(&visit, updates, owners, bundle_sums, visits, visit_counts, &own)) {
    atomic_inc(&flag);
  }
  finish_table(&own);  // has a barrier
  if (is_running) report_change(progress, flag != 0);
}

// A work-group for each bundle, at the end of the run. Until then a bundle's labels are kept only while it has no
// owner.
kernel BUNDLE_GROUP void label_owned_bundles(global const Piece* pieces, global const ushort* owners,
                                             global ushort* labels) {
  const Piece bundle = pieces[get_group_id(0)];
  const ushort owner = owners[get_group_id(0)];
  for (uint i = item(); i < bundle.count && owner != NO_CLUSTER; i += BUNDLE_ITEMS) labels[bundle.first + i] = owner;
}
