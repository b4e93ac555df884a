// Expert step `movers`: prove cheaply that most points stay, and assign and sum only the rest. drift.hpp has the plan
// and its three tests, and cuda/expert/movers.cu the reasons.
//
// Still slow because: in the first iterations the centroids take long steps, and most labels expire. A point whose
// label has expired then meets every centroid, however far away. See cells.cl.
#include "drift.cl"
#include "lane_sums.cl"

#define OWN_WORDS 8  // labels that a work-item looks at together
#define TURNS (ROUND / (ITEMS * OWN_WORDS))

// The points that a work-group is working on. A place is counted from the first of them.
typedef struct {
  global const float* points;
  global uint* words;
  uint count;
  bool has_labels;
} Round;

typedef struct {
  float least;
  float second;
  uint label;
} TwoNearest;

// A work-group's local memory, apart from its sums.
typedef struct {
  float4 scorers[SCORERS_AT_ONCE * SCORER_FOURS];
  union {
    ushort expired[ROUND];
    TwoNearest findings[ITEMS];  // in test 3
  } spare;
  ushort2 moves[ROUND];  // a place, and its old label
  uint expired_count;
  uint move_count;
  uint doubt_count;
} Room;

// A point is either a move or a doubt, so the two queues grow toward each other in one array.
local ushort2* doubt(local Room* room, uint number) { return &room->moves[ROUND - 1 - number]; }

void begin_two(TwoNearest* two) {
  two->least = two->second = INFINITY;
  two->label = 0;
}

void offer(TwoNearest* two, float value, uint cluster) {
  two->label = value < two->least ? cluster : two->label;
  two->second = fmin(two->second, fmax(two->least, value));
  two->least = fmin(two->least, value);
}

// Test 1. A work-item takes neighbouring points, so that the queue stays nearly in order.
void find_expired(const Round* round, const Drift* drift, local Room* room) {
  uint8 loaded[TURNS];  // a zero has always expired, which serves for the last few points too
#pragma unroll
  for (uint turn = 0; turn < TURNS; ++turn) {
    const uint first = (turn * ITEMS + item()) * OWN_WORDS;
    const bool is_whole = round->has_labels && first + OWN_WORDS <= round->count;
    loaded[turn] = is_whole ? *(global const uint8*)(round->words + first) : (uint8)0;
  }
#pragma unroll
  for (uint turn = 0; turn < TURNS; ++turn) {
    const uint first = (turn * ITEMS + item()) * OWN_WORDS;
    if (first >= round->count) continue;
    const uint8 all = loaded[turn];
    const uint words[OWN_WORDS] = {all.s0, all.s1, all.s2, all.s3, all.s4, all.s5, all.s6, all.s7};
    uint found = 0;
#pragma unroll
    for (uint p = 0; p < OWN_WORDS; ++p) found |= has_expired(drift, words[p]) ? 1U << p : 0;
    found &= (1U << min(round->count - first, (uint)OWN_WORDS)) - 1;
    uint entry = found != 0 ? atomic_add(&room->expired_count, popcount(found)) : 0;
#pragma unroll
    for (uint p = 0; p < OWN_WORDS; ++p) {
      if ((found >> p & 1) != 0) room->spare.expired[entry++] = first + p;
    }
  }
}

// For a whole work-group.
void load_scorers(Shape shape, const Drift* drift, uint first, local Room* room) {
  const uint fours = min(shape.k - first, (uint)SCORERS_AT_ONCE) * SCORER_FOURS;
  for (uint i = item(); i < fours; i += ITEMS) room->scorers[i] = drift->scorers[first * SCORER_FOURS + i];
}

