// One level from the top down, with an equal share of the frontier's edges for each warp.
//
// Step 5 searches the whole queue for the vertex of each edge. Here a warp searches once, for its first edge. It then
// moves a window of 32 vertices along the queue, one in each lane, and searches only that, with shuffles.
#pragma once

#include "bitmap.cuh"
#include "frontier.cuh"

namespace bfs::cuda {

// One lane's view of its warp's walk through its share. All lanes call each function together.
class EdgeWalk {
 public:
  __device__ EdgeWalk(const Arrays& graph, Frontier frontier, Tally size)
      : graph_(graph), frontier_(frontier), size_(size) {
    const auto loads = static_cast<std::uint32_t>(edges_in(size) / warp_size);  // of a whole warp
    const std::uint64_t share = std::uint64_t{loads / warp_count() + 1} * warp_size;
    first_ = std::min(warp_index() * share, edges_in(size));
    left_ = static_cast<std::uint32_t>(std::min(share, edges_in(size) - first_));
  }

  __device__ bool has_more() const { return left_ > 0; }

  // Gives each lane a few edges, if the window has so many. `ends` must come filled with `nobody`.
  __device__ void take(Vertex (&starts)[tries], Vertex (&ends)[tries]) {
    if (taken_ == window_edges_) move_window();
    const std::uint32_t count = min(window_edges_ - taken_, tries * warp_size);
#pragma unroll
    for (unsigned i = 0; i < tries && i * warp_size < count; ++i) {
      const std::uint32_t number = taken_ + i * warp_size + lane_index();
      unsigned owner = 0;
      for (unsigned step = warp_size / 2; step > 0; step /= 2) {
        if (from_lane(owner + step, edges_before_) <= number) owner += step;
      }
      const std::uint64_t edge = from_lane(owner, origin_) + number;
      starts[i] = from_lane(owner, vertex_);
      if (number < window_edges_) ends[i] = graph_.targets[edge];
    }
    taken_ += count;
    left_ -= count;
  }

 private:
  // The last place in the queue that has no more than `first_` edges before it. Each lane tries one place, so a trip to
  // memory leaves a 32nd of them, and not a half.
  __device__ Vertex find_place() const {
    Vertex place = 0;
    for (Vertex span = vertices_in(size_); span > 1;) {
      span = (span + warp_size - 1) / warp_size;
      const Vertex ours = place + lane_index() * span;
      const bool is_early = ours < vertices_in(size_) && frontier_.edges_before[ours] <= first_;
      place += span * (__popc(__ballot_sync(all_lanes, is_early)) - 1);
    }
    return place;
  }

  __device__ std::uint64_t all_edges_before(Vertex place) const {
    return place < vertices_in(size_) ? frontier_.edges_before[place] : edges_in(size_);
  }

  __device__ void move_window() {
    first_ += window_edges_;
    // A directed graph can have long runs of vertices with no edges, which a search gets past sooner.
    place_ = window_edges_ == 0 ? find_place() : place_ + warp_size;
    const Vertex ours = place_ + lane_index();
    const std::uint64_t before = all_edges_before(ours);
    const std::uint64_t after_window = all_edges_before(place_ + warp_size);
    if (ours < vertices_in(size_)) {
      vertex_ = frontier_.vertices[ours];
      origin_ = graph_.offsets[vertex_] + first_ - before;
    }
    edges_before_ = static_cast<std::uint32_t>(std::clamp(before, first_, first_ + left_) - first_);
    window_edges_ = static_cast<std::uint32_t>(std::min(after_window, first_ + left_) - first_);
    taken_ = 0;
  }

  const Arrays& graph_;
  Frontier frontier_;
  Tally size_;
  std::uint32_t left_;   // of the share
  std::uint64_t first_;  // the frontier's edge from which the window's are counted
  Vertex place_ = 0;     // of the window in the queue
  std::uint32_t window_edges_ = 0;
  std::uint32_t taken_ = 0;
  // This lane's vertex of the window, and where the window's edge 0 would be in `targets` if it were this vertex's.
  Vertex vertex_ = nobody;
  std::uint32_t edges_before_ = 0;
  std::uint64_t origin_ = 0;
};

// Most edges of a large level lead to a vertex that was reached long ago, and a load spares them the atomic.
inline __device__ void drop_reached(std::uint32_t* bitmap, Vertex (&vertices)[tries]) {
  std::uint32_t words[tries];
  for (unsigned i = 0; i < tries; ++i)
    words[i] = vertices[i] == nobody ? 0 : load_relaxed(bitmap[vertices[i] / word_bits]);
  for (unsigned i = 0; i < tries; ++i) vertices[i] = (words[i] & bit_of(vertices[i])) != 0 ? nobody : vertices[i];
}

// Those that another thread wins become `nobody`. The contest is for the depth and not for the bit. Where neighbours
// have ids close together, a whole level's bits may be in one cache line, whose atomics would all wait in one queue.
inline __device__ void claim_all(const Arrays& graph, std::uint32_t* bitmap, Vertex (&vertices)[tries],
                                 const Vertex (&parents)[tries], std::uint32_t level) {
  std::uint32_t before[tries];
  for (unsigned i = 0; i < tries; ++i)
    before[i] = vertices[i] == nobody ? 0 : atomicMin(&graph.depths[vertices[i]], level);
  for (unsigned i = 0; i < tries; ++i) {
    if (before[i] != unreached) vertices[i] = nobody;
    if (vertices[i] == nobody) continue;
    atomicOr(&bitmap[vertices[i] / word_bits], bit_of(vertices[i]));
    if (graph.parents != nullptr) graph.parents[vertices[i]] = parents[i];
  }
}

// For a whole grid. The warps of a block go round equally often, as append() needs them all.
inline __device__ void expand_frontier(const Arrays& graph, Frontier frontier, Tally size, std::uint32_t* bitmap,
                                       std::uint32_t level, Frontier next, Tally* next_tally) {
  for (EdgeWalk walk(graph, frontier, size); __syncthreads_or(walk.has_more()) != 0;) {
    Vertex found[tries];
    for (Vertex& v : found) v = nobody;
    if (walk.has_more()) {
      Vertex parents[tries];
      walk.take(parents, found);
      if (edges_in(size) > thread_count()) drop_reached(bitmap, found);
      claim_all(graph, bitmap, found, parents, level);
    }
    append(graph, found, next, next_tally);
  }
}

}  // namespace bfs::cuda
