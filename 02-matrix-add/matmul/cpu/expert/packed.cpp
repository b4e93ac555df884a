// Step 5, after copying a and b into the very order in which the tiles read them. This is Goto's method.
//
// The copies cost N^2 steps and the product N^3. In return the inner loop reads two arrays from start to end, whatever
// the matrices' widths, and zeros fill the tiles at the edges, so that one loop serves them all.
#include <algorithm>
#include <cstring>

#include "cpu/job.hpp"
#include "cpu/lanes.hpp"

namespace matmul::cpu {
namespace {

using gpulab::divide_up;
using gpulab::cpu::Floats;
using gpulab::cpu::lanes;

// A CPU with 16 lanes has 32 vector registers, and the others have 16.
constexpr std::size_t tile_rows = 6;
constexpr std::size_t tile_vectors = lanes == 16 ? 4 : 2;
constexpr std::size_t tile_cols = tile_vectors * lanes;

// A strip of a, which is a tile high and a layer deep, stays in the first cache. A block's strips of b stay in the
// second, which is larger in CPUs with wider vectors.
constexpr std::size_t layer_depth = lanes == 16 ? 512 : 256;
constexpr std::size_t most_block_rows = 64;  // in tiles
constexpr std::size_t most_block_cols = lanes == 16 ? 4 : 12;

// The terms first to first + depth of every cell. A copy holds one layer after another, and a layer one strip after
// another.
struct Layer {
  std::size_t first;
  std::size_t depth;
};

class Product {
 public:
  Product(const Job& job, Workspace& cpu)
      : job_(job),
        threads_(cpu.threads()),
        tiles_down_(divide_up(job.rows, tile_rows)),
        tiles_across_(divide_up(job.cols, tile_cols)),
        layers_(divide_up(job.inner, layer_depth)),
        packed_a_(cpu.scratch<float>(tiles_down_ * tile_rows * job.inner)),
        packed_b_(cpu.scratch<Row>(tiles_across_ * job.inner)) {}

  void run() const {
    // Large blocks reuse most, but each thread needs several, so that all finish at about the same time.
    std::size_t height = most_block_rows;
    while (height > 1 && divide_up(tiles_down_, height) * divide_up(tiles_across_, most_block_cols) < 6UL * threads_)
      height /= 2;
#pragma omp parallel num_threads(threads_)
    {
#pragma omp for collapse(2) nowait
      for (std::size_t index = 0; index < layers_; ++index) {
        for (std::size_t strip = 0; strip < tiles_down_; ++strip) pack_strip_of_a(layer(index), strip);
      }
#pragma omp for
      for (std::size_t k = 0; k < job_.inner; ++k) pack_row_of_b(k);
#pragma omp for collapse(2) schedule(dynamic)
      for (std::size_t top = 0; top < tiles_down_; top += height) {
        for (std::size_t left = 0; left < tiles_across_; left += most_block_cols)
          multiply_block(top, std::min(top + height, tiles_down_), left,
                         std::min(left + most_block_cols, tiles_across_));
      }
    }
  }

 private:
  struct Row {
    Floats vectors[tile_vectors];
  };

  Layer layer(std::size_t index) const {
    return {index * layer_depth, std::min(layer_depth, job_.inner - index * layer_depth)};
  }
  float* strip_of_a(const Layer& of, std::size_t strip) const {
    return packed_a_ + (of.first * tiles_down_ + strip * of.depth) * tile_rows;
  }
  Row* strip_of_b(const Layer& of, std::size_t strip) const {
    return packed_b_ + of.first * tiles_across_ + strip * of.depth;
  }

  void pack_strip_of_a(const Layer& of, std::size_t strip) const {
    float* to = strip_of_a(of, strip);
    const std::size_t top = strip * tile_rows;
    for (std::size_t k = of.first; k < of.first + of.depth; ++k) {
      for (std::size_t i = 0; i < tile_rows; ++i) *to++ = top + i < job_.rows ? job_.a[(top + i) * job_.inner + k] : 0;
    }
  }

  void pack_row_of_b(std::size_t k) const {
    const Layer of = layer(k / layer_depth);
    for (std::size_t strip = 0; strip < tiles_across_; ++strip) {
      const std::size_t left = strip * tile_cols;
      Row& to = strip_of_b(of, strip)[k - of.first];
      if (left + tile_cols <= job_.cols) {
        std::memcpy(&to, &job_.b[k * job_.cols + left], sizeof(Row));
      } else {
        to = {};
        std::memcpy(&to, &job_.b[k * job_.cols + left], (job_.cols - left) * sizeof(float));
      }
    }
  }

  // The edges are counted in tiles.
  void multiply_block(std::size_t top, std::size_t bottom, std::size_t left, std::size_t right) const {
    for (std::size_t index = 0; index < layers_; ++index) {
      for (std::size_t down = top; down < bottom; ++down) {
        for (std::size_t across = left; across < right; ++across) add_to_tile(layer(index), down, across);
      }
    }
  }

  void add_to_tile(const Layer& of, std::size_t down, std::size_t across) const {
    const std::size_t height = std::min(tile_rows, job_.rows - down * tile_rows);
    const std::size_t width = std::min(tile_cols, job_.cols - across * tile_cols);
    float* c = &job_.c[down * tile_rows * job_.cols + across * tile_cols];
    // The cells are on their way to the cache while the sums are worked out.
    for (std::size_t i = 0; i < height; ++i) {
      for (std::size_t j = 0; j < width; j += 16) __builtin_prefetch(&c[i * job_.cols + j]);
    }
    float sums[tile_rows][tile_cols];
    multiply_strips(strip_of_a(of, down), strip_of_b(of, across), of.depth, sums);
    for (std::size_t i = 0; i < height; ++i, c += job_.cols) {
      for (std::size_t j = 0; j < width; ++j) c[j] = of.first == 0 ? sums[i][j] : c[j] + sums[i][j];
    }
  }

  static void multiply_strips(const float* a, const Row* b, std::size_t depth, float (&cells)[tile_rows][tile_cols]) {
    Floats sums[tile_rows][tile_vectors] = {};
#pragma GCC unroll 4
    for (std::size_t k = 0; k < depth; ++k) {
      for (std::size_t i = 0; i < tile_rows; ++i) {
        for (std::size_t j = 0; j < tile_vectors; ++j) sums[i][j] += a[k * tile_rows + i] * b[k].vectors[j];
      }
    }
    std::memcpy(cells, sums, sizeof(sums));
  }

  Job job_;
  unsigned threads_;
  std::size_t tiles_down_;
  std::size_t tiles_across_;
  std::size_t layers_;
  float* packed_a_;
  Row* packed_b_;
};

}  // namespace

Plan packed(const Job& job, Workspace& cpu) {
  return {[product = Product(job, cpu)] { product.run(); }};
}

}  // namespace matmul::cpu