// For a whole work-group. If all the scorers fit, they are there already, and no team need wait for another.
void score_all(Shape shape, const Point* centred, bool has_work, const Drift* drift, local Room* room,
               TwoNearest* scores) {
#pragma unroll
  for (uint p = 0; p < OWN; ++p) begin_two(&scores[p]);
  for (uint first = 0; first < shape.k; first += SCORERS_AT_ONCE) {
#if !ALL_SCORERS_FIT
    barrier(CLK_LOCAL_MEM_FENCE);  // everyone is done with the last ones
    load_scorers(shape, drift, first, room);
    barrier(CLK_LOCAL_MEM_FENCE);  // and needs all of these
#endif
    const uint count = has_work ? min(shape.k - first, (uint)SCORERS_AT_ONCE) : 0;
#pragma unroll 4
    for (uint i = 0; i < count; ++i) {
      Scorer scorer;
#pragma unroll
      for (uint four = 0; four < SCORER_FOURS; ++four) scorer.fours[four] = room->scorers[i * SCORER_FOURS + four];
#pragma unroll
      for (uint p = 0; p < OWN; ++p) offer(&scores[p], score(&scorer, centred[p]), first + i);
    }
  }
}

// A lower bound on a point's gap.
float gap_by_scores(Shape shape, Point centred, const TwoNearest* scores) {
  const float squared = squared_distance(shape, centred, (Point)0);
  const float of_point = 2 * point_slack(squared, KNOWN_DIMS);  // once for the score, and once for the length
  const float nearest = scores->least + 0.5F * squared + of_point;
  const float of_centroid = 4 * centroid_slack(squared, KNOWN_DIMS) + 8 * centroid_slack(nearest, KNOWN_DIMS);
  return 1.414F * (at_least(scores->second + 0.5F * squared - of_point) - at_most(nearest + of_centroid));
}

// `point` is a place and its old label.
void give_label(const Round* round, ushort2 point, uint label, float gap, const Drift* drift, local Room* room) {
  round->words[point.x] = word_for(drift, label, gap);
  if (label != point.y) room->moves[atomic_inc(&room->move_count)] = point;
}

// Test 2, for a whole work-group. A team takes neighbouring entries, so that a short queue keeps only a few teams busy.
void renew_labels(Shape shape, const Round* round, global const float* first_point, const Drift* drift,
                  local Room* room) {
  const uint count = room->expired_count;
  for (uint done = 0; done < count; done += ITEMS * OWN) {
    const uint first = done + item() / TEAM * TEAM * OWN + item() % TEAM;
    Point centred[OWN];
    uint words[OWN];
#pragma unroll
    for (uint p = 0, entry = first; p < OWN; ++p, entry += TEAM) {
      centred[p] = entry < count ? load_point(shape, round->points, room->spare.expired[entry]) : (Point)0;
      words[p] = entry < count && round->has_labels ? round->words[room->spare.expired[entry]] : 0;
    }
#pragma unroll
    for (uint p = 0; p < OWN; ++p) centred[p] -= load_point(shape, first_point, 0);
    TwoNearest scores[OWN];
    score_all(shape, centred, first < count, drift, room, scores);
#pragma unroll
    for (uint p = 0, entry = first; p < OWN; ++p, entry += TEAM) {
      if (entry >= count) continue;
      const ushort old = round->has_labels ? words[p] & drift->mask : NO_CLUSTER;
      const ushort2 point = (ushort2)(room->spare.expired[entry], old);
      const float gap = gap_by_scores(shape, centred[p], &scores[p]);
      if (gap > 0) {
        give_label(round, point, scores[p].label, gap, drift, room);
      } else {
        *doubt(room, atomic_inc(&room->doubt_count)) = point;
      }
    }
  }
}

