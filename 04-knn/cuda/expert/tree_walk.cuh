// One query's walk through a k-d tree: for its k nearest, or to count the points within a limit.
//
// No point of a node is nearer than the node's box, so a walk skips each node whose box is too far. That holds in
// float32 too, since a box's score is rounded in the same steps as a point's, and rounding never reverses an order.
//
// A walk needs no stack. The path to a node is in the bits of its number, and one more word remembers at which levels
// the other child is still to be tried.
#pragma once

#include "tree_arrays.cuh"

namespace knn::cuda {

// add_gap() of search.hpp. The fused multiply-add is spelt out, so that boxes and points are sure to round alike.
template <Norm norm>
class Score {
 public:
  __device__ void add(unsigned /*d*/, float gap) {
    total_ = norm == Norm::euclidean ? fmaf(gap, gap, total_) : fmaxf(total_, fabsf(gap));
  }
  __device__ float value() const { return total_; }

 private:
  float total_ = 0;
};

// A query in registers, which scores the points and the boxes of one chunk's tree.
template <class AnyScore, unsigned width>
class Walker {
 public:
  // Every score starts as a copy of `zero`.
  __device__ Walker(const Tree& tree, const float* query, AnyScore zero = {}) : tree_(tree), zero_(zero) {
#pragma unroll
    for (unsigned d = 0; d < width; ++d) own_[d] = d < tree.shape.dims ? query[d] : 0;
  }

  __device__ const Tree& tree() const { return tree_; }

  __device__ float score_slot(std::uint32_t slot) const {
    const float* coordinates = tree_.coordinates + std::size_t{slot / leaf_slots} * width * leaf_slots + slot % leaf_slots;
    AnyScore score = zero_;
#pragma unroll
    for (unsigned d = 0; d < width; ++d) score.add(d, own_[d] - __ldg(coordinates + d * leaf_slots));
    return score.value();
  }

  __device__ void score_leaf(std::uint32_t leaf, float (&scores)[leaf_slots]) const {
    constexpr unsigned quads = leaf_slots / 4;
    const float4* coordinates = reinterpret_cast<const float4*>(tree_.coordinates) + std::size_t{leaf} * width * quads;
#pragma unroll
    for (unsigned quad = 0; quad < quads; ++quad) {
      AnyScore sums[4] = {zero_, zero_, zero_, zero_};
#pragma unroll
      for (unsigned d = 0; d < width; ++d) {
        const float4 four = __ldg(coordinates + d * quads + quad);
        sums[0].add(d, own_[d] - four.x);
        sums[1].add(d, own_[d] - four.y);
        sums[2].add(d, own_[d] - four.z);
        sums[3].add(d, own_[d] - four.w);
      }
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) scores[4 * quad + i] = sums[i].value();
    }
  }

  // The least score that a point in the left child's box could have, and the same for the right child.
  __device__ float2 least_scores(std::uint32_t parent) const {
    return score_children(parent, [](float own, float low, float high) { return own - fminf(fmaxf(own, low), high); });
  }

  __device__ float2 greatest_scores(std::uint32_t parent) const {
    return score_children(parent, [](float own, float low, float high) { return fmaxf(own - low, high - own); });
  }

 private:
  template <class Gap>
  __device__ float2 score_children(std::uint32_t parent, const Gap& gap) const {
    const float4* boxes = reinterpret_cast<const float4*>(tree_.boxes) + std::size_t{parent} * width;
    AnyScore left = zero_;
    AnyScore right = zero_;
#pragma unroll
    for (unsigned d = 0; d < width; ++d) {
      const float4 both = __ldg(boxes + d);
      left.add(d, gap(own_[d], both.x, both.y));
      right.add(d, gap(own_[d], both.z, both.w));
    }
    return make_float2(left.value(), right.value());
  }

  Tree tree_;
  AnyScore zero_;
  float own_[width];
};

// Where a walk is, and what it has put off.
struct Path {
  // For a query that is the point in this slot: go at once to its node of `node_slots`, and put off everything else.
  __device__ static Path to_slot(const TreeShape& shape, std::uint32_t slot, std::uint32_t node_slots = leaf_slots) {
    return {shape.root_slots / node_slots + slot / node_slots, shape.root_slots / node_slots - 1};
  }

  __device__ void go_down(bool goes_right, bool puts_off_other) {
    node = 2 * node + (goes_right ? 1 : 0);
    put_off = 2 * put_off + (puts_off_other ? 1 : 0);
  }

  // Goes to the node that was put off last. False if there is none.
  __device__ bool resume() {
    if (put_off == 0) return false;
    const int levels = __ffs(static_cast<int>(put_off)) - 1;
    node = (node >> levels) ^ 1;
    put_off = (put_off >> levels) ^ 1;
    return true;
  }

  std::uint32_t node = 1;
  std::uint32_t put_off = 0;  // bit i: the sibling of the ancestor that is i levels up
};

