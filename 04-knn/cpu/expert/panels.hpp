// The plain method's inner loops. A panel is a few vectors' worth of consecutive points, rearranged so that one vector
// holds the same coordinate of neighbouring points.
#pragma once

#include <span>

#include "collector.hpp"
#include "vectors.hpp"

namespace knn::cpu {

// AVX-512 and Arm have 32 vector registers, and the others have 16.
#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr unsigned panel_vectors = 4;
#else
inline constexpr unsigned panel_vectors = 2;
#endif
inline constexpr unsigned panel_points = panel_vectors * lanes;

// One coordinate of all the points of a panel.
using PanelRow = std::array<Floats, panel_vectors>;

// Asks for memory a cache line at a time, from inside the loops, so that it arrives during the arithmetic.
class Prefetcher {
 public:
  Prefetcher() = default;
  template <class T>
  Prefetcher(const T* first, std::size_t count)
      : next_(reinterpret_cast<const char*>(first)), end_(reinterpret_cast<const char*>(first + count)) {}

  void ask_for(std::size_t lines) {
    for (; lines > 0 && next_ < end_; --lines, next_ += cache_line) __builtin_prefetch(next_, 0, 2);
  }

 private:
  static constexpr std::size_t cache_line = 64;

  const char* next_ = nullptr;
  const char* end_ = nullptr;
};

// Copies `count` points, which lie `stride` floats apart, into a panel. Spare lanes repeat the last of them, and a
// Collector knows to leave those out.
inline void fill_panel(const float* points, std::size_t count, std::size_t stride, std::size_t dims, PanelRow* rows,
                       Prefetcher& ahead) {
  Prefetcher prefetcher = ahead;  // a copy can stay in registers
  for (std::size_t v = 0; v < panel_vectors; ++v) {
    const auto row_of = [&](std::size_t lane) { return points + std::min(v * lanes + lane, count - 1) * stride; };
    copy_columns(row_of, dims, [&](std::size_t d, Floats column) {
      rows[d][v] = column;
      if (d % (32 / lanes) == 0) prefetcher.ask_for(1);  // half a panel in all
    });
  }
  ahead = prefetcher;
}

// Rarely reached, and kept out of line so that it takes no registers from the loop.
[[gnu::noinline]] inline void offer_panel(Collector& collector, std::uint32_t first_point, const PanelRow& scores) {
  collector.offer(first_point, scores);
}

// A tile is `count` queries that meet a panel at once. Each vector that is loaded serves them all, and their sums are
// independent chains.
template <Norm norm, unsigned count>
void meet_tile(Collector* const* collectors, const PanelRow* rows, std::uint32_t first_point, std::size_t dims,
               Prefetcher& ahead) {
  Floats scores[count][panel_vectors] = {};
  Prefetcher prefetcher = ahead;  // a copy can stay in registers
  for (std::size_t d = 0; d < dims; ++d) {
    prefetcher.ask_for(1);
    for (unsigned q = 0; q < count; ++q) {
      for (unsigned v = 0; v < panel_vectors; ++v) {
        scores[q][v] = add_gaps<norm>(scores[q][v], rows[d][v] - collectors[q]->query()[d]);
      }
    }
  }
  ahead = prefetcher;

  unsigned hits = 0;
  for (unsigned q = 0; q < count; ++q) {
    Floats least = scores[q][0];
    for (unsigned v = 1; v < panel_vectors; ++v) least = lesser(least, scores[q][v]);
    hits |= (mask_below(least, broadcast(collectors[q]->threshold())) != 0 ? 1U : 0U) << q;
  }
  if (hits == 0) return;
  PanelRow stored[count];
  for (unsigned q = 0; q < count; ++q) {
    for (unsigned v = 0; v < panel_vectors; ++v) stored[q][v] = scores[q][v];
  }
  for_each_bit(hits, [&](unsigned q) { offer_panel(*collectors[q], first_point, stored[q]); });
}

// Offers each collector the scores of the points in a panel.
template <Norm norm>
void meet_panel(std::span<Collector* const> collectors, const PanelRow* rows, std::uint32_t first_point,
                std::size_t dims, Prefetcher& ahead) {
  constexpr unsigned tile_queries = 4;  // their sums take half the registers
  std::size_t q = 0;
  for (; q + tile_queries <= collectors.size(); q += tile_queries) {
    meet_tile<norm, tile_queries>(&collectors[q], rows, first_point, dims, ahead);
  }
  for (; q < collectors.size(); ++q) meet_tile<norm, 1>(&collectors[q], rows, first_point, dims, ahead);
}

}  // namespace knn::cpu
