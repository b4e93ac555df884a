// The k best points of one query, kept with vector instructions.
#pragma once

#include <algorithm>
#include <span>

#include "cpu/workspace.hpp"
#include "vectors.hpp"

namespace knn::cpu {

// A score and a row in one number. The bits of floats that are not negative are in the order of their values, so keys
// compare as Neighbours do: by score, and then by row.
using Key = std::int64_t;
using Keys = Key __attribute__((vector_size(sizeof(Floats))));

inline Key make_key(float score, std::uint32_t row) { return Key{std::bit_cast<std::int32_t>(score)} << 32 | row; }
inline float score_in(Key key) { return std::bit_cast<float>(static_cast<std::int32_t>(key >> 32)); }
inline std::uint32_t row_in(Key key) { return static_cast<std::uint32_t>(key); }

// A heap's branches go either way at random, and each wrong guess costs a core about 15 cycles. So a short list is
// kept in order instead, by an insertion that has no branch. Only a long one is a heap, with the worst on top.
class KeyList {
 public:
  static constexpr std::size_t vectors_for(std::uint32_t k) { return (k + width - 1) / width; }

  KeyList() = default;
  KeyList(Keys* memory, std::uint32_t k) : vectors_(memory), k_(k), worst_(make_key(infinity, 0)) {
    std::fill_n(vectors_, vectors_for(k), Keys{} + worst_);
  }

  Key worst() const { return worst_; }
  float threshold() const { return score_in(worst_); }

  // A key that is no better than the worst changes nothing.
  void insert(Key key) {
    if (k_ > most_in_order) return insert_in_heap(key);
    // Each place keeps its key, or takes the newcomer, or takes the key before it: whichever is the middle one.
    Keys before = {};
    for (std::size_t v = 0; v < vectors_for(k_); ++v) {
      const Keys old = vectors_[v];
      const auto moved = make_vector<Keys>([&](std::size_t i) { return i == 0 ? before[width - 1] : old[i - 1]; });
      vectors_[v] = lesser(old, greater(moved, Keys{} + key));
      before = old;
    }
    worst_ = keys().back();
  }

  // Nearest first. It is the last thing that is done with a list.
  std::span<const Key> in_order() {
    if (k_ > most_in_order) std::ranges::sort(keys());
    return keys();
  }

  void write_answer(const Task& task, std::size_t query) {
    std::size_t place = query * k_;
    for (const Key key : in_order()) {
      task.neighbours[place] = row_in(key);
      task.distances[place++] = distance_of(task.search.norm, score_in(key));
    }
  }

 private:
  static constexpr std::size_t width = lanes_of<Keys>;
  static constexpr std::uint32_t most_in_order = 24 * width;

  std::span<Key> keys() const { return {reinterpret_cast<Key*>(vectors_), k_}; }

  // The newcomer takes the top, and sinks until both its children are better than it is.
  [[gnu::noinline]] void insert_in_heap(Key key) {
    if (key >= worst_) return;
    const std::span<Key> heap = keys();
    std::size_t place = 0;
    for (std::size_t child = 1; child < heap.size(); child = 2 * place + 1) {
      child += heap[child] < heap[std::min(child + 1, heap.size() - 1)] ? 1 : 0;
      if (heap[child] < key) break;
      heap[place] = heap[child];
      place = child;
    }
    heap[place] = key;
    worst_ = heap.front();
  }

  Keys* vectors_ = nullptr;
  std::uint32_t k_ = 0;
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
