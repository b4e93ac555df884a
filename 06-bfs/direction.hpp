// The two ways to find the next level, and the rule of Beamer, Asanovic and Patterson for choosing between them.
//
// Top-down, each vertex of the frontier looks at all of its neighbours. Bottom-up, each vertex that is not yet reached
// looks through the edges that lead to it, and stops at the first that comes from the frontier. Once the frontier holds
// a good share of the graph's edges, that is among the first few, and most edges are never read.
#pragma once

#include "tally.hpp"

namespace bfs {

enum class Direction : std::uint8_t { top_down, bottom_up };

// Top-down needs its frontier in a queue. Bottom-up leaves only a bitmap, from which `gather` makes one.
enum class Phase : std::uint8_t { top_down, bottom_up, gather, done };

struct Thresholds {
  std::uint64_t edges;     // a frontier with more goes bottom-up: the graph's edges over --alpha
  std::uint64_t vertices;  // and it stays so while it has more than these: the graph's vertices over --beta
};

// Where a search stands. It has two queues and two bitmaps, as a phase reads one of a pair and writes the other.
struct Course {
  // Moves on from a phase that has found that much. Bottom-up counts vertices and no edges.
  constexpr void advance(Tally found, Thresholds limits) {
    size = found;
    queue ^= 1;
    if (phase == Phase::bottom_up) {
      bitmap ^= 1;
      phase = vertices_in(found) > limits.vertices ? Phase::bottom_up : Phase::gather;
    } else {
      phase = edges_in(found) > limits.edges ? Phase::bottom_up : Phase::top_down;
    }
    if (found == 0) phase = Phase::done;
    if (phase != Phase::gather) ++level;
  }

  constexpr Direction direction() const {
    return phase == Phase::bottom_up ? Direction::bottom_up : Direction::top_down;
  }

  Tally size = 0;               // of the frontier
  std::uint32_t level = 0;      // the depth of the vertices that this phase finds
  Phase phase = Phase::gather;  // starting is like it: it queues a frontier
  std::uint8_t queue = 0;       // which of the pair this phase reads
  std::uint8_t bitmap = 0;
};

}  // namespace bfs
