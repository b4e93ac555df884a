// What the tests of drift.hpp need to know of the centroids, and the kernel that moves them and keeps it up to date.
#include "point.cl"
#include "progress.cl"
#include "scores.cl"

// More than rounding can change a distance by, and more than underflow can.
#define ROUNDING_SHARE 0x1p-18F
#define UNDERFLOW_DISTANCE 0x1p-59F

// Bounds on a distance whose square has been computed.
float at_least(float squared) { return sqrt(clamp(squared, FLT_MIN, FLT_MAX)) * (1 - ROUNDING_SHARE); }
float at_most(float squared) { return sqrt(fmax(squared, FLT_MIN)) * (1 + ROUNDING_SHARE) + UNDERFLOW_DISTANCE; }

// A centroid, measured from the first point, and then its half norm, lowered by its slack.
typedef union {
  float4 fours[SCORER_FOURS];
  float ones[4 * SCORER_FOURS];
} Scorer;

float score(const Scorer* scorer, Point centred) {
  float sum = scorer->ones[KNOWN_DIMS];
  FOR_EACH_DIM(d, shape) { sum -= coordinate(centred, d) * scorer->ones[d]; }
  return sum;
}

typedef struct {
  uint mask;
  global const float* of_cluster;
  global const float* centroids;
  global const float4* scorers;
} Drift;

bool has_expired(const Drift* drift, uint word) {
  return as_float(word & ~drift->mask) <= drift->of_cluster[word & drift->mask];
}

uint word_for(const Drift* drift, uint label, float gap) {
  const float expiry = (drift->of_cluster[label] + fmax(gap, 0)) * (1 - ROUNDING_SHARE);
  return (as_uint(expiry) & ~drift->mask) | label;
}

// Makes the centroid's scorer, and returns how far it has come since this was last done.
float follow_centroid(Shape shape, uint cluster, Point centroid, Point centre, bool is_first, global float* last_seen,
                      global float4* scorers) {
  const float step = is_first ? 0 : at_most(squared_distance(shape, load_point(shape, last_seen, cluster), centroid));
  const float squared = squared_distance(shape, centroid, centre);
  Scorer made;
  made.fours[SCORER_FOURS - 1] = 0;
  FOR_EACH_DIM(d, shape) { made.ones[d] = coordinate(centroid - centre, d); }
  made.ones[KNOWN_DIMS] = 0.5F * squared - centroid_slack(squared, KNOWN_DIMS);
#pragma unroll
  for (uint i = 0; i < SCORER_FOURS; ++i) scorers[cluster * SCORER_FOURS + i] = made.fours[i];
  store_point(centroid, last_seen, cluster);
  return step;
}

// One work-group, since every cluster needs the longest step of all. Before the first iteration there is nothing to
// move the centroids to.
kernel WHOLE_GROUP void move_and_drift(Shape shape, uint limit, uint is_exact, global const uint* restrict sums,
                                       global const uint* restrict counts, global const float* restrict scales,
                                       global const float* restrict points, global float* restrict centroids,
                                       global float* restrict last_seen, global float* restrict drifts,
                                       global float4* restrict scorers, uint is_first, global Progress* progress) {
  local uint longest_step;  // floats that are not negative have the same order as their bits
  const uint clusters = is_first || begin_update(progress, limit, is_exact) ? shape.k : 0;
  for (uint value = item(); !is_first && value < clusters * KNOWN_DIMS; value += ITEMS) {
    move_centroid(shape, value, sums, counts, scales, centroids);
  }
  if (item() == 0) longest_step = 0;
  barrier(CLK_LOCAL_MEM_FENCE |
          CLK_GLOBAL_MEM_FENCE);  // nobody raises it before it is zero, and the centroids are complete
  const Point centre = load_point(shape, points, 0);
  float own_longest = 0;
  for (uint cluster = item(); cluster < clusters; cluster += ITEMS) {
    const Point centroid = load_point(shape, centroids, cluster);
    const float step = follow_centroid(shape, cluster, centroid, centre, is_first, last_seen, scorers);
    drifts[cluster] = is_first ? 0 : drifts[cluster] + step;
    own_longest = fmax(own_longest, step);
  }
  atomic_max(&longest_step, as_uint(own_longest));
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody reads it before all have raised it
  for (uint cluster = item(); cluster < clusters; cluster += ITEMS) {
    drifts[cluster] = (drifts[cluster] + as_float(longest_step)) * (1 + 0x1p-21F);  // never rounded down
  }
}
