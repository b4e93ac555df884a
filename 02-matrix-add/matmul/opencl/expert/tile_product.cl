// Step 6, arranged so that no load is waited for. cuda/expert/tile_product.cuh has the same kernel, and its reasons.
//
// The host defines TILE, DEPTH and GROUP_SIZE.
#include "global_index.cl"

enum { cells = 8, lane_rows = 4, lane_cols = 8, turns = TILE * DEPTH / 4 / GROUP_SIZE };

typedef struct {
  float4 a[DEPTH][TILE / 4 + 1];  // transposed, as in step 6
  float4 b[DEPTH][TILE / 4];
} Tiles;

// A work-item's numbers for one term.
typedef struct {
  float of_a[cells];
  float of_b[cells];
} Term;

// A work-item's share of the copying. It holds the numbers in registers between fetch() and store().
typedef struct {
  global const float4* from_a[turns];
  global const float4* from_b;
  float4 of_a[turns];
  float4 of_b[turns];
} Copier;

// A place is a column in x and a row in y.
uint2 corner_of_tile(uint index, uint cols) {
  const uint across = (cols + TILE - 1) / TILE;
  return (uint2)(index % across * TILE, index / across * TILE);
}

// These three count columns in fours, and the last counts rows so too.
uint2 in_a(uint item, uint turn) { return (uint2)(item % (DEPTH / 4), item / (DEPTH / 4) + turn * (TILE / turns)); }
uint2 in_b(uint item) { return (uint2)(item % (TILE / 4), item / (TILE / 4)); }
uint2 first_cell_of(uint item) {
  const uint warp = item / 32;
  const uint lane = item % 32;
  return (uint2)(warp % 2 * lane_cols * 2 + lane / 2 % lane_cols, warp / 2 * lane_rows * 2 + lane / 16 * 2 + lane % 2);
}

void fetch(Copier* copier, uint b_width) {
#pragma unroll
  for (uint turn = 0; turn < turns; ++turn) {
    copier->of_a[turn] = *copier->from_a[turn];
    copier->from_a[turn] += DEPTH / 4;
  }
#pragma unroll
  for (uint turn = 0; turn < turns; ++turn) {
    copier->of_b[turn] = *copier->from_b;
    copier->from_b += (ulong)(DEPTH / turns) * (b_width / 4);
  }
}

void store(const Copier* copier, local Tiles* tiles, uint item) {
#pragma unroll
  for (uint turn = 0; turn < turns; ++turn) {
    local float* column = (local float*)tiles->a[4 * in_a(item, turn).x] + in_a(item, turn).y;
    column[0] = copier->of_a[turn].x;
    column[TILE + 4] = copier->of_a[turn].y;
    column[2 * (TILE + 4)] = copier->of_a[turn].z;
    column[3 * (TILE + 4)] = copier->of_a[turn].w;
  }
#pragma unroll
  for (uint turn = 0; turn < turns; ++turn)
    tiles->b[in_b(item).y + turn * (DEPTH / turns)][in_b(item).x] = copier->of_b[turn];
}

void spread(float* to, float4 four) { to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w; }

void read_term(Term* term, local const Tiles* tiles, uint k, uint2 own) {
  spread(&term->of_a[0], tiles->a[k][own.y]);
  spread(&term->of_a[4], tiles->a[k][own.y + lane_rows]);
  spread(&term->of_b[0], tiles->b[k][own.x]);
  spread(&term->of_b[4], tiles->b[k][own.x + lane_cols]);
}

void add_term(float sums[cells][cells], const Term* term) {
#pragma unroll
  for (uint j = 0; j < cells; ++j) {
#pragma unroll
    for (uint n = 0; n < cells; ++n) {
      const uint i = j % 2 == 0 ? n : cells - 1 - n;
      sums[i][j] += term->of_a[i] * term->of_b[j];
    }
  }
}

void add_all_but_last(float sums[cells][cells], Term terms[2], local const Tiles* tiles, uint2 own) {
#pragma unroll
  for (uint k = 1; k < DEPTH; ++k) {
    read_term(&terms[k % 2], tiles, k, own);
    add_term(sums, &terms[(k - 1) % 2]);
  }
}

// `room` is the columns and rows that there are from `to` on.
void store_sums(float sums[cells][cells], uint2 own, global float* to, uint width, uint2 room, bool is_wide) {
#pragma unroll
  for (uint i = 0; i < cells; ++i) {
#pragma unroll
    for (uint j = 0; j < cells; j += 4) {
      const uint row = 4 * (own.y + i / 4 * lane_rows) + i % 4;
      const uint col = 4 * own.x + j * lane_cols;
      if (row >= room.y || col >= room.x) continue;
      global float* four = &to[(ulong)row * width + col];
      if (is_wide) {
        *(global float4*)four = (float4)(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]) + 0;
      } else {
#pragma unroll
        for (uint n = 0; n < 4; ++n) {
          if (col + n < room.x) four[n] = sums[i][j + n];
        }
      }
    }
  }
}

