// The bundles of cell_tree.hpp: the kernel that measures them once, and the one that finds their candidates.
// cuda/expert/bundles.cuh gives the reasons.
#include "box.cl"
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
kernel void cut_bundles(uint n, uint cells, global const uint* ends, uint size, global Piece* pieces,
                        global uint* visit_counts) {
  if (global_index() == 0) visit_counts[0] = 0;
  if (global_index() >= cells) return;
  Piece cell;
  find_part(n, cells, ends, global_index(), &cell);
  cut_into_pieces(&cell, size, pieces, 0, 1);
}

// A work-group for each bundle. The stride is a whole number of points, so each work-item stays in one column. A box is
// two rows of `corners`.
kernel BUNDLE_GROUP void measure_bundles(global const float* restrict sorted, global const Piece* pieces,
                                         global const float* scales, global float* corners, global ulong* bundle_sums,
                                         global uint* owners) {
  local float lows[BUNDLE_ITEMS];
  local float highs[BUNDLE_ITEMS];
  local ulong sums[BUNDLE_ITEMS];
  const uint stride = BUNDLE_ITEMS / KNOWN_DIMS * KNOWN_DIMS;
  const uint at_once = 8;  // loads in flight, for each work-item
  const uint bundle = get_group_id(0);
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
  if (item() >= KNOWN_DIMS || end == 0) return;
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
      if (is_rival(shape, box, favoured, slack, load_point(shape, share->centroids, cluster))) bits |= 1U << cluster % 32;
    }
    candidates[word * bundles] = bits;
    if (bits != 0) atomic_add(&found->candidates, popcount(bits));
  }
}

// Neighbouring work-items take different bundles and the same centroids. The bundles that have several candidates, or a
// new owner, are listed for a visit.
kernel WHOLE_GROUP void find_candidates(Shape shape, uint bundles, global const Piece* restrict pieces,
                                        global const float* restrict corners, global const float* restrict centroids,
                                        uint sharers, global uint* restrict owners, global uint* restrict candidates,
                                        global Visit* restrict visits, global uint* restrict visit_counts,
                                        global const Progress* progress) {
  local Findings findings[ITEMS];
  const uint bundles_a_group = ITEMS / sharers;
  const uint bundle = get_group_id(0) * bundles_a_group + item() % bundles_a_group;
  const ClusterShare share = {centroids, item() / bundles_a_group, sharers};
  const uint count = bundle < bundles && progress->iterations == 0 ? pieces[bundle].count : 0;
  const uint turn = progress->updates % 2;
  if (global_index() == 0) visit_counts[1 - turn] = 0;
  Box box;
  box.low = count > 0 ? load_point(shape, corners, 2 * bundle) : (Point)0;
  box.high = count > 0 ? load_point(shape, corners, 2 * bundle + 1) : (Point)0;
  const uint old_owner = count > 0 && share.first_word == 0 ? owners[bundle] : NO_CLUSTER;
  local Findings* found = &findings[item() % bundles_a_group];
  findings[item()] = (Findings){UINT_MAX, 0};
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody reports before all is ready
  if (count > 0) seek_favourite(shape, &share, &box, found);
  barrier(CLK_LOCAL_MEM_FENCE);  // each sharer needs the favourite of all
  if (count > 0) seek_rivals(shape, &share, &box, candidates + bundle, bundles, found);
  barrier(CLK_LOCAL_MEM_FENCE);  // and the first needs all the candidates
  if (count == 0 || share.first_word > 0) return;

  const uint owner = found->candidates == 1 ? found->favourite_rank & NO_CLUSTER : NO_CLUSTER;
  if (owner != NO_CLUSTER && owner == old_owner) return;
  owners[bundle] = owner;
  visits[atomic_inc(&visit_counts[turn])] =
      (Visit){bundle, pieces[bundle].first, count, found->candidates, owner, old_owner};
}
