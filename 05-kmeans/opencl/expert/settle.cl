// Part 4 of product_plan.hpp: give each point its label, and list those that move.
//
// There are two ways to settle a work-group's points in doubt, as in cuda/expert/exact_distances.cuh.
#include "select_points.cl"

#define TILE_FOURS (ITEMS / CHUNK_SIZE)

typedef struct {
  uint ends[ITEMS];  // of each work-item's pairs of a point and a candidate
  ulong ranks[ITEMS];
  float4 tile[CHUNK_SIZE][TILE_FOURS];
} SettleRoom;

// A squared distance's bits above its centroid's number. So the least is the nearest, and a tie goes to the lowest.
ulong rank_of(float squared, uint cluster) { return upsample(as_uint(squared), cluster); }

// For a whole work-group: a prefix sum.
void number_pairs(uint count, local uint* ends) {
  for (uint step = 1; step < 2 * ITEMS; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);  // nobody still reads the step before
    ends[item()] = count;
    barrier(CLK_LOCAL_MEM_FENCE);  // this one is whole
    if (item() >= step) count += ends[item() - step];
  }
}

uint candidate_of(global const Candidates* sharers, uint number) {
  uint sharer = 0;
  while (number >= count_of(sharers[sharer])) number -= count_of(sharers[sharer++]);
  const Candidates some = sharers[sharer];
  uint columns = some.x;
  for (; number >= some.y; number -= some.y) columns &= columns - 1;
  const uint chunk = some.y > 2 ? number : (number == 0 ? some.z : some.w);
  return chunk * CHUNK_SIZE + place_in_chunk(sharer, lowest_bit(columns));
}

ulong rank_pair(Shape shape, global const float* points, global const float* centroids,
                global const Candidates* candidates, const local uint* ends, uint pair) {
  uint owner = 0;
  for (uint step = ITEMS / 2; step > 0; step /= 2) owner += ends[owner + step - 1] <= pair ? step : 0;
  const ulong point = global_index() - item() + owner;
  const uint cluster = candidate_of(candidates + point * POINT_SHARERS, pair - (owner > 0 ? ends[owner - 1] : 0));
  if (cluster >= shape.k) return ULONG_MAX;
  float squared = 0;
#pragma unroll 4
  for (uint first = 0; first < shape.dims; first += 4) {
    squared = add_squares(squared, load_four(points + point * shape.dims, first, shape.dims) -
                                       load_four(centroids + (ulong)cluster * shape.dims, first, shape.dims));
  }
  return rank_of(squared, cluster);
}

// The first way, for few candidates: a work-item for each pair.
uint nearest_of_pairs(Shape shape, global const float* points, global const float* centroids,
                      global const Candidates* candidates, uint own_count, local SettleRoom* room) {
  const uint count = room->ends[ITEMS - 1];
  const uint own_end = room->ends[item()];
  ulong least = ULONG_MAX;
  for (uint first = 0; first < count; first += ITEMS) {
    if (first + item() < count)
      room->ranks[item()] = rank_pair(shape, points, centroids, candidates, room->ends, first + item());
    barrier(CLK_LOCAL_MEM_FENCE);  // these pairs are ranked
    for (uint pair = max(own_end - own_count, first); pair < min(own_end, first + ITEMS); ++pair)
      least = min(least, room->ranks[pair - first]);
    barrier(CLK_LOCAL_MEM_FENCE);  // and their owners have seen them
  }
  return (uint)least;
}

// The second way, for data that defeats the error bound: the plain search, a chunk of centroids at a time.
uint nearest_of_all(Shape shape, global const float* point, global const float* centroids, local SettleRoom* room) {
  ulong least = ULONG_MAX;
  for (uint first_cluster = 0; first_cluster < shape.k; first_cluster += CHUNK_SIZE) {
    // Past the end the last centroid is repeated, and loses the tie.
    global const float* staged = centroids + (ulong)min(first_cluster + item() / TILE_FOURS, shape.k - 1) * shape.dims;
    float squares[CHUNK_SIZE] = {0};
    for (uint first = 0; first < shape.dims; first += 4 * TILE_FOURS) {
      room->tile[item() / TILE_FOURS][item() % TILE_FOURS] =
          load_four(staged, first + item() % TILE_FOURS * 4, shape.dims);
      barrier(CLK_LOCAL_MEM_FENCE);  // the tile is whole
#pragma unroll 1
      for (uint four = 0; four < TILE_FOURS && first + 4 * four < shape.dims; ++four) {
        const float4 own = load_four(point, first + 4 * four, shape.dims);
#pragma unroll
        for (uint c = 0; c < CHUNK_SIZE; ++c) squares[c] = add_squares(squares[c], own - room->tile[c][four]);
      }
      barrier(CLK_LOCAL_MEM_FENCE);  // nobody still reads it
    }
#pragma unroll
    for (uint c = 0; c < CHUNK_SIZE; ++c) least = min(least, rank_of(squares[c], first_cluster + c));
  }
  return (uint)least;
}

// A work-item for each point. The verdict of one that was skipped is still its label. A move is the point, its old
// label and its new one.
kernel WHOLE_GROUP void settle(Shape shape, global const float* points, global const float* centroids,
                               global const uint* verdicts, global const Candidates* candidates, global uint* labels,
                               global uint4* moves, global ListCounts* list_counts, global Extremes* extremes,
                               global const Progress* progress) {
  local SettleRoom room;
  local uint has_doubts;
  local uint own_count;
  if (global_index() == 0) extremes->length = extremes->drift = 0;  // the next update measures them afresh
  const ulong i = global_index();
  const bool has_point = i < shape.n && progress->iterations == 0;
  uint label = has_point ? verdicts[i] : 0;
  const uint old = has_point ? labels[i] : 0;
  const uint count = label >= IN_DOUBT ? label - IN_DOUBT : 0;
  if (any_in_group(count > 0, &has_doubts)) {
    number_pairs(count, room.ends);
    const uint worth_in_pairs = (shape.k + CHUNK_SIZE - 1) / CHUNK_SIZE * CHUNK_SIZE * (ITEMS / 16);
    const uint nearest =
        room.ends[ITEMS - 1] <= worth_in_pairs
            ? nearest_of_pairs(shape, points, centroids, candidates, count, &room)
            : nearest_of_all(shape, points + min(i, (ulong)shape.n - 1) * shape.dims, centroids, &room);
    if (count > 0) label = nearest;
  }
  const uint place = place_in_list(label != old, &list_counts->moves, &own_count);
  if (label == old) return;
  labels[i] = label;
  moves[place] = (uint4)((uint)i, old, label, 0);
}
