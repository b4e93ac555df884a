// The k best points of one query, kept with vector instructions.
#pragma once

#include <algorithm>
#include <span>

#include "cpu/workspace.hpp"
#include "select.hpp"

namespace knn::cpu {

// A heap's branches go either way at random, and each wrong guess costs a core about 15 cycles. So a short list is
// kept in order instead, by an insertion that has no branch. A long one just gathers its newcomers, in spare places.
// When those are full it selects the best k, and only then does its threshold fall.
class KeyList {
 public:
  static constexpr std::size_t width = lanes_of<Keys>;
  static constexpr std::uint32_t most_in_order = 16 * width;
  static constexpr std::size_t places_for(std::size_t k) { return k > most_in_order ? k + k / 2 : k; }
  static constexpr std::size_t vectors_for(std::size_t k) { return gpulab::divide_up(places_for(k), width); }

  KeyList() = default;
  // At least k points must score less than `threshold`.
  KeyList(Keys* memory, std::uint32_t k, float threshold = infinity)
      : vectors_(memory), k_(k), worst_(make_key(threshold, 0)) {
    if (k > most_in_order) return;
    size_ = k;
    std::fill_n(vectors_, vectors_for(k), Keys{} + worst_);
  }

  // No key that is as great as this can be among the best k.
  Key worst() const { return worst_; }
  float threshold() const { return score_in(worst_); }

  void insert(Key key) {
    if (k_ > most_in_order) return gather(key);
    // Each place keeps its key, or takes the newcomer, or takes the key before it: whichever is the middle one.
    Keys before = {};
    for (std::size_t v = 0; v * width < k_; ++v) {
      const Keys old = vectors_[v];
      const Keys moved = shuffle(before, old, [](std::size_t i) { return width - 1 + i; });
      vectors_[v] = lesser(old, greater(moved, Keys{} + key));
      before = old;
    }
    worst_ = keys()[k_ - 1];
  }

  // The best k, nearest first.
  std::span<const Key> in_order() {
    if (k_ > most_in_order) {
      if (size_ > k_) keep_best();
      sort_keys({keys(), size_});
    }
    return {keys(), size_};
  }

  void write_answer(const Task& task, std::size_t query) {
    std::size_t place = query * k_;
    for (const Key key : in_order()) {
      task.neighbours[place] = row_in(key);
      task.distances[place++] = distance_of(task.search.norm, score_in(key));
    }
  }

 private:
  Key* keys() const { return reinterpret_cast<Key*>(vectors_); }

  void gather(Key key) {
    keys()[size_] = key;
    size_ += key < worst_ ? 1 : 0;
    if (size_ == places_for(k_)) keep_best();
  }

  [[gnu::noinline]] void keep_best() {
    select_keys({keys(), size_}, k_);
    size_ = k_;
    worst_ = *std::max_element(keys(), keys() + k_);
  }

  Keys* vectors_ = nullptr;
  std::uint32_t k_ = 0;
  std::uint32_t size_ = 0;
  Key worst_ = 0;
};

// Room for one list in each thread. The lists lie apart, so that no two share a cache line.
class WorkerLists {
 public:
  WorkerLists(std::uint32_t k, unsigned threads, gpulab::cpu::Workspace& cpu)
      : k_(k), stride_(KeyList::vectors_for(k) + 128 / sizeof(Keys)), memory_(cpu.scratch<Keys>(threads * stride_)) {}

  KeyList fresh(unsigned worker) const { return {memory_ + worker * stride_, k_}; }

 private:
  std::uint32_t k_;
  std::size_t stride_;
  Keys* memory_;
};

}  // namespace knn::cpu
