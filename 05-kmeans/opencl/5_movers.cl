// Step 5: prove cheaply that most points stay, and assign and sum only the rest. cuda/5_movers.cu gives the reasons.
//
// Still slow because: even the count takes longer than reading the point. And it is for few dimensions. See step 6.
#include "lane_sums.cl"
#include "progress.cl"
#include "scores.cl"

#define MOST_CLUSTERS 256
#define TILE (ITEMS * OWN)

// A centroid, measured from the first point. Its half norm comes last.
#if KNOWN_DIMS < 4
typedef float4 Rival;
Rival make_rival(Point centred, float half_norm) { return (float4)(centred.xyz, half_norm); }
float half_norm_of(Rival rival) { return rival.w; }
#else
typedef float8 Rival;
Rival make_rival(Point centred, float half_norm) { return (float8)(centred, (float4)half_norm); }
float half_norm_of(Rival rival) { return rival.s4; }
#endif

float score(Rival rival, Point centred) {
  float sum = half_norm_of(rival);
  for (uint d = 0; d < KNOWN_DIMS; ++d) sum -= coordinate(centred, d) * coordinate(rival.s0123, d);
  return sum;
}

// For a whole work-group. Returns a margin that holds for every point.
float load_rivals(Shape shape, global const float* centroids, Point centre, global const float* reach,
                  local Rival* rivals) {
  if (item() < shape.k) {
    const Point centred = load_point(shape, centroids, item()) - centre;
    rivals[item()] = make_rival(centred, 0.5F * dot(centred, centred));
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // every work-item needs every centroid

  const Point corner = load_point(shape, reach, 0);
  const float longest = sqrt(dot(corner, corner));  // of the points, and so of their means too
  return margin(longest, longest, KNOWN_DIMS);
}

// Bit p is set if this work-item's point p might move. `points` and `labels` begin at its first, and `left` remain.
uint find_doubts(Shape shape, global const float* points, global const uchar* labels, uint left, Point centre,
                 const local Rival* rivals, float lead) {
  Point centred[OWN];
  uint old[OWN];
#pragma unroll
  for (uint p = 0; p < OWN; ++p) {
    centred[p] = p * ITEMS < left ? load_point(shape, points, p * ITEMS) : centre;
    old[p] = p * ITEMS < left ? labels[p * ITEMS] : 0;
  }
  float bars[OWN];
  uint below[OWN];
#pragma unroll
  for (uint p = 0; p < OWN; ++p) {
    centred[p] -= centre;
    bars[p] = score(rivals[old[p]], centred[p]) + lead;
    below[p] = 0;
  }
#pragma unroll 4
  for (uint cluster = 0; cluster < shape.k; ++cluster) {
    const Rival rival = rivals[cluster];
    // Adding the sign bit takes one instruction, where a comparison would take two.
#pragma unroll
    for (uint p = 0; p < OWN; ++p) below[p] += as_uint(score(rival, centred[p]) - bars[p]) >> 31;
  }
  uint doubts = 0;
#pragma unroll
  for (uint p = 0; p < OWN; ++p) doubts |= below[p] != 1 ? 1U << p : 0;
  return doubts;
}

// Assigns one point exactly, and returns whether it moved.
bool settle(Shape shape, Point point, global const float* centroids, global uchar* label, bool is_first,
            const LaneSums* lanes) {
  const uint old = is_first ? MOST_CLUSTERS : *label;
  uint nearest[OWN];
  find_nearest(shape, &point, 1, centroids, nearest);
  if (nearest[0] == old) return false;
  if (!is_first) add_point(lanes, old, point, -1);
  add_point(lanes, nearest[0], point, 1);
  *label = nearest[0];
  return true;
}

kernel WHOLE_GROUP void cluster(Shape shape, global const float* points, global const float* centroids,
                                global uchar* labels, global const float* reach, global const float* restrict scales,
                                global uint* sums, global uint* counts, uint copies, local uint* words,
                                global Progress* progress) {
  local Rival rivals[MOST_CLUSTERS];
  local ushort queue[TILE];
  local uint ever_queued;
  local uint flag;
  if (progress->iterations > 0) return;
  const bool is_first = progress->updates == 0;
  const Point centre = load_point(shape, points, 0);
  if (item() == 0) ever_queued = 0;
  const float lead = load_rivals(shape, centroids, centre, reach, rivals);
  const LaneSums lanes = {shape, scales, sums, counts, copies, words};
  begin_sums(&lanes);

  bool has_changed = false;
  uint settled = 0;
  for (uint first = get_group_id(0) * TILE; first < shape.n; first += get_num_groups(0) * TILE) {
    const uint i = first + item();
    uint doubts = 0;
    if (i < shape.n) {
      doubts = is_first
                   ? (1U << OWN) - 1
                   : find_doubts(shape, points + (ulong)i * KNOWN_DIMS, labels + i, shape.n - i, centre, rivals, lead);
    }
    uint place = doubts != 0 ? atomic_add(&ever_queued, popcount(doubts)) - settled : 0;
    for (; doubts != 0; doubts &= doubts - 1) queue[place++] = (31 - clz(doubts & -doubts)) * ITEMS + item();
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // the queue is full, and the old labels have been read
    const uint queued = ever_queued - settled;
    for (place = item(); place < queued; place += ITEMS) {
      const uint doubt = first + queue[place];
      if (doubt < shape.n)
        has_changed |= settle(shape, load_point(shape, points, doubt), centroids, labels + doubt, is_first, &lanes);
    }
    settled += queued;
    barrier(CLK_LOCAL_MEM_FENCE);  // and empty again
  }
  finish_sums(&lanes);
  report_assignment(progress, has_changed, &flag);
}

kernel WHOLE_GROUP void widen_labels(uint n, global const uchar* restrict narrow, global uint* restrict wide) {
#pragma unroll
  for (uint p = 0; p < OWN; ++p) {
    const uint i = get_group_id(0) * TILE + p * ITEMS + item();
    if (i < n) wide[i] = narrow[i];
  }
}
