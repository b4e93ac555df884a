// What becomes of the scores of one query, in the steps that go through the points in order. This is the CPU's form of
// expert/collectors.hpp: it takes a vector of scores at a time, and keeps the k nearest or counts those in a radius.
#pragma once

#include "key_list.hpp"

namespace knn::cpu {

// Two threads never write to one cache line, as each collector has its own.
class alignas(64) Collector {
 public:
  Collector() = default;
  Collector(const Task& task, std::size_t query, Keys* list_memory)
      : query_(task.query(query)),
        candidates_(task.search.candidates(query)),
        list_(list_memory, task.search.k),
        threshold_(task.search.counts_only() ? score_of(task.search.norm, task.radii[query]) : infinity),
        counts_only_(task.search.counts_only()) {}

  const float* query() const { return query_; }
  // A point that is later than all those so far must score less than this.
  float threshold() const { return threshold_; }

  // The scores of consecutive points, which are later than all those so far.
  void offer(std::uint32_t first_point, Floats scores) {
    const unsigned allowed = lanes_before(candidates_.end, first_point) & ~excluded_lanes(first_point);
    const unsigned mask = mask_below(scores, broadcast(threshold_)) & allowed;
    if (counts_only_) {
      count_ += static_cast<std::uint32_t>(std::popcount(mask));
    } else {
      for_each_bit(mask, [&](unsigned lane) { list_.insert(make_key(scores[lane], first_point + lane)); });
      threshold_ = list_.threshold();
    }
  }

  // The score of one point, in any order.
  void offer(std::uint32_t point, float score) {
    if (point >= candidates_.end || !candidates_.allow(point)) return;
    if (counts_only_) {
      count_ += score < threshold_ ? 1 : 0;
    } else {
      list_.insert(make_key(score, point));
      threshold_ = list_.threshold();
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
  static unsigned lanes_before(std::uint32_t point, std::uint32_t first_point) {
    return (1U << std::min(point - std::min(point, first_point), lanes)) - 1;
  }
  unsigned excluded_lanes(std::uint32_t first_point) const {
    return lanes_before(candidates_.first_excluded + candidates_.excluded, first_point) &
           ~lanes_before(candidates_.first_excluded, first_point);
  }

  const float* query_ = nullptr;
  Candidates candidates_;
  KeyList list_;
  float threshold_ = 0;
  std::uint32_t count_ = 0;
  bool counts_only_ = false;
};

}  // namespace knn::cpu
