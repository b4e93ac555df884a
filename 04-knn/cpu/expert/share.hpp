// One thread's part of a scan: a block of queries, and a slice of their chunk's points.
#pragma once

#include <cmath>

#include "panels.hpp"

namespace knn::cpu {

inline constexpr std::size_t most_block_queries = 384;

inline std::size_t chunk_panels(const Search& search) { return gpulab::divide_up(search.chunk_points(), panel_points); }

struct Share {
  std::size_t chunk;
  std::size_t first_panel;  // counted from the start of the chunk
  std::size_t end_panel;
  std::size_t first_query;
  std::span<Collector* const> collectors;  // one for each query of the block
};

// Where the points of a panel are. A panel past the end of its chunk has none.
struct PanelPlace {
  PanelPlace(const Search& search, std::size_t chunk, std::size_t panel) {
    const std::size_t before = std::min<std::size_t>(panel * panel_points, search.chunk_points());
    first_point = static_cast<std::uint32_t>(chunk * search.chunk_points() + before);
    count = std::min<std::size_t>(search.chunk_points() - before, panel_points);
  }

  std::uint32_t first_point;
  std::size_t count;
};

// The plain method: these queries meet every point of one panel. `rows` is the thread's own room for a panel.
template <Norm norm>
void meet_plainly(const Task& task, std::span<Collector* const> collectors, std::size_t chunk, std::size_t panel,
                  PanelRow* rows) {
  const std::size_t dims = task.search.dims;
  const PanelPlace place(task.search, chunk, panel);
  const PanelPlace next(task.search, chunk, panel + 1);
  Prefetcher ahead(task.point(next.first_point), next.count * dims);
  fill_panel(task.point(place.first_point), place.count, dims, dims, rows, ahead);
  meet_panel<norm>(collectors, rows, place.first_point, dims, ahead);
}

// Every `stride`-th point of a slice.
struct SliceSample {
  // The same candidates, as places in the sample.
  Candidates among(const Candidates& all) const {
    const auto place = [&](std::uint32_t point) {
      return static_cast<std::uint32_t>(gpulab::divide_up(point - std::min(point, first_point), stride));
    };
    const std::uint32_t first_excluded = place(all.first_excluded);
    return {0, count, first_excluded, place(all.first_excluded + all.excluded) - first_excluded};
  }

  std::uint32_t first_point;
  std::uint32_t count;
  std::uint32_t stride;
};

// In random order few points ever enter a list. But if they come ever nearer, as along a track, then they all do. So
// the queries first meet a sample of a long slice. Its k-th nearest gives each a threshold that few points can beat.
inline void start_collectors(const Task& task, const Share& share, Keys* lists, PanelRow* rows) {
  const Search& search = task.search;
  const auto start = [&](std::size_t q, const Candidates& candidates, float threshold) {
    *share.collectors[q] = Collector(task.query(share.first_query + q), candidates, threshold, search.k,
                                     lists + q * KeyList::vectors_for(search.k));
  };
  const auto candidates_of = [&](std::size_t q) { return search.candidates(share.first_query + q); };

  const std::uint32_t first_point = PanelPlace(search, share.chunk, share.first_panel).first_point;
  const std::uint32_t points = PanelPlace(search, share.chunk, share.end_panel).first_point - first_point;
  const std::size_t samples =
      gpulab::divide_up(std::max<std::size_t>(points / 256, std::size_t{2} * search.k), 64) * 64;
  if (search.counts_only() || points < 32 * samples) {
    for (std::size_t q = 0; q < share.collectors.size(); ++q) {
      start(q, candidates_of(q),
            search.counts_only() ? score_of(search.norm, task.radii[share.first_query + q]) : infinity);
    }
    return;
  }

  const SliceSample sample{first_point, static_cast<std::uint32_t>(samples),
                           static_cast<std::uint32_t>(points / samples)};
  for (std::size_t q = 0; q < share.collectors.size(); ++q) start(q, sample.among(candidates_of(q)), infinity);
  const auto meet = search.norm == Norm::euclidean ? &meet_panel<Norm::euclidean> : &meet_panel<Norm::max>;
  for (std::uint32_t first = 0; first < sample.count; first += panel_points) {
    Prefetcher none;
    fill_panel(task.point(first_point + first * sample.stride), panel_points, std::size_t{sample.stride} * search.dims,
               search.dims, rows, none);
    meet(share.collectors, rows, first, search.dims, none);
  }
  for (std::size_t q = 0; q < share.collectors.size(); ++q) {
    start(q, candidates_of(q), std::nextafter(share.collectors[q]->threshold(), infinity));
  }
}

}  // namespace knn::cpu
