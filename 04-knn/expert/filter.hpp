// The plan of tiled-product and tensor-cores: rule out most points with a fast product, and rank the rest exactly.
//
// They make a quantised copy of the points and the queries: centred, and perhaps in half precision. Part 1 of
// groups.hpp then estimates every squared distance as |q|^2 + |p|^2 - 2 q.p, which is a matrix product. The rerank
// allows for the error of those estimates.
//
// A query is hard if that leaves too many points to score again, as it does in tight clusters far from each other.
// The rerank only lists the hard queries, and exact-tiles answers them afterwards.
#pragma once

#include "expert/rerank.hpp"
#include "harness/errors.hpp"

namespace knn {

// What the numbers of a quantised copy lose.
struct Precision {
  float rounding;   // the most that a coordinate changes, as a share of it
  float underflow;  // a length that covers all that is lost below the smallest normal number
};

// Centring and scaling round once each.
inline constexpr Precision float_precision{0x1p-22F, 0x1p-52F};
inline constexpr Precision half_precision{0x1p-11F + 0x1p-21F, 0x1p-7F};

// The highest estimate that a point at this distance can get. Lengths are in the scale of the quantised copy.
//
// Rounding moves a point p by at most rounding * |p|. The sums of the product are then off by at most
// summing * (|q| + |p|)^2. And |p| is at most |q| + distance, so neither depends on any other point.
constexpr float highest_estimate(float distance, float query_norm, std::uint32_t dims, Precision precision) {
  // Twice what a sum that truncates loses a term, as those of tensor cores may. The rest covers the sums of the norms,
  // that of the distance itself, and the lines below.
  const float summing = static_cast<float>(dims + 16) * 0x1p-22F;
  const float moved = 2 * precision.rounding * std::sqrt(query_norm) + precision.underflow;
  const float quantised = (distance + moved) / (1 - precision.rounding);
  const float both_lengths = 2 * std::sqrt(query_norm) + quantised;
  return quantised * quantised + summing * both_lengths * both_lengths;
}

// The limit for a query's scores, from an estimate that k points reach. An estimate can be too low by about as much as
// it can be too high, and in many dimensions the errors mostly cancel. No answer rests on that, as a product's query is
// hard unless k points prove to be within the limit.
constexpr float score_limit(float kth_estimate, float query_norm, std::uint32_t dims, Precision precision) {
  const float cancelling = std::clamp(static_cast<float>(dims) / 16, 1.0F, 16.0F);
  return highest_estimate(std::sqrt(kth_estimate), query_norm / cancelling, dims, precision);
}

inline constexpr std::uint32_t most_product_dims = 1 << 20;

inline void require_error_bound_holds(const Search& search) {
  if (search.dims > most_product_dims) throw gpulab::Skip("its error bound holds up to 2^20 dimensions");
}

// The most points that the rerank scores for a query that is not hard. It shares no load between queries, so a point
// costs it over twenty times what it costs exact-tiles.
constexpr std::uint32_t most_rescored(const Search& search, const Groups& groups) {
  return search.chunk_points() / 32 + 2 * groups.size();
}

// The centre and the scale come from this many points of each chunk. Any will give the right answer, and good ones only
// give it sooner.
inline constexpr std::uint32_t frame_samples = 16;

// The layout of tiled-product, in which a block of 16 x 16 threads takes 128 queries and 128 points at a time.
namespace tiled {

inline constexpr std::uint32_t tile = 128;
inline constexpr std::uint32_t slab = 8;  // coordinates
inline constexpr std::uint32_t own = 8;   // a thread's queries, and its points
inline constexpr std::uint32_t side = tile / own;
inline constexpr std::uint32_t threads = side * side;

inline std::uint32_t width_for(const Search& search) {
  return static_cast<std::uint32_t>(gpulab::divide_up(search.dims, slab) * slab);
}

inline Layout layout_for(const Search& search) {
  const std::uint32_t size = nearest_power_of_two(balanced_run(search), own, 1024);
  return {search, {tile, tile, side, own / 2, size, size}};
}

// It takes over half of the time of exact-tiles, so it first tries a few queries, to see whether they are hard.
inline std::uint32_t first_round_blocks(const Layout& layout, const Machine& machine) {
  const std::size_t to_fill = gpulab::divide_up(machine.resident_threads / threads, layout.spans());
  return static_cast<std::uint32_t>(std::max<std::size_t>(layout.all_blocks / 16, to_fill));
}

}  // namespace tiled

// How many queries have been found hard so far.
struct HardCount {
  std::uint32_t all;
  std::uint32_t most_in_a_chunk;
};

// Calls filter(round, is_given_up) for each round, and returns the last count_hard(). That waits for the device, so it
// is asked less and less often. Once most queries have proved hard, the rest are taken to be so with no product.
template <class Filter, class CountHard>
HardCount filter_in_rounds(const Search& search, const Layout& layout, std::uint32_t first_round_blocks,
                           std::uint32_t round_blocks, const Filter& filter, const CountHard& count_hard) {
  Round round{layout.tiling.block_queries, layout.chunk_blocks, 0,
              std::min({first_round_blocks, round_blocks, layout.all_blocks})};
  bool is_given_up = false;
  for (std::uint32_t number = 1;; ++number) {
    filter(round, is_given_up);
    round.first_block += round.blocks;
    round.blocks = std::min(round_blocks, layout.all_blocks - round.first_block);
    if (round.blocks == 0) return count_hard();
    const std::uint32_t done = round.chunk_of(0) * search.chunk_queries() + round.first_in_chunk(0);
    if (!is_given_up && std::has_single_bit(number)) is_given_up = count_hard().all > done / 4 * 3;
  }
}

}  // namespace knn
