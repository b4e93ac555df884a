// Forecasts of what each method costs, in cycles. The numbers were fitted on a Xeon with AVX-512. Other CPUs differ,
// but a forecast only has to tell which method is quicker, and where two are close it matters little which is taken.
#pragma once

#include <cmath>

#include "kd_build.hpp"
#include "scan.hpp"
#include "words.hpp"

namespace knn::cpu {

class Costs {
 public:
  Costs(const Search& search, unsigned threads) : search_(search), threads_(threads) {}

  // These three are the work of one thread, which `product` weighs as it goes.
  double plain_panel(std::size_t queries) const { return filling() + plain_meeting() * static_cast<double>(queries); }
  double product_panel(std::size_t queries) const { return product_meeting() * static_cast<double>(queries); }
  double rerank_pair() const { return 30 + 6 * dims_ / lanes; }

  // The rest are times on the clock, with the work shared out.
  double serial() const { return queries_ * points_ * (3 + dims_) + 30 * insertions(1); }

  double blocked() const {
    const double arithmetic = panels_ * (filling() + plain_meeting() * chunk_queries_);
    return on_clock(std::hypot(arithmetic, panels_ * reading()) + insertions(slices_) * insertion);
  }

  // `passing` is the share of all pairs that the bound fails to rule out.
  double product(double passing) const {
    const double quantising = std::hypot(filling() + 200 + 6 * panel_vectors * dims_, 1.25 * reading());
    const double meeting = std::min(product_meeting() + passing * panel_points * rerank_pair(), 1.05 * plain_meeting());
    // A list's first newcomers are from panels that are met plainly. Each later one stands for a few reranked pairs.
    const double late_insertions =
        queries_ * slices_ * search_.k * std::max(std::log(points_ / slices_ / (32 * (search_.k + 1.0))), 0.0);
    const double listing = insertions(slices_) * insertion + late_insertions * (50 + 1.6 * dims_);
    const double searching = panels_ * chunk_queries_ * meeting + listing + queries_ * slices_ * (60 + dims_);
    return fitting_grid() + on_clock(panels_ * quantising) + on_clock(searching);
  }
  double fitting_grid() const { return 8000 * std::ceil(dims_ / lanes); }

  // For a tree of this many points of each chunk. The first splits of a small one are left to one thread.
  double tree_build(std::size_t chunk_rows) const {
    const double work = tree_build_cycles(search_.chunks, chunk_rows, search_.dims);
    const double first_splits = 16 * static_cast<double>(std::min<std::size_t>(chunk_rows, 32768));
    return std::min(work, work / threads_ + first_splits + 6 * waking_cycles);
  }

  // For queries that each visit this many leaves and nodes.
  double tree_search(double visits) const {
    // A point that is its own query needs much what the one before it did. A separate query may need any leaf.
    constexpr double cached_floats = 400'000;
    const bool is_separate = search_.separate_queries > 0;
    const bool is_cached = (is_separate ? points_ : visits * leaf_points) * dims_ < cached_floats;
    const double visit = (search_.counts_only() ? 12 : 30) + (is_cached || !is_separate ? 0 : 80) +
                         (is_cached ? 2 : 6) * leaf_vectors * dims_;
    const double window = search_.counts_only() ? 2.0 * search_.theiler * (2 + dims_) : 0;
    return on_clock(queries_ * (300 + 1.5 * search_.k * insertion + visits * visit + window));
  }

  // The visits in one or two dimensions, and about those where the points fill every dimension evenly.
  double least_visits() const { return 4 + 2.0 * search_.k / leaf_points; }
  double visits_if_filled() const {
    return std::min(0.7 * least_visits() * std::pow(1.7, std::min(dims_, 64.0)), 1 + 1.07 * points_ / leaf_points);
  }

 private:
  static constexpr double insertion = 78;  // into a list, with the wrongly guessed branches on the way there

  double on_clock(double work) const {
    return threads_for(work, threads_) == 1 ? work : work / threads_ + waking_cycles;
  }

  // Of one panel: to bring it from memory, to fill it, and for one query to meet it.
  double reading() const { return 1.2 * panel_points * dims_; }
  double filling() const { return 5 * panel_vectors * (dims_ + lanes); }
  double plain_meeting() const { return panel_vectors * (dims_ + (search_.counts_only() ? 5 : 1.5)); }
  double product_meeting() const { return panel_vectors * (0.55 * std::ceil(dims_ / word_coordinates) + 1.2); }

  // Of n points in random order, about k (1 + ln(n / k)) enter a list. Each slice of the points has lists of its own.
  double insertions(double slices) const {
    return queries_ * slices * search_.k * (1 + std::log(std::max(points_ / slices / (search_.k + 1), 1.0)));
  }

  Search search_;
  unsigned threads_;
  double slices_ = static_cast<double>(Scan::slices_for(search_, threads_));
  double dims_ = search_.dims;
  double points_ = search_.chunk_points();
  double queries_ = search_.query_count();
  double chunk_queries_ = search_.chunk_queries();
  double panels_ = static_cast<double>(search_.chunks * chunk_panels(search_));
};

}  // namespace knn::cpu