#ifndef CSTEPS
#define CSTEPS 1000
#endif
#ifndef WALK
#define WALK 0
#endif
// Calls visit(i) for the i-th of the `ends` nodes of one level, if it could hold a point that beats list.worst(). The
// nearer child goes first, so that the threshold falls early. A node that only ties with the threshold is skipped
// unless it has an earlier row, or else each of a million duplicates would have to meet all the others.
template <class AnyWalker, class List, class Visit>
__device__ void visit_nearest_first(const AnyWalker& walker, Path path, std::uint32_t ends, const List& list,
                                    const Visit& visit) {
  const std::uint32_t* least_rows = walker.tree().least_rows;
  const auto could_win = [&](std::uint32_t node, float score) {
    const Neighbour worst = list.worst();
    return score < worst.score || (score == worst.score && least_rows[node] < worst.point);
  };
#if WALK == 0
  bool goes_down = true;
  while (true) {
    // The threads of a warp meet again after this loop, and so score their leaves together.
    while (!goes_down || path.node < ends) {
      if (!goes_down && !path.resume()) return;
      const float2 scores = walker.least_scores(goes_down ? path.node : path.node / 2);
      if (goes_down) path.go_down(scores.y < scores.x, fmaxf(scores.x, scores.y) <= list.worst().score);
      goes_down = could_win(path.node, path.node % 2 == 0 ? scores.x : scores.y);
    }
    visit(path.node - ends);
    goes_down = false;
  }
#elif WALK == 4 || WALK == 5
  bool goes_down = true;
  while (true) {
#pragma unroll 1
    for (unsigned step = 0; (!goes_down || path.node < ends) && (WALK == 4 ? step < STEPS : step == 0 || __popc(__activemask()) > STEPS); ++step) {
      if (!goes_down && !path.resume()) return;
      const float2 scores = walker.least_scores(goes_down ? path.node : path.node / 2);
      if (goes_down) path.go_down(scores.y < scores.x, fmaxf(scores.x, scores.y) <= list.worst().score);
      goes_down = could_win(path.node, path.node % 2 == 0 ? scores.x : scores.y);
    }
    if (goes_down && path.node >= ends) {
    visit(path.node - ends);
    goes_down = false;
    }
  }
#elif WALK == 2 || WALK == 3
  // speculative: a lane that has a leaf goes on looking for the next while others look for their first
  bool goes_down = true;
  bool done = false;
  while (true) {
    std::uint32_t held = 0;
    while (true) {
      if (goes_down && path.node >= ends && held == 0) { held = path.node; goes_down = false; }
      const bool blocked = done || (goes_down && path.node >= ends);
      if (WALK == 2 ? !__any_sync(__activemask(), held == 0 && !done)
                    : __popc(__ballot_sync(__activemask(), held == 0 && !done)) <= __popc(__activemask()) / 4) break;
      if (blocked) continue;
      if (!goes_down && !path.resume()) { done = true; continue; }
      const float2 scores = walker.least_scores(goes_down ? path.node : path.node / 2);
      if (goes_down) path.go_down(scores.y < scores.x, fmaxf(scores.x, scores.y) <= list.worst().score);
      goes_down = could_win(path.node, path.node % 2 == 0 ? scores.x : scores.y);
    }
    if (held != 0) visit(held - ends);
    if (done) return;
  }
#endif
}

// Offers a list in one thread's registers or memory every point that could enter it.
template <class AnyWalker, class List>
__device__ void find_nearest(const AnyWalker& walker, Path path, const Candidates& candidates, List& list) {
  visit_nearest_first(walker, path, walker.tree().shape.leaves(), list, [&](std::uint32_t leaf) {
    float scores[leaf_slots];
    walker.score_leaf(leaf, scores);
    unsigned passed = 0;
#pragma unroll
    for (unsigned i = 0; i < leaf_slots; ++i) passed |= scores[i] <= list.worst().score ? 1U << i : 0;

    // Each thread goes straight to its next point that passed, so the warp inserts as often as its busiest thread.
    // Registers cannot be indexed, so that point is scored again.
    for (; passed != 0; passed &= passed - 1) {
      const std::uint32_t slot = leaf * leaf_slots + __ffs(static_cast<int>(passed)) - 1;
      const Neighbour met{walker.score_slot(slot), __ldg(&walker.tree().rows[slot])};
      if (candidates.allow(met.point)) list.offer(met.point, met.score);
    }
  });
}

// The points whose scores are at most `limit`. A node that lies wholly within it is counted without being opened.
template <class AnyWalker>
__device__ std::uint32_t count_up_to(const AnyWalker& walker, float limit) {
  const TreeShape& shape = walker.tree().shape;
  std::uint32_t count = 0;
  Path path;
  do {
#pragma unroll 1
    for (unsigned step = 0; step < CSTEPS && path.node < shape.leaves(); ++step) {
      const float2 least = walker.least_scores(path.node);
      const float2 greatest = walker.greatest_scores(path.node);
      const int depth = 31 - __clz(static_cast<int>(path.node));
      const std::uint32_t child_slots = shape.root_slots >> (depth + 1);
      const std::uint32_t first = (path.node - (1U << depth)) * 2 * child_slots;
      const std::uint32_t in_left = min(shape.points - first, child_slots);
      const std::uint32_t in_right = min(shape.points - first - in_left, child_slots);
#ifdef PACKET
      const bool opens_left = __any_sync(~0U, least.x <= limit && greatest.x > limit);
      const bool opens_right = __any_sync(~0U, least.y <= limit && greatest.y > limit);
#else
      const bool opens_left = least.x <= limit && greatest.x > limit;
      const bool opens_right = least.y <= limit && greatest.y > limit;
#endif
      count += (!opens_left && greatest.x <= limit ? in_left : 0) + (!opens_right && greatest.y <= limit ? in_right : 0);
      path.go_down(!opens_left, opens_left && opens_right);
      if (!opens_left && !opens_right && !path.resume()) return count;
    }
    if (path.node < shape.leaves()) continue;
    float scores[leaf_slots];
    walker.score_leaf(path.node - shape.leaves(), scores);
#pragma unroll
    for (unsigned i = 0; i < leaf_slots; ++i) count += scores[i] <= limit ? 1 : 0;
    if (!path.resume()) return count;
  } while (true);
}

}  // namespace knn::cuda
