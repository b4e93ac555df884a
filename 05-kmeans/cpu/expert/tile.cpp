#include "cpu/expert/tile.hpp"

#include <algorithm>
#include <cfloat>
#include <cstring>
#include <utility>

#include "expert/known_dims.hpp"
#include "expert/scores.hpp"

namespace kmeans::cpu {
namespace {

// The centroids that a tile meets at a time. Their sums must fit in the registers: 32 on these CPUs, and 16 on others.
#if defined(__AVX512F__) || defined(__aarch64__)
constexpr std::size_t most_together = 8;
#else
constexpr std::size_t most_together = 4;
#endif

constexpr std::size_t line_floats = 16;  // in a line of the cache

// Takes lanes from `a` and `b` in turn, from lane `first` on. It is one instruction.
template <std::size_t first, std::size_t... lane>
Floats interleave(Floats a, Floats b, std::index_sequence<lane...> /*all*/) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, (first + lane / 2 + lane % 2 * lanes)...);
#else
  return __builtin_shuffle(a, b, Bits{(first + lane / 2 + lane % 2 * lanes)...});
#endif
}

// Transposes a square of vectors, and passes its first `kept` to `take`. Each round interleaves the two halves of the
// square, like a perfect shuffle of cards. The compiler drops the shuffles that no kept vector needs.
template <std::size_t kept, class Give, class Take>
void transpose(const Give& give, const Take& take) {
  constexpr int rounds = std::countr_zero(lanes);
  Floats square[lanes];
#pragma GCC unroll 16
  for (std::size_t i = 0; i < lanes; ++i) square[i] = give(i);
#pragma GCC unroll 4
  for (int round = 0; round < rounds; ++round) {
    Floats next[lanes];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < lanes / 2; ++i) {
      next[2 * i] = interleave<0>(square[i], square[i + lanes / 2], std::make_index_sequence<lanes>());
      next[2 * i + 1] = interleave<lanes / 2>(square[i], square[i + lanes / 2], std::make_index_sequence<lanes>());
    }
#pragma GCC unroll 16
    for (std::size_t i = 0; i < lanes; ++i) square[i] = next[i];
  }
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kept; ++i) take(i, square[i]);
}

// TopTwo without the second.
struct TopOne {
  void offer(Floats score, Bits index) {
    winner = score < best ? index : winner;
    best = score < best ? score : best;
  }

  Floats best = Floats{} + infinity;
  Bits winner{};
};

}  // namespace

// The median of a few points, which an outlier cannot drag away from the rest.
void Centroids::choose_centre(const float* points) {
  constexpr std::size_t few = 9;
  centre.resize(in_whole_vectors(shape.dims));
  for (std::size_t d = 0; d < shape.dims; ++d) {
    float values[few];
    for (std::size_t i = 0; i < few; ++i) values[i] = points[shape.n * i / few * shape.dims + d];
    std::ranges::sort(values);
    centre[d] = values[few / 2];
  }
}

void Centroids::prepare_scores(Team team) {
  centred.resize(shape.centroid_values());
  half_norms.resize(shape.k);
  slacks.resize(shape.k);
  const std::size_t length = gpulab::divide_up(1 << 14, shape.dims);
  team.for_stretches(shape.k, length, [&](std::size_t first, std::size_t end, unsigned) {
    for (std::size_t cluster = first; cluster < end; ++cluster) {
      const float* from = exact + cluster * shape.dims;
      float* to = &centred[cluster * shape.dims];
      float norm = 0;
#pragma omp simd reduction(+ : norm)
      for (std::size_t d = 0; d < shape.dims; ++d) {
        to[d] = from[d] - centre[d];
        norm += to[d] * to[d];
      }
      slacks[cluster] = ErrorBound(shape.dims).centroid_slack(norm);
      half_norms[cluster] = norm / 2 - slacks[cluster];
    }
  });
}

Tile::Tile(const float* points, const Centroids& centroids)
    : points_(points),
      centroids_(centroids),
      shape_(centroids.shape),
      rows_(in_whole_vectors(shape_.dims)),
      last_points_(2 * rows_.size()) {}