// Test 3, for a whole work-group. Usually there are only a few doubts, and then several work-items share the centroids
// of each. The last doubts go first, which makes room for the moves that come of them.
void settle_doubts(Shape shape, const Round* round, const Drift* drift, local Room* room) {
  for (uint left = room->doubt_count; left > 0; left -= min(left, (uint)ITEMS)) {
    const uint count = min(left, (uint)ITEMS);
    const uint sharers = min(min(ITEMS / count, shape.k / 4 + 1), (uint)TEAM);
    const uint sharer = item() / count;
    const ushort2 doubted = *doubt(room, left - 1 - item() % count);
    TwoNearest squares;
    begin_two(&squares);
    if (sharer < sharers) {
      const Point point = load_point(shape, round->points, doubted.x);
#pragma unroll 4
      for (uint cluster = shape.k * sharer / sharers; cluster < shape.k * (sharer + 1) / sharers; ++cluster) {
        offer(&squares, squared_distance(shape, point, load_point(shape, drift->centroids, cluster)), cluster);
      }
      room->spare.findings[item()] = squares;
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // the first sharer needs what the others have found
    if (sharer == 0) {
      for (uint other = 1; other < sharers; ++other) {
        const TwoNearest found = room->spare.findings[other * count + item()];
        offer(&squares, found.least, found.label);
        squares.second = fmin(squares.second, found.second);
      }
      give_label(round, doubted, squares.label, at_least(squares.second) - at_most(squares.least), drift, room);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // the findings may be overwritten, and the moves read
  }
}

// A work-item for each coordinate of a move.
void apply_moves(const Round* round, const Drift* drift, const local Room* room, const LaneSums* lanes) {
  const uint teams = ITEMS / KNOWN_DIMS;
  const uint team = item() / KNOWN_DIMS;
  const uint d = item() % KNOWN_DIMS;
  const uint count = team < teams ? room->move_count : 0;
  const float scale = lanes->scales[d];
  for (uint first = team; first < count; first += teams * OWN) {
    ushort2 some[OWN];
    float values[OWN];
    uint words[OWN];
#pragma unroll
    for (uint m = 0; m < OWN; ++m) {
      some[m] = room->moves[min(first + m * teams, count - 1)];
      values[m] = round->points[some[m].x * KNOWN_DIMS + d];
      words[m] = round->words[some[m].x];
    }
#pragma unroll
    for (uint m = 0; m < OWN; ++m) {
      if (first + m * teams >= count) continue;
      const ulong value = to_fixed(values[m], scale);
      add_coordinate(lanes, words[m] & drift->mask, d, value, 1, team);
      if (round->has_labels) add_coordinate(lanes, some[m].y, d, value, -1, team);
    }
  }
}

// A work-group takes a stretch of the points, round by round.
kernel WHOLE_GROUP void cluster(Shape shape, global const float* restrict points,
                                global const float* restrict centroids, global uint* restrict labels, uint mask,
                                global const float* restrict drifts, global const float4* restrict scorers,
                                global const float* restrict scales, global uint* sums, global uint* counts,
                                uint copies, local uint* words, uint stretch, global Progress* progress) {
  local Room room;
  if (progress->iterations > 0) return;
  const bool has_labels = progress->updates > 0;
  const Drift drift = {mask, drifts, centroids, scorers};
  const LaneSums lanes = {shape, scales, sums, counts, copies, words};
  if (item() == 0) room.expired_count = 0;
  load_scorers(shape, &drift, 0, &room);
  begin_sums(&lanes);  // has a barrier

  bool has_changed = false;
  const uint end = min((uint)(get_group_id(0) + 1) * stretch, shape.n);
  for (uint first = get_group_id(0) * stretch; first < end; first += ROUND) {
    const Round round = {points + (ulong)first * KNOWN_DIMS, labels + first, min(end - first, (uint)ROUND), has_labels};
    if (item() == 0) room.move_count = room.doubt_count = 0;
    find_expired(&round, &drift, &room);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // the queue of expired labels is complete
    renew_labels(shape, &round, points, &drift, &room);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // and so are the doubts
    settle_doubts(shape, &round, &drift, &room);
    if (item() == 0) room.expired_count = 0;
    has_changed |= room.move_count > 0;
    apply_moves(&round, &drift, &room, &lanes);
    barrier(CLK_LOCAL_MEM_FENCE);  // the queues may be filled again
  }
  finish_sums(&lanes);
  report_change(progress, has_changed);
}

kernel WHOLE_GROUP void drop_expiries(uint n, uint mask, global uint* words) {
  const uint first = get_group_id(0) * ITEMS * OWN + item();
  uint loaded[OWN];
#pragma unroll
  for (uint p = 0; p < OWN; ++p) loaded[p] = first + p * ITEMS < n ? words[first + p * ITEMS] : 0;
#pragma unroll
  for (uint p = 0; p < OWN; ++p) {
    if (first + p * ITEMS < n) words[first + p * ITEMS] = loaded[p] & mask;
  }
}