// A piece of a split tile goes to `pieces`, as a whole tile of its own.
__attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))  //
kernel void multiply(global const float4* restrict a, global const float4* restrict b, global float* c, uint rows,
                     uint inner, uint cols, uint b_width, uint whole_tiles, uint pieces_each, global float* pieces) {
  local Tiles tiles[2];
  const uint item = get_local_id(0);
  const uint group = get_group_id(0);
  const bool is_piece = group >= whole_tiles;
  const uint piece = group - whole_tiles;
  const uint2 corner = corner_of_tile(is_piece ? whole_tiles + piece / pieces_each : group, cols);
  uint first_step = 0;
  uint steps = inner / DEPTH;
  if (is_piece) {
    const uint index = piece % pieces_each;
    const uint longer_pieces = steps % pieces_each;
    first_step = steps / pieces_each * index + min(index, longer_pieces);
    steps = steps / pieces_each + (index < longer_pieces ? 1 : 0);
  }

  // Past the edge of c it fetches the last row or columns again, which spoils only cells that are never stored.
  Copier copier;
#pragma unroll
  for (uint turn = 0; turn < turns; ++turn) {
    const ulong row = min(corner.y + in_a(item, turn).y, rows - 1);
    copier.from_a[turn] = a + row * (inner / 4) + (first_step * (DEPTH / 4) + in_a(item, turn).x);
  }
  const ulong b_row = first_step * DEPTH + in_b(item).y;
  copier.from_b = b + b_row * (b_width / 4) + min(corner.x / 4 + in_b(item).x, b_width / 4 - 1);
  fetch(&copier, b_width);
  store(&copier, &tiles[0], item);
  barrier(CLK_LOCAL_MEM_FENCE);  // the first tiles must be whole before anyone reads them

  const uint2 own = first_cell_of(item);
  float sums[cells][cells] = {{0}};
  Term terms[2];
  read_term(&terms[0], &tiles[0], 0, own);
  uint current = 0;
#pragma unroll 1
  for (uint step = 1; step < steps; ++step) {
    fetch(&copier, b_width);
    add_all_but_last(sums, terms, &tiles[current], own);
    current ^= 1;
    store(&copier, &tiles[current], item);
    barrier(CLK_LOCAL_MEM_FENCE);  // the new tiles are whole, and everyone has read the old ones
    read_term(&terms[0], &tiles[current], 0, own);
    add_term(sums, &terms[1]);
  }
  add_all_but_last(sums, terms, &tiles[current], own);
  add_term(sums, &terms[1]);

  global float* to = is_piece ? pieces + (ulong)piece * TILE * TILE : c + (ulong)corner.y * cols + corner.x;
  const uint width = is_piece ? TILE : cols;
  const uint2 room = (uint2)(cols, rows) - corner;
  width % 4 == 0 ? store_sums(sums, own, to, width, room, true) : store_sums(sums, own, to, width, room, false);
}

// A work-item for each cell of a split tile.
kernel void add_pieces(global const float* pieces, uint whole_tiles, uint pieces_each, global float* c, uint rows,
                       uint cols) {
  const uint cell = get_global_id(0);
  const uint split_tile = get_group_id(1);
  const uint2 place = corner_of_tile(whole_tiles + split_tile, cols) + (uint2)(cell % TILE, cell / TILE);
  if (place.y >= rows || place.x >= cols) return;
  float sum = 0;
#pragma unroll 8
  for (uint piece = 0; piece < pieces_each; ++piece)
    sum += pieces[(split_tile * pieces_each + piece) * TILE * TILE + cell];
  c[(ulong)place.y * cols + place.x] = sum;
}

// A work-item writes four floats of the copy; see expert/padded_shape.hpp.
kernel void copy_padded(global const float* from, uint height, uint width, global float4* to, uint new_height,
                        uint new_width) {
  const ulong first = 4 * global_index();
  const ulong row = first / new_width;
  const ulong col = first - row * new_width;
  if (row >= new_height) return;
  float numbers[4];
  for (uint i = 0; i < 4; ++i) numbers[i] = row < height && col + i < width ? from[row * width + col + i] : 0;
  to[first / 4] = vload4(0, numbers);
}