// Reads whole vectors from each point, and so may read past its end.
void Tile::gather_vector(std::size_t v) {
  const float* const* points = &addresses_[v * lanes];
  Floats norms{};
  Row* rows = rows_.data();
  for (std::size_t first = 0; first < shape_.dims; first += lanes) {
    const auto left = static_cast<int>(shape_.dims - first);
    const Floats centre = measure_ == Measure::scores ? load(&centroids_.centre[first]) : Floats{};
    const auto give = [&](std::size_t p) { return lane_numbers() < left ? load(points[p] + first) - centre : 0; };
    const auto take = [&](std::size_t d, Floats row) {
      rows[first + d].vectors[v] = row;
      norms += row * row;
    };
    left > int{lanes / 2} ? transpose<lanes>(give, take) : transpose<lanes / 2>(give, take);
  }
  norms_.vectors[v] = norms;
}

void Tile::gather_addresses(std::size_t count, Measure measure) {
  count_ = count;
  measure_ = measure;
  std::fill(addresses_ + count, std::end(addresses_), addresses_[count - 1]);
  // The last points of the array are read from a copy that has room after it.
  const float* end = points_ + std::size_t{shape_.n} * shape_.dims;
  const auto is_at_end = [&](const float* point) { return static_cast<std::size_t>(end - point) < rows_.size(); };
  if (is_at_end(addresses_[count - 1])) {
    const float* first = *std::ranges::find_if(addresses_, is_at_end);
    std::copy(first, end, last_points_.data());
    for (const float*& point : addresses_) point = point < first ? point : last_points_.data() + (point - first);
  }
  for (std::size_t v = 0; v * lanes < count; ++v) gather_vector(v);
}

void Tile::gather(Indexes points, Measure measure, Indexes after) {
  const std::size_t dims = shape_.dims;
  const std::size_t count = std::min(points.size(), tile_points);
  for (std::size_t p = 0; p < count; ++p) addresses_[p] = points_ + points[p] * dims;
  gather_addresses(count, measure);

  const Indexes next = points.size() > count ? points.subspan(count) : after;
  fetched_ = !next.empty() && dims >= line_floats ? 0 : tile_points;
  for (std::size_t p = fetched_; p < tile_points; ++p)
    upcoming_[p] = points_ + next[std::min(p, next.size() - 1)] * dims;
}

// With the size of a point known, and the points next to each other, the compiler needs only a few shuffles.
template <unsigned dims>
void Tile::take_whole_run(const float* points) {
  alignas(Floats) float rows[dims][tile_points];
#pragma omp simd simdlen(lanes)
  for (std::size_t p = 0; p < tile_points; ++p) {
#pragma GCC unroll 4
    for (std::size_t d = 0; d < dims; ++d) rows[d][p] = points[p * dims + d];
  }
  std::memcpy(rows_.data(), rows, sizeof(rows));
}

void Tile::take(std::size_t first, std::size_t end, Measure measure) {
  const std::size_t dims = shape_.dims;
  const std::size_t count = std::min(end - first, tile_points);
  const float* points = points_ + first * dims;
  if (measure == Measure::distances && dims <= most_known_dims && first + tile_points <= shape_.n) {
    count_ = count;
    measure_ = measure;
    return for_dims(shape_.dims, [&]<unsigned known_dims>() { take_whole_run<std::max(known_dims, 1U)>(points); });
  }
  for (std::size_t p = 0; p < count; ++p) addresses_[p] = points + p * dims;
  gather_addresses(count, measure);

  fetched_ = first + 2 * tile_points <= shape_.n && dims >= line_floats ? 0 : tile_points;
  for (std::size_t p = fetched_; p < tile_points; ++p) upcoming_[p] = points + (tile_points + p) * dims;
}

