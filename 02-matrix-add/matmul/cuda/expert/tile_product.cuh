// The kernel of `double-buffered` and `split-tiles`: step 6, arranged so that no load is waited for.
//
// There are two of everything that is loaded. While a block multiplies one pair of tiles, the next pair is on its way
// from global memory. While a thread multiplies the numbers of one term, those of the next are on their way from shared
// memory. One barrier a step is then enough, since the tiles that are written are never those that are read.
#pragma once

#include "expert/schedule.hpp"
#include "operands.hpp"

namespace matmul::cuda::tile_product {

constexpr unsigned tile = Schedule::tile;
constexpr unsigned depth = 16;
constexpr unsigned block_size = Schedule::block_size;
constexpr unsigned cells = 8;  // a thread's cells are cells by cells

// A warp's lanes stand in 4 rows and 8 columns, and each has groups of 4 by 4 cells. So a warp covers 32 by 64 cells,
// and each of its loads from shared memory is of at most 128 bytes, which the banks deliver at once.
constexpr unsigned lane_rows = 4;
constexpr unsigned lane_cols = 8;

struct __align__(16) Tiles {
  float a[depth][tile + 4];  // transposed, as in step 6
  float b[depth][tile];
};

// A thread's numbers for one term.
struct __align__(16) Term {
  float of_a[cells];
  float of_b[cells];
};

// In a tile, or in c.
struct Place {
  unsigned row;
  unsigned col;
};

inline __device__ const float4& four_at(const float& first) { return reinterpret_cast<const float4&>(first); }
inline __device__ float4& four_at(float& first) { return reinterpret_cast<float4&>(first); }

inline __device__ Place corner_of_tile(unsigned index, unsigned cols) {
  const unsigned across = (cols + tile - 1) / tile;
  return {index / across * tile, index % across * tile};
}

// Shared memory serves 16-byte loads fastest when each four neighbouring lanes ask for only two addresses. So each four
// stand in a square.
inline __device__ Place first_cell_of_thread() {
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;
  return {warp / 2 * lane_rows * cells + (lane / 16 * 2 + lane % 2) * 4,
          warp % 2 * lane_cols * cells + lane / 2 % lane_cols * 4};
}

// A thread's share of the copying. It holds the numbers in registers between fetch() and store().
class Copier {
 public:
  // Past the edge of c it fetches the last row or columns again. That needs no test in the loop, and spoils only cells
  // that are never stored.
  __device__ Copier(const Operands<float>& in, Place corner, unsigned first_term)
      : from_b_(in.b + std::size_t{first_term + in_b().row} * in.b_width +
                min(corner.col + in_b().col, in.b_width - 4)),
        b_width_(in.b_width) {
    for (unsigned turn = 0; turn < turns; ++turn) {
      const unsigned row = min(corner.row + in_a(turn).row, in.rows - 1);
      from_a_[turn] = in.a + std::size_t{row} * in.inner + (first_term + in_a(turn).col);
    }
  }

  __device__ void fetch() {
    for (unsigned turn = 0; turn < turns; ++turn) {
      of_a_[turn] = __ldg(&four_at(*from_a_[turn]));
      from_a_[turn] += depth;
    }
    for (float4& four : of_b_) {
      four = __ldg(&four_at(*from_b_));
      from_b_ += std::size_t{depth / turns} * b_width_;
    }
  }

  __device__ void store(Tiles& tiles) const {
    for (unsigned turn = 0; turn < turns; ++turn) {
      const auto [row, k] = in_a(turn);
      tiles.a[k][row] = of_a_[turn].x;
      tiles.a[k + 1][row] = of_a_[turn].y;
      tiles.a[k + 2][row] = of_a_[turn].z;
      tiles.a[k + 3][row] = of_a_[turn].w;
    }
    for (unsigned turn = 0; turn < turns; ++turn)
      four_at(tiles.b[in_b().row + turn * (depth / turns)][in_b().col]) = of_b_[turn];
  }

 private:
  static constexpr unsigned turns = tile * depth / 4 / block_size;

  static __device__ Place in_a(unsigned turn) {
    return {threadIdx.x / (depth / 4) + turn * (tile / turns), threadIdx.x % (depth / 4) * 4};
  }
  static __device__ Place in_b() { return {threadIdx.x / (tile / 4), threadIdx.x % (tile / 4) * 4}; }

