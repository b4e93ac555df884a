// How the steps in which every query meets every point divide that among the threads.
//
// A share is a block of queries and a slice of their chunk's points. Large blocks read the points less often. With many
// queries a slice is the whole chunk. With few, the threads take different slices, and their findings are merged.
#pragma once

#include <cmath>
#include <numeric>

#include "cpu/workspace.hpp"
#include "share.hpp"
#include "threads.hpp"

namespace knn::cpu {

class Scan {
 public:
  // With more slices, the blocks are larger, and a thread fetches fewer points. But it has more lists to fill.
  static std::size_t slices_for(const Search& search, unsigned threads) {
    const std::size_t shares = chunk_shares(search, threads);
    const auto block_queries = [&](std::size_t slices) {
      return gpulab::divide_up(search.chunk_queries() * slices, shares);
    };
    const auto share_cycles = [&](std::size_t slices) {
      const double points = search.chunk_points() / static_cast<double>(slices);
      const double listing = 100.0 * search.k * (1 + std::log(1 + points / (search.k + 1)));
      const double meeting = points * (search.dims + 2) / 32;
      const double merging = slices > 1 ? waking_cycles + 20.0 * search.k * static_cast<double>(slices) : 0;
      return 0.4 * points * (search.dims + 8) + static_cast<double>(block_queries(slices)) * (listing + meeting) +
             merging;
    };
    std::size_t best = 1;
    for (std::size_t slices = 2; slices <= std::min(shares, chunk_panels(search)); ++slices) {
      const bool fits = shares % slices == 0 && block_queries(slices) <= most_block_queries;
      if (fits && share_cycles(slices) < share_cycles(best)) best = slices;
    }
    return best;
  }

  Scan(const Task& task, gpulab::cpu::Workspace& cpu)
      : task_(task),
        threads_(threads_for(least_cycles(task.search), cpu.threads())),
        slices_(slices_for(task.search, threads_)) {
    const Search& search = task.search;
    blocks_ = chunk_shares(search, threads_) / slices_;
    blocks_ *= gpulab::divide_up(search.chunk_queries(), blocks_ * most_block_queries);
    blocks_ = std::min<std::size_t>(blocks_, search.chunk_queries());
    block_queries_ = gpulab::divide_up(search.chunk_queries(), blocks_);

    const std::size_t collectors = (slices_ > 1 ? all_shares() : threads_) * block_queries_;
    collectors_ = cpu.scratch<Collector>(collectors);
    lists_ = cpu.scratch<Keys>(collectors * KeyList::vectors_for(search.k));
    panels_ = cpu.scratch<PanelRow>(std::size_t{threads_} * search.dims);
  }

  unsigned threads() const { return threads_; }
  std::size_t block_queries() const { return block_queries_; }
  PanelRow* panel_of(unsigned worker) const { return panels_ + std::size_t{worker} * task_.search.dims; }

  // meet(worker, share) must offer the share's collectors the points of its panels.
  template <class Meet>
  void run(const Meet& meet) const {
    share_out(threads_, all_shares(), [&](unsigned worker, std::size_t share) { run_share(worker, share, meet); });
    if (slices_ == 1) return;
    const double keys = static_cast<double>(slices_) * task_.search.query_count() * (task_.search.k + 1);
    share_out(threads_for(20 * keys, threads_), task_.search.chunks * blocks_ * block_queries_,
              [&](unsigned /*worker*/, std::size_t i) { merge_slices(i / block_queries_, i % block_queries_); });
  }

 private:
  // This many shares of each chunk give every thread the same number of them. With many chunks, that hardly matters.
  static std::size_t chunk_shares(const Search& search, unsigned threads) {
    return search.chunks >= 4 * threads ? 1 : threads / std::gcd(threads, search.chunks);
  }
  static double least_cycles(const Search& search) {
    const double panel_cycles = panel_vectors * (search.chunk_queries() + 8.0) * (search.dims + 2.0);
    return static_cast<double>(search.chunks * chunk_panels(search)) * panel_cycles +
           150.0 * search.query_count() * search.k;
  }

  std::size_t all_shares() const { return task_.search.chunks * blocks_ * slices_; }
  std::size_t first_query_of(std::size_t block) const { return block * task_.search.chunk_queries() / blocks_; }

  template <class Meet>
  void run_share(unsigned worker, std::size_t index, const Meet& meet) const {
    const std::size_t block = index / slices_;
    const std::size_t slice = index % slices_;
    const std::size_t first_query = first_query_of(block);
    const std::size_t count = first_query_of(block + 1) - first_query;
    const std::size_t first_place = (slices_ > 1 ? index : worker) * block_queries_;
    std::array<Collector*, most_block_queries> collectors;
    for (std::size_t q = 0; q < count; ++q) collectors[q] = &collectors_[first_place + q];
    const std::size_t panels = chunk_panels(task_.search);
    const Share share{block / blocks_, panels * slice / slices_, panels * (slice + 1) / slices_, first_query,
                      std::span(collectors).first(count)};
    start_collectors(task_, share, lists_ + first_place * KeyList::vectors_for(task_.search.k), panel_of(worker));
    meet(worker, share);
    for (std::size_t q = 0; q < count && slices_ == 1; ++q) collectors[q]->write_answer(task_, first_query + q);
  }

  void merge_slices(std::size_t block, std::size_t q) const {
    const std::size_t query = first_query_of(block) + q;
    if (query >= first_query_of(block + 1)) return;
    Collector* first = collectors_ + block * slices_ * block_queries_ + q;
    for (std::size_t slice = 1; slice < slices_; ++slice) first->merge(first[slice * block_queries_]);
    first->write_answer(task_, query);
  }

  Task task_;
  unsigned threads_;
  std::size_t slices_;
  std::size_t blocks_ = 1;  // of each chunk
  std::size_t block_queries_ = 0;
  Collector* collectors_ = nullptr;
  Keys* lists_ = nullptr;
  PanelRow* panels_ = nullptr;
};

}  // namespace knn::cpu
