// A tiled matrix product, fused with the first round of the selection. The plan is in expert/filter.hpp.
//
// A work-group takes 128 queries and 128 points at a time, eight coordinates at a time. Each work-item holds 8 x 8 of
// the sums, as a float8 for each of its queries. The max norm has no product, and is left to exact_tiles.cl.
//
// Still slow because: it all runs on the float32 units. OpenCL C 1.2 cannot reach the tensor cores.
#include "product_sizes.cl"

#define ITEMS (SIDE * SIDE)
#define SLABS (WIDTH / SLAB)

// A work-item's place along each side. As in CUDA, neighbours share their loads.
uint query_side(void) { return (uint)get_local_id(0) / (2 * SIDE) * 2 + (uint)get_local_id(0) % 2; }
uint point_side(void) { return (uint)get_local_id(0) / 2 % SIDE; }

// Work-item i of a side has the i-th four of each half of the tile, so that neighbours read neighbouring banks.
#define LOAD_OWN(row, i) (float8)((row)[i], (row)[SIDE + (i)])

void add_slab(float8* sums, const local float4* query_slab, const local float4* point_slab) {
#pragma unroll
  for (uint d = 0; d < SLAB; ++d) {
    float queries[OWN];
    vstore8(LOAD_OWN(query_slab + d * TILE / 4, query_side()), 0, queries);
    const float8 points = LOAD_OWN(point_slab + d * TILE / 4, point_side());
#pragma unroll
    for (uint q = 0; q < OWN; ++q) sums[q] = fma((float8)-queries[q], points, sums[q]);
  }
}

// A sum becomes |p|^2 / 2 - q.p. The query's own |q|^2 is the same for every point, and is added last.
float8 first_sums(global const float* tile_norms) {
  return LOAD_OWN((global const float4*)tile_norms, point_side()) * 0.5F;
}

float least_of(float8 sums) {
  const float4 four = fmin(sums.lo, sums.hi);
  return fmin(fmin(four.x, four.y), fmin(four.z, four.w));
}

// `restrict` lets the loads all start before the first store.
void write_estimates(const float* least, global const float* restrict query_norms, global int* restrict estimates,
                     uint groups) {
#pragma unroll
  for (uint q = 0; q < OWN; ++q) {
    const uint query = q / 4 * (TILE / 2) + query_side() * 4 + q % 4;
    estimates[query * groups + point_side()] = max(as_int(query_norms[query] + 2 * least[q]), 0);
  }
}

// A work-group meets one span. All the points that a work-item gets belong to one group, so it needs no other's sums.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void estimate_groups(
    Groups groups, Round round, global const float4* quantised_queries, global const float* query_norms,
    global const float4* quantised_points, global const float* point_norms, global int* estimates) {
  local float4 query_slabs[2][ITEMS];
  local float4 point_slabs[2][ITEMS];
  const uint item = get_local_id(0);
  const uint span = get_group_id(0) / round.blocks;
  const uint block = get_group_id(0) - span * round.blocks;
  const uint tiles = SIDE * groups.run_size / TILE;
  const ulong first_query = (ulong)(round.first_block + block) * TILE;
  const ulong first_point = (ulong)chunk_of(round, block) * groups.count * groups.run_size + span * tiles * TILE;
  global const float4* query_source = quantised_queries + first_query * WIDTH / 4 + item;
  global const float4* point_source = quantised_points + first_point * WIDTH / 4 + item;

  float least[OWN];
#pragma unroll
  for (uint q = 0; q < OWN; ++q) least[q] = INFINITY;
  float4 next_queries = *query_source;
  float4 next_points = *point_source;
#pragma unroll 2  // so that it is known which buffer has its turn
  for (uint tile = 0; tile < tiles; ++tile) {
    float8 sums[OWN];
#pragma unroll
    for (uint q = 0; q < OWN; ++q) sums[q] = first_sums(point_norms + first_point + tile * TILE);
#pragma unroll 1
    for (uint s = 0; s < SLABS; ++s) {
      const uint step = tile * SLABS + s;
      const uint query_turn = SLABS > 1 ? step % 2 : 0;  // a single slab of queries can stay where it is
      if (SLABS > 1 || step == 0) query_slabs[query_turn][item] = next_queries;
      point_slabs[step % 2][item] = next_points;
      // Two buffers take turns, so this also keeps the fast off the one that the slow are reading.
      barrier(CLK_LOCAL_MEM_FENCE);
      if (SLABS > 1) next_queries = query_source[(s + 1) % SLABS * ITEMS];  // these arrive during the arithmetic
      next_points = point_source[min(step + 1, tiles * SLABS - 1) * ITEMS];
      add_slab(sums, query_slabs[query_turn], point_slabs[step % 2]);
    }
#pragma unroll
    for (uint q = 0; q < OWN; ++q) least[q] = fmin(least[q], least_of(sums[q]));
  }
  write_estimates(least, query_norms + first_query, estimates + (ulong)block * TILE * groups.count + span * SIDE,
                  groups.count);
}