  const float* from_a_[turns];
  const float* from_b_;
  unsigned b_width_;
  float4 of_a_[turns];
  float4 of_b_[turns];
};

inline __device__ void read_term(Term& term, const Tiles& tiles, unsigned k, Place own) {
  for (unsigned i = 0; i < cells; i += 4) four_at(term.of_a[i]) = four_at(tiles.a[k][own.row + i * lane_rows]);
  for (unsigned j = 0; j < cells; j += 4) four_at(term.of_b[j]) = four_at(tiles.b[k][own.col + j * lane_cols]);
}

// Down one column and up the next, so that each multiplication shares a factor with the one before. The hardware keeps
// that factor at hand, and reads one register fewer.
inline __device__ void add_term(float (&sums)[cells][cells], const Term& term) {
#pragma unroll
  for (unsigned j = 0; j < cells; ++j) {
#pragma unroll
    for (unsigned n = 0; n < cells; ++n) {
      const unsigned i = j % 2 == 0 ? n : cells - 1 - n;
      sums[i][j] += term.of_a[i] * term.of_b[j];
    }
  }
}

// terms[0] holds the tiles' first term at the start, and terms[1] their last at the end, which is not yet added.
inline __device__ void add_all_but_last(float (&sums)[cells][cells], Term (&terms)[2], const Tiles& tiles, Place own) {
#pragma unroll
  for (unsigned k = 1; k < depth; ++k) {
    read_term(terms[k % 2], tiles, k, own);
    add_term(sums, terms[(k - 1) % 2]);
  }
}

// `room` is the rows and columns that there are from `to` on.
template <bool is_wide>
__device__ void store_sums(const float (&sums)[cells][cells], Place own, float* to, unsigned width, Place room) {
#pragma unroll
  for (unsigned i = 0; i < cells; ++i) {
#pragma unroll
    for (unsigned j = 0; j < cells; j += 4) {
      const unsigned row = own.row + i / 4 * 4 * lane_rows + i % 4;
      const unsigned col = own.col + j * lane_cols;
      if (row >= room.row || col >= room.col) continue;
      float* four = &to[std::size_t{row} * width + col];
      if constexpr (is_wide) {
        // A wide store needs four neighbouring registers. Adding 0 makes copies, so the sums themselves can lie
        // wherever suits the multiplications.
        four_at(*four) = make_float4(sums[i][j] + 0, sums[i][j + 1] + 0, sums[i][j + 2] + 0, sums[i][j + 3] + 0);
      } else {
#pragma unroll
        for (unsigned n = 0; n < 4; ++n) {
          if (col + n < room.col) four[n] = sums[i][j + n];
        }
      }
    }
  }
}

// A piece of a split tile goes to `pieces`, as a whole tile of its own.
static __global__ __launch_bounds__(block_size, 2) void multiply(Operands<float> in, Schedule schedule, float* pieces) {
  __shared__ Tiles tiles[2];
  const bool is_piece = blockIdx.x >= schedule.whole_tiles;
  const unsigned piece = blockIdx.x - schedule.whole_tiles;
  const Place corner = corner_of_tile(is_piece ? schedule.whole_tiles + piece / schedule.pieces : blockIdx.x, in.cols);
  unsigned first_step = 0;
  unsigned steps = in.inner / depth;
  if (is_piece) {
    const unsigned index = piece % schedule.pieces;
    const unsigned longer_pieces = steps % schedule.pieces;
    first_step = steps / schedule.pieces * index + min(index, longer_pieces);
    steps = steps / schedule.pieces + (index < longer_pieces ? 1 : 0);
  }

  const Place own = first_cell_of_thread();
  Copier copier(in, corner, first_step * depth);
  copier.fetch();
  copier.store(tiles[0]);
  __syncthreads();  // the first tiles must be whole before anyone reads them

  float sums[cells][cells] = {};
  Term terms[2];
  read_term(terms[0], tiles[0], 0, own);
  unsigned current = 0;
#pragma unroll 1
  for (unsigned step = 1; step < steps; ++step) {
    copier.fetch();
    add_all_but_last(sums, terms, tiles[current], own);
    current ^= 1;
    copier.store(tiles[current]);
    __syncthreads();  // the new tiles are whole, and everyone has read the old ones, which the next step overwrites
    read_term(terms[0], tiles[current], 0, own);
    add_term(sums, terms[1]);
  }
  add_all_but_last(sums, terms, tiles[current], own);
  add_term(sums, terms[1]);

  float* to =
      is_piece ? pieces + std::size_t{piece} * tile * tile : in.c + std::size_t{corner.row} * in.cols + corner.col;
  const unsigned width = is_piece ? tile : in.cols;
  const Place room{in.rows - corner.row, in.cols - corner.col};
  width % 4 == 0 ? store_sums<true>(sums, own, to, width, room) : store_sums<false>(sums, own, to, width, room);
}

}  // namespace matmul::cuda::tile_product
