// What becomes of the scores of one query, in the steps that go through the points in order. This is the CPU's form of
// expert/collectors.hpp: it takes vectors of scores, and keeps the k nearest or counts those within a radius.
#pragma once

#include "key_list.hpp"

namespace knn::cpu {

// Two threads never write to one cache line, as each collector has its own.
class alignas(64) Collector {
 public:
  Collector() = default;
  // Only points that score less than `threshold` are of interest. A k of 0 counts them.
  Collector(const float* query, Candidates candidates, float threshold, std::uint32_t k, Keys* list_memory)
      : query_(query), candidates_(candidates), list_(list_memory, k, threshold), counts_only_(k == 0) {}

  const float* query() const { return query_; }
  // A point that is later than all those so far must score less than this.
  float threshold() const { return list_.threshold(); }

  // The scores of up to 64 consecutive points, which are later than all those so far.
  template <std::size_t vectors>
  void offer(std::uint32_t first_point, const std::array<Floats, vectors>& scores) {
    const std::uint64_t allowed = allowed_from(first_point);
    for (unsigned v = 0; v < vectors; ++v) {
      const std::uint64_t mask = mask_below(scores[v], broadcast(threshold())) & allowed >> v * lanes;
      if (counts_only_) {
        count_ += static_cast<std::uint32_t>(std::popcount(mask));
        continue;
      }
      for_each_bit(mask,
                   [&](unsigned lane) { list_.insert(make_key(scores[v][lane], first_point + v * lanes + lane)); });
    }
  }

  // The score of one point, in any order.
  void offer(std::uint32_t point, float score) {
    if (!candidates_.allow(point)) return;
    if (counts_only_) {
      count_ += score < threshold() ? 1 : 0;
    } else {
      list_.insert(make_key(score, point));
    }
  }

  // Takes in what the same query found among other points.
  void merge(Collector& other) {
    count_ += other.count_;
    for (const Key key : other.list_.in_order()) {
      if (key >= list_.worst()) break;
      list_.insert(key);
    }
  }

  void write_answer(const Task& task, std::size_t query) {
    if (counts_only_) task.counts[query] = count_;
    list_.write_answer(task, query);
  }

 private:
  // A bit for each of the 64 points from this one on that is a candidate.
  std::uint64_t allowed_from(std::uint32_t first_point) const {
    const auto before = [&](std::uint32_t point) {
      const std::uint32_t count = point - std::min(point, first_point);
      return count < 64 ? (std::uint64_t{1} << count) - 1 : ~std::uint64_t{0};
    };
    const std::uint32_t first_excluded = candidates_.first_excluded;
    return before(candidates_.end) & (before(first_excluded) | ~before(first_excluded + candidates_.excluded));
  }

  const float* query_ = nullptr;
  Candidates candidates_;
  KeyList list_;
  std::uint32_t count_ = 0;
  bool counts_only_ = false;
};

}  // namespace knn::cpu
