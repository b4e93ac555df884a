// True scores in tiles, straight from the points as they are given, as in cuda/expert/exact_tiles.cu. Few queries take
// the time of one read of the points. The host defines OWN_QUERIES.
//
// Still slow because: a coordinate costs a subtraction as well as a multiply-add. See tiled_product.cl.
#include "groups.cl"

// As in expert/exact_tiles.hpp.
#define LANES 32
#define ITEMS 128
#define OWN_POINTS 4
#define BLOCK_QUERIES (ITEMS / LANES * OWN_QUERIES)

// A slab is the quads of a tile that are in local memory at one time. Short rows get only some of those, and the next
// tiles get the others.
#define SLAB_QUADS 8
#define ROW_QUADS (QUADS > 4 ? 8 : QUADS > 2 ? 4 : QUADS)
#define SLABS ((QUADS + SLAB_QUADS - 1) / SLAB_QUADS)
#define QUERY_LOADS ((BLOCK_QUERIES * SLAB_QUADS + ITEMS - 1) / ITEMS)

// The padding puts neighbouring lanes on different banks as they read a slab.
#define PLANE (LANES * (SLAB_QUADS + 1))
uint place_in_slab(uint lane, uint point, uint quad) { return point * PLANE + lane * (SLAB_QUADS + 1) + quad; }

// The next slab waits in registers, so that it arrives during the arithmetic on the one before.
typedef struct {
  float4 points[SLAB_QUADS];
  float4 queries[QUERY_LOADS];
} Fetched;

uint fetched_row(uint i) { return i * (ITEMS / SLAB_QUADS) + (uint)get_local_id(0) / SLAB_QUADS; }
uint fetched_quad(void) { return (uint)get_local_id(0) % SLAB_QUADS; }

// `first_point` is the tile's first in the span's first group. A place past the chunk's end gets its last point again.
void start_fetching(Fetched* fetched, const Task* task, const local uint* block_queries, uint first_point,
                    uint end_point, uint group_size, uint slab) {
  const uint quad = slab * SLAB_QUADS + fetched_quad() % ROW_QUADS;
  const uint own_first = first_point + fetched_quad() / ROW_QUADS * OWN_POINTS + fetched_row(0) % OWN_POINTS;
#pragma unroll
  for (uint i = 0; i < SLAB_QUADS; ++i) {
    const uint point = own_first + fetched_row(i) / OWN_POINTS * group_size;
    fetched->points[i] = load_quad(task->points + (ulong)min(point, end_point - 1) * DIMS, quad);
  }
#pragma unroll
  for (uint i = 0; i < QUERY_LOADS; ++i) {
    if (fetched_row(i) < BLOCK_QUERIES)
      fetched->queries[i] = load_quad(task->queries + (ulong)block_queries[fetched_row(i)] * DIMS, quad);
  }
}

void finish_fetching(const Fetched* fetched, local float4* point_slab, local float4* query_slab) {
#pragma unroll
  for (uint i = 0; i < SLAB_QUADS; ++i)
    point_slab[place_in_slab(fetched_row(i) / OWN_POINTS, fetched_row(0) % OWN_POINTS, fetched_quad())] = fetched->points[i];
#pragma unroll
  for (uint i = 0; i < QUERY_LOADS; ++i) {
    if (fetched_row(i) < BLOCK_QUERIES) query_slab[fetched_row(i) * SLAB_QUADS + fetched_quad()] = fetched->queries[i];
  }
}

// A query's four scores are those of the work-item's four points.
void add_slab(float4* scores, const local float4* point_slab, const local float4* query_slab, uint quads) {
#pragma unroll 2
  for (uint quad = 0; quad < quads; ++quad) {
    float4 points[OWN_POINTS];
#pragma unroll
    for (uint p = 0; p < OWN_POINTS; ++p) points[p] = point_slab[place_in_slab((uint)get_local_id(0) % LANES, p, quad)];
#pragma unroll
    for (uint q = 0; q < OWN_QUERIES; ++q) {
      const float4 query = query_slab[q * SLAB_QUADS + quad];
      scores[q] = (float4)(add_gaps(scores[q].x, query - points[0]), add_gaps(scores[q].y, query - points[1]),
                           add_gaps(scores[q].z, query - points[2]), add_gaps(scores[q].w, query - points[3]));
    }
  }
}

// What a work-item has found in its group for one query: the least score, or the points within the radius.
typedef struct {
  float least;
  uint count;
  float count_below;
  Candidates candidates;
} Found;

