#include "checking/distances.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cpu/lanes.hpp"

namespace kmeans {
namespace {

// Each lane of a vector has a point of its own. A tile of points meets a few centroids at a time, in registers.
using Doubles = double __attribute__((vector_size(sizeof(gpulab::cpu::Floats))));
constexpr std::size_t double_lanes = sizeof(Doubles) / sizeof(double);
constexpr std::size_t tile_vectors = 2;
constexpr std::size_t tile_size = tile_vectors * double_lanes;
constexpr std::size_t centroids_at_once = 4;

// One coordinate of every point of a tile.
struct TileRow {
  Doubles vectors[tile_vectors];
};

struct TwoNearest {
  void offer(Doubles squared, double cluster) {
    const Doubles loser = squared < least ? least : squared;
    next = loser < next ? loser : next;
    nearest = squared < least ? cluster : nearest;
    least = squared < least ? squared : least;
  }

  Doubles least = Doubles{} + std::numeric_limits<double>::infinity();
  Doubles next = least;
  Doubles nearest{};
};

template <std::size_t count>
void meet_centroids(std::span<const TileRow> tile, const double* centroids, std::size_t first, TwoNearest* found) {
  Doubles squared[count][tile_vectors] = {};
  for (std::size_t d = 0; d < tile.size(); ++d) {
    for (std::size_t c = 0; c < count; ++c) {
      for (std::size_t v = 0; v < tile_vectors; ++v) {
        const Doubles gap = tile[d].vectors[v] - centroids[(first + c) * tile.size() + d];
        squared[c][v] += gap * gap;
      }
    }
  }
#pragma GCC unroll 4  // or the sums would need an address, and leave their registers
  for (std::size_t c = 0; c < count; ++c) {
    for (std::size_t v = 0; v < tile_vectors; ++v) found[v].offer(squared[c][v], static_cast<double>(first + c));
  }
}

void find_nearest(std::span<const TileRow> tile, const double* centroids, std::size_t k, Distances::Nearest* nearest) {
  TwoNearest found[tile_vectors];
  std::size_t cluster = 0;
  for (; cluster + centroids_at_once <= k; cluster += centroids_at_once) {
    meet_centroids<centroids_at_once>(tile, centroids, cluster, found);
  }
  for (; cluster < k; ++cluster) meet_centroids<1>(tile, centroids, cluster, found);
#pragma GCC unroll 2
  for (const TwoNearest& two : found) {
    for (std::size_t lane = 0; lane < double_lanes; ++lane) {
      *nearest++ = {static_cast<std::uint32_t>(two.nearest[lane]), std::sqrt(two.least[lane]),
                    std::sqrt(two.next[lane])};
    }
  }
}

}  // namespace

Distances::Distances(Shape shape, const std::vector<float>& centroids)
    : shape_(shape), centroids_(centroids.begin(), centroids.end()) {}

std::vector<double> Distances::squared_distances(const float* point) const {
  std::vector<double> squared(shape_.k);
  for (std::size_t cluster = 0; cluster < shape_.k; ++cluster) {
    const double* centroid = &centroids_[cluster * shape_.dims];
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t d = 0; d < shape_.dims; ++d) sum += (point[d] - centroid[d]) * (point[d] - centroid[d]);
    squared[cluster] = sum;
  }
  return squared;
}

std::vector<std::size_t> Distances::failures(std::span<const float> points, const Test& passes) const {
  const std::size_t dims = shape_.dims;
  std::vector<std::size_t> failed;
#pragma omp parallel if (is_worth_threads(shape_))
  {
    std::vector<TileRow> tile(dims);
    std::vector<std::size_t> my_failed;
#pragma omp for nowait
    for (std::size_t first = 0; first < shape_.n; first += tile_size) {
      const std::size_t count = std::min(tile_size, shape_.n - first);
      for (std::size_t p = 0; p < count; ++p) {
        const float* point = &points[(first + p) * dims];
        for (std::size_t d = 0; d < dims; ++d) tile[d].vectors[p / double_lanes][p % double_lanes] = point[d];
      }
      Nearest nearest[tile_size];
      find_nearest(tile, centroids_.data(), shape_.k, nearest);
      for (std::size_t p = 0; p < count; ++p) {
        if (!passes(first + p, nearest[p])) my_failed.push_back(first + p);
      }
    }
#pragma omp critical
    failed.insert(failed.end(), my_failed.begin(), my_failed.end());
  }
  std::ranges::sort(failed);
  return failed;
}

}  // namespace kmeans
