// What the kernels of expert/groups.hpp share. Here a group is always a single run. The host defines DIMS.
#include "search.cl"

// These arrive as arguments, so their fields must lie as they do in C++.
typedef struct {
  uint count;
  uint runs;
  uint run_size;
} Groups;

typedef struct {
  uint block_queries;
  uint chunk_blocks;
  uint first_block;
  uint blocks;
} Round;

uint chunk_of(Round round, uint block) { return (round.first_block + block) / round.chunk_blocks; }
uint first_in_chunk(Round round, uint block) {
  return (round.first_block + block - chunk_of(round, block) * round.chunk_blocks) * round.block_queries;
}

// The list of hard queries starts with the two numbers of HardCount in expert/filter.hpp. Each chunk's count follows,
// and then each chunk's queries.
#define ALL_HARD 0
#define MOST_HARD_IN_A_CHUNK 1
uint hard_count_place(uint chunk) { return 2 + chunk; }
uint hard_query_place(Search search, uint chunk, uint index) {
  return 2 + search.chunks + chunk * chunk_queries(search) + index;
}

// A kernel takes the queries of that list, or all of them if it is given none.
uint selected_count(Search search, global const uint* hard, uint chunk) {
  return hard != 0 ? hard[hard_count_place(chunk)] : chunk_queries(search);
}
uint selected_query(Search search, global const uint* hard, uint chunk, uint index) {
  return hard != 0 ? hard[hard_query_place(search, chunk, index)] : chunk * chunk_queries(search) + index;
}

// A quad is four coordinates. Those past the end of a row are 0, which changes no score.
#define QUADS ((DIMS + 3) / 4)

float4 load_quad(global const float* row, uint quad) {
  const uint d = 4 * quad;
  if (DIMS % 4 == 0) return d < DIMS ? ((global const float4*)row)[quad] : (float4)0;
  return (float4)(d < DIMS ? row[d] : 0, d + 1 < DIMS ? row[d + 1] : 0, d + 2 < DIMS ? row[d + 2] : 0,
                  d + 3 < DIMS ? row[d + 3] : 0);
}

float add_gaps(float total, float4 gaps) {
  return add_gap(add_gap(add_gap(add_gap(total, gaps.x), gaps.y), gaps.z), gaps.w);
}