// Offers the centroids to the rankings, `together` at a time while that many are left, and then half as many.
template <Measure measure, std::size_t vectors, std::size_t together, class Ranking>
void Tile::rank(Indexes clusters, Ranking* rankings) {
  constexpr bool by_score = measure == Measure::scores;
  const std::size_t dims = shape_.dims;
  const Row* rows = rows_.data();
  for (; clusters.size() >= together; clusters = clusters.subspan(together)) {
    Floats sums[together][vectors];
    const float* centroid[together];
#pragma GCC unroll 8
    for (std::size_t c = 0; c < together; ++c) {
      centroid[c] = (by_score ? centroids_.centred.data() : centroids_.exact) + clusters[c] * dims;
      for (Floats& sum : sums[c]) sum = (by_score ? centroids_.half_norms[clusters[c]] : 0) - Floats{};
    }
    const auto add_coordinate = [&](std::size_t d) {
#pragma GCC unroll 8
      for (std::size_t c = 0; c < together; ++c) {
        for (std::size_t v = 0; v < vectors; ++v) {
          const Floats gap = rows[d].vectors[v] - centroid[c][d];
          sums[c][v] += by_score ? -rows[d].vectors[v] * centroid[c][d] : gap * gap;
        }
      }
    };
    std::size_t d = 0;
    // Memory is idle while we multiply, so it is asked for a line of the next tile with each coordinate.
    if (fetched_ < tile_points) {
      for (; d < dims; ++d) {
        __builtin_prefetch(upcoming_[fetched_ + d % lanes] + d, 0, 2);  // not into the first cache
        add_coordinate(d);
      }
      fetched_ += lanes;
    }
    for (; d < dims; ++d) add_coordinate(d);
#pragma GCC unroll 8  // or the sums would need an address, and leave their registers
    for (std::size_t c = 0; c < together; ++c) {
      for (std::size_t v = 0; v < vectors; ++v) rankings[v].offer(sums[c][v], Bits{} + static_cast<int>(clusters[c]));
    }
  }
  if constexpr (together > 1) rank<measure, vectors, together / 2>(clusters, rankings);
}

template <Measure measure, std::size_t vectors>
[[gnu::flatten]] void Tile::search_with(Indexes clusters, Found& found) {
  TopTwo<Floats, Bits> top_twos[vectors];
  rank<measure, vectors, most_together>(clusters, top_twos);

  const ErrorBound bound(shape_.dims);
  const float tiny = static_cast<float>(shape_.dims) * FLT_MIN;  // for squares that underflow
#pragma GCC unroll 3
  for (std::size_t v = 0; v < vectors; ++v) {
    const auto [best, second, winner] = top_twos[v];
    store(&found.clusters[v * lanes], winner);
    if constexpr (measure == Measure::distances) {
      const float share = 1.05F * bound.summing;  // the twentieth is for errors of errors
      store(&found.least[v * lanes], best * (1 - share) - tiny);
      store(&found.most[v * lanes], best * (1 + share) + tiny);
      store(&found.others_least[v * lanes], second * (1 - share) - tiny);
    } else {
      // A squared distance is the point's norm and twice its score. Each of the two is off by up to two point slacks.
      const Floats norms = norms_.vectors[v];
      const Floats error = 4 * (norms * bound.point_slack(1) + bound.point_slack(0)) + tiny;
      float slacks[lanes];
      for (std::size_t p = 0; p < lanes; ++p) slacks[p] = centroids_.slacks[found.clusters[v * lanes + p]];
      store(&found.least[v * lanes], norms - error + 2 * best);
      store(&found.most[v * lanes], norms + error + 2 * best + 4 * load(slacks));
      store(&found.others_least[v * lanes], norms - error + 2 * second);
    }
  }
}

void Tile::search(Indexes clusters, Found& found) {
  const auto with_vectors = [&]<std::size_t vectors>() {
    measure_ == Measure::scores ? search_with<Measure::scores, vectors>(clusters, found)
                                : search_with<Measure::distances, vectors>(clusters, found);
  };
  static_assert(tile_vectors == 3);
  if (count_ <= lanes) return with_vectors.operator()<1>();
  count_ <= std::size_t{2} * lanes ? with_vectors.operator()<2>() : with_vectors.operator()<3>();
}

[[gnu::flatten]] void Tile::label(std::size_t first, std::size_t end, Indexes clusters, std::uint32_t* labels) {
  for (; first < end; first += tile_points, labels += tile_points) {
    take(first, end, Measure::distances);
    TopOne top_ones[tile_vectors];
    rank<Measure::distances, tile_vectors, most_together>(clusters, top_ones);
    for (std::size_t v = 0; v < tile_vectors; ++v) store(labels + v * lanes, top_ones[v].winner);
  }
}

}  // namespace kmeans::cpu