// Unless it counts, the rerank sees to the excluded points.
void add_scores(Found* found, float4 scores, uint first_point, uint end_point) {
  const uint4 points = first_point + (uint4)(0, 1, 2, 3);
  const int4 are_inside = scores < found->count_below && points < end_point &&
                          points - found->candidates.first_excluded >= found->candidates.excluded;
  if (COUNTS_ONLY) found->count -= are_inside.x + are_inside.y + are_inside.z + are_inside.w;  // true is -1 in a vector
  if (!COUNTS_ONLY) found->least = fmin(fmin(found->least, fmin(scores.x, scores.y)), fmin(scores.z, scores.w));
}

// Leaves the scores ready for the next tile.
void hand_over(float4* scores, Found* found, uint first_point, uint end_point) {
#pragma unroll
  for (uint q = 0; q < OWN_QUERIES; ++q) {
    add_scores(&found[q], scores[q], first_point, end_point);
    scores[q] = 0;
  }
}

// A work-group meets one span, in which lane i of each row of work-items has group i. Counts start at zero.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void score_groups(TASK_PARAMETERS, Groups groups, Round round,
                                                                            global float* estimates, global const uint* hard) {
  local float4 point_slab[OWN_POINTS * PLANE];
  local float4 query_slab[BLOCK_QUERIES * SLAB_QUADS];
  local uint block_queries[BLOCK_QUERIES];
  const Task task = TASK;
  const uint item = get_local_id(0);
  const uint span = (uint)get_group_id(0) / round.blocks;
  const uint block = get_group_id(0) - span * round.blocks;
  const uint chunk = chunk_of(round, block);
  const uint first_index = first_in_chunk(round, block);
  const uint selected = selected_count(search, hard, chunk);
  if (first_index >= selected) return;
  if (item < BLOCK_QUERIES) block_queries[item] = selected_query(search, hard, chunk, min(first_index + item, selected - 1));
  barrier(CLK_LOCAL_MEM_FENCE);  // other work-items fetch these queries

  const uint end_point = (chunk + 1) * chunk_points(search);
  const uint span_start = chunk * chunk_points(search) + span * LANES * groups.run_size;
  const uint group_start = span_start + item % LANES * groups.run_size;
  const uint first_query = item / LANES * OWN_QUERIES;
  Found found[OWN_QUERIES];
#pragma unroll
  for (uint q = 0; q < OWN_QUERIES; ++q) {
    const uint query = block_queries[first_query + q];
    found[q] = (Found){INFINITY, 0, COUNTS_ONLY ? score_of(radii[query]) : 0, candidates_of(search, query)};
  }
  Fetched fetched;
  start_fetching(&fetched, &task, block_queries, span_start, end_point, groups.run_size, 0);
  const uint slab_tiles = min((uint)(SLAB_QUADS / ROW_QUADS), groups.run_size / OWN_POINTS);
  float4 scores[OWN_QUERIES] = {0};
  uint in_group = 0;
  uint slab = 0;
  do {
    finish_fetching(&fetched, point_slab, query_slab);
    barrier(CLK_LOCAL_MEM_FENCE);  // the slabs are whole before anyone reads them
    const bool ends_rows = SLABS == 1 || slab + 1 == SLABS;
    const uint next_in_group = ends_rows ? in_group + slab_tiles * OWN_POINTS : in_group;
    const uint next_slab = ends_rows ? 0 : slab + 1;
    if (next_in_group < groups.run_size)
      start_fetching(&fetched, &task, block_queries, span_start + next_in_group, end_point, groups.run_size, next_slab);
#pragma unroll 1
    for (uint tile = 0; tile < slab_tiles; ++tile) {
      add_slab(scores, point_slab + tile * ROW_QUADS, query_slab + first_query * SLAB_QUADS,
               SLABS == 1 ? QUADS : min((uint)SLAB_QUADS, QUADS - slab * SLAB_QUADS));
      if (ends_rows) hand_over(scores, found, group_start + in_group + tile * OWN_POINTS, end_point);
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // everyone has read them before the next ones replace them
    in_group = next_in_group;
    slab = next_slab;
  } while (in_group < groups.run_size);
#pragma unroll
  for (uint q = 0; q < OWN_QUERIES; ++q) {
    if (first_index + first_query + q >= selected) continue;
    const ulong place = ((ulong)block * BLOCK_QUERIES + first_query + q) * groups.count + span * LANES + item % LANES;
    if (!COUNTS_ONLY) estimates[place] = group_start < end_point ? found[q].least : INFINITY;
    if (found[q].count > 0) atomic_add(&counts[block_queries[first_query + q]], found[q].count);
  }
}
