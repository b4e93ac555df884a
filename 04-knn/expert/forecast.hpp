// How long each method that meets every pair would take, from the shape of the search alone, so that `auto` can choose.
//
// A method first scores the pairs, and then selects among them. Each of those takes as long as its work needs on a full
// GPU, or as long as the chain of steps that one thread must make one after another, whichever is more.
#pragma once

#include <cmath>

#include "expert/collectors.hpp"
#include "expert/exact_tiles.hpp"
#include "expert/filter.hpp"
#include "expert/warp_select.hpp"

namespace knn {

// What a method has to do. The same fields also hold its prices: the nanoseconds that one of each takes on an H100,
// fitted to timings of many shapes. On another GPU, only how two forecasts compare means anything.
struct Effort {
  double start = 1;

  double pairs = 0;  // with the spare ones that fill its tiles
  double pair_coordinates = 0;
  double given_coordinates = 0;
  double scoring_chain = 0;

  double queries = 0;
  double estimates = 0;
  double scattered_accesses = 0;
  double list_steps = 0;
  double loading_chain = 0;
  double list_chain = 0;
};
using Prices = Effort;

inline double forecast_ms(const Effort& needs, const Prices& ns) {
  const double scoring = needs.pairs * ns.pairs + needs.pair_coordinates * ns.pair_coordinates +
                         needs.given_coordinates * ns.given_coordinates;
  const double selecting = needs.queries * ns.queries + needs.estimates * ns.estimates +
                           needs.scattered_accesses * ns.scattered_accesses + needs.list_steps * ns.list_steps;
  const double selecting_chain = needs.loading_chain * ns.loading_chain + needs.list_chain * ns.list_chain;
  return 1e-6 * (needs.start * ns.start + std::hypot(scoring, needs.scoring_chain * ns.scoring_chain) +
                 std::hypot(selecting, selecting_chain));
}

namespace effort {

inline constexpr Machine h100{std::size_t{132} * 2048, 1024, 4096};

inline double round_up(double count, double unit) { return std::ceil(count / unit) * unit; }

// How many of `met` points in random order enter a list of k.
inline double entering(double k, double met) { return k >= met ? met : k * (1 + std::log(met / std::max(k, 1.0))); }

// For one thread to read a row by itself.
inline double row_loads(const Search& search) {
  const double dims = search.dims;
  return search.dims % 4 == 0 ? dims / 4 : std::min(dims, dims / 4 + 8);
}

inline double sorting_steps(double keys) { return keys < 2 ? 0 : keys * std::log2(keys) * (std::log2(keys) + 1); }

inline Effort scoring(const Search& search, double query_slots, double point_slots, double width) {
  const double pairs = search.chunks * query_slots * point_slots;
  return {.pairs = pairs,
          .pair_coordinates = pairs * width,
          .given_coordinates = static_cast<double>(search.n + search.query_count()) * search.dims,
          .queries = static_cast<double>(search.query_count())};
}

// A thread keeps each query's list, and a block of them meets the points a tile at a time. Whenever one lane inserts,
// its whole warp waits.
inline Effort with_thread_lists(const Search& search, double block_queries, double tile_points, double width,
                                unsigned registers) {
  const double query_slots = round_up(search.chunk_queries(), block_queries);
  const double point_slots = round_up(search.chunk_points(), tile_points);
  const double insertion = registers > 0 ? registers : 8 * std::log2(search.k);
  Effort needs = scoring(search, query_slots, point_slots, width);
  needs.scoring_chain = point_slots * (width + 2);
  needs.list_chain = entering(32.0 * search.k, search.chunk_points()) * insertion;
  needs.list_steps = needs.list_chain * search.query_count();
  // Each thread writes its answer by itself, and a heap lies there all along.
  const double heap_moves = registers > 0 ? 0 : entering(search.k, search.chunk_points()) * std::log2(search.k);
  needs.scattered_accesses = needs.queries * (search.k + heap_moves);
  return needs;
}

inline Effort of_warp_select(const Search& search) {
  const auto parts = static_cast<double>(warp_select_parts(search, h100));
  const double part_points = round_up(search.chunk_points() / parts, 32);
  const auto merging = [&](double met) {
    return search.counts_only() ? 0 : std::ceil(entering(search.k + 32.0, met) / 32) * (4 + std::ceil(search.k / 32.0));
  };
  Effort needs = scoring(search, search.chunk_queries(), parts * part_points, row_loads(search));
  needs.scoring_chain = part_points * (std::ceil(row_loads(search) / 4) + 2);
  needs.scattered_accesses =
      needs.pair_coordinates * std::min(1.0, search.chunk_points() * (search.dims / 65536.0));  // L1 misses
  needs.queries *= parts;
  needs.list_steps = needs.queries * merging(part_points);
  needs.list_chain = merging(part_points) + (parts > 1 ? merging(parts * search.k) : 0);
  needs.loading_chain = parts > 1 && !search.counts_only() ? 8 + parts * search.k / 32 : 0;
  return needs;
}

// The points that the rerank scores again, if this many runs pass.
inline double rescored_points(const Groups& groups, double passing) {
  const double whole = groups.runs > 1 ? passing * passing / (2.0 * groups.count) : 0;
  return std::min(passing * groups.run_size + whole * groups.size(), 1.0 * groups.count * groups.size());
}

// A search by radius is taken to find a few neighbours.
inline double usually_passing(const Search& search) { return search.counts_only() ? 8 : 1.2 * search.k; }

inline Effort with_groups(const Search& search, const Layout& layout, double width, bool reranks) {
  Effort needs = scoring(search, layout.query_slots(), layout.point_slots(), width);
  needs.scoring_chain = layout.least_stretch() * (width + 8);
  if (!reranks) {
    needs.queries = 0;
    return needs;
  }
  const RerankShape shape(search, layout.groups, h100);
  const double threads = shape.threads;
  const double rescored = rescored_points(layout.groups, usually_passing(search));
  const double sorting = search.counts_only() ? 0 : sorting_steps(shape.buckets) + sorting_steps(1.2 * search.k);
  needs.estimates = needs.queries * layout.groups.count;
  needs.scattered_accesses = needs.queries * round_up(rescored, 32) * (row_loads(search) + 2);
  needs.list_steps = needs.queries * sorting;
  needs.loading_chain =
      32 + 2 * layout.groups.count / threads + std::ceil(rescored / threads) * (row_loads(search) + 8);
  needs.list_chain = sorting / threads;
  needs.queries *= threads / 32;
  return needs;
}

inline Effort of_exact_tiles(const Search& search) {
  const Layout layout = exact::layout_for(search, h100);
  Effort needs = with_groups(search, layout, round_up(search.dims, 4), !search.counts_only());
  needs.scoring_chain *= exact::own_queries(search) + 4;
  if (search.counts_only()) {
    needs.pairs *= 3;
    needs.estimates = static_cast<double>(search.query_count()) * layout.groups.count;
  }
  return needs;
}

inline double held_width(const Search& search) { return std::max(4U, std::bit_ceil(search.dims)); }
inline Effort of_shared_tiles(const Search& search) {
  return with_thread_lists(search, 128, 1, held_width(search), 16);
}
inline Effort of_plain_product(const Search& search) {
  return with_thread_lists(search, 64, 64, round_up(search.dims, 8), 16);
}
inline Effort of_several_queries(const Search& search) {
  return with_thread_lists(search, 256, 256, held_width(search), register_capacity(search.k));
}
inline Effort of_any_shape(const Search& search) {
  return with_thread_lists(search, 1, 1, search.dims, register_capacity(search.k));
}
inline Effort of_tiled_product(const Search& search) {
  return with_groups(search, tiled::layout_for(search), tiled::width_for(search), true);
}

}  // namespace effort
}  // namespace knn
