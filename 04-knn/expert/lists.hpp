// Two ways to keep the k best of the points that one query has met.
//
// Each has a threshold, the score that a point must beat. In random order only about k ln(n / k) of n points ever do,
// so the test against the threshold is what must be cheap, and the insertion hardly matters until k is large.
#pragma once

#include <cstdint>

#include "../search.hpp"

namespace knn {

// Fills an empty place. Nothing with an infinite score can displace it.
constexpr Neighbour no_neighbour() { return {infinity, 0}; }

// Neighbour's operator< again. With || and && a GPU's compiler makes branches, which are far slower.
constexpr bool is_nearer(Neighbour a, Neighbour b) {
  return (a.score < b.score) | ((a.score == b.score) & (a.point < b.point));
}

// For a small k on a GPU. Registers have no addresses, so an array stays in them only if every index is a constant once
// the loops are unrolled. Hence the fixed capacity, and an insertion that visits every place.
template <unsigned capacity>
class RegisterList {
 public:
  constexpr RegisterList() = default;
  // The spare places come first, and hold what nothing can beat. So the k-th best is always in the last place.
  constexpr RegisterList(std::uint32_t* /*points*/, float* /*scores*/, std::uint32_t k) : spare_(capacity - k) {
    for (unsigned place = 0; place < capacity; ++place) best_[place] = {place < spare_ ? -infinity : infinity, 0};
  }

  constexpr float threshold() const { return best_[capacity - 1].score; }
  constexpr Neighbour worst() const { return best_[capacity - 1]; }

  constexpr void offer(std::uint32_t point, float point_score) {
    const Neighbour newcomer{point_score, point};
    for (unsigned place = capacity - 1; place > 0; --place) {
      if (is_nearer(newcomer, best_[place])) best_[place] = newcomer;
      if (is_nearer(newcomer, best_[place - 1])) best_[place] = best_[place - 1];
    }
    if (is_nearer(newcomer, best_[0])) best_[0] = newcomer;
  }

  // Calls visit(rank, neighbour) for each of the k. It is the last thing that is done with a list.
  template <class Visit>
  constexpr void finish(const Visit& visit) const {
    for (unsigned place = 0; place < capacity; ++place) {
      if (place >= spare_) visit(place - spare_, best_[place]);
    }
  }

 private:
  Neighbour best_[capacity]{};
  unsigned spare_ = 0;
};

// For any k: a binary heap in memory with the worst on top. An insertion costs log k moves, and not k.
// Its places lie `stride` words apart, so that the threads of a warp can interleave their heaps in shared memory.
template <unsigned stride>
class StridedHeap {
 public:
  constexpr StridedHeap() = default;
  constexpr StridedHeap(std::uint32_t* points, float* scores, std::uint32_t k) : points_(points), scores_(scores), k_(k) {
    for (std::uint32_t place = 0; place < k; ++place) put(place, no_neighbour());
  }

  constexpr float threshold() const { return threshold_; }
  constexpr Neighbour worst() const { return at(0); }

  constexpr void offer(std::uint32_t point, float point_score) {
    if (k_ == 0) return;
    const Neighbour newcomer{point_score, point};
    if (is_nearer(newcomer, at(0))) replace_top(newcomer, k_);
    threshold_ = scores_[0];
  }

  // Takes the top off k times, so the ranks come from last to first. Each rank's place is free when it is visited.
  template <class Visit>
  constexpr void finish(const Visit& visit) {
    for (std::uint32_t rank = k_; rank-- > 0;) {
      const Neighbour worst = at(0);
      replace_top(at(rank), rank);
      visit(rank, worst);
    }
  }

 private:
  constexpr Neighbour at(std::uint32_t place) const { return {scores_[place * stride], points_[place * stride]}; }
  constexpr void put(std::uint32_t place, Neighbour neighbour) {
    scores_[place * stride] = neighbour.score;
    points_[place * stride] = neighbour.point;
  }

  // Lets the newcomer sink until both its children are better than it is.
  constexpr void replace_top(Neighbour newcomer, std::uint32_t size) {
    std::uint32_t place = 0;
    for (std::uint32_t child = 1; child < size; child = 2 * place + 1) {
      if (child + 1 < size && is_nearer(at(child), at(child + 1))) ++child;
      if (is_nearer(at(child), newcomer)) break;
      put(place, at(child));
      place = child;
    }
    put(place, newcomer);
  }

  std::uint32_t* points_ = nullptr;
  float* scores_ = nullptr;
  std::uint32_t k_ = 0;
  float threshold_ = infinity;
};

using HeapList = StridedHeap<1>;

}  // namespace knn
