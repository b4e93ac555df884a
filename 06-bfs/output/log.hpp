// What a variant says about its own run, for --levels and the record. The log is off during the timed samples.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "direction.hpp"
#include "harness/workspace.hpp"

namespace bfs {

struct Level {
  std::optional<std::uint64_t> queued;  // the vertices in its frontier, with any repeats; empty if nobody counted
  Direction direction = Direction::top_down;
  double ms = 0;
  const char* method = nullptr;  // from auto, which has more of those than there are directions
};

// Vertices, as often as they stood in a frontier, and the edges that leave them, as often as they were expanded.
struct Queued {
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;
};

inline Queued sum_of(const std::vector<Queued>& shares) {
  Queued sum;
  for (const Queued& share : shares) sum = {sum.vertices + share.vertices, sum.edges + share.edges};
  return sum;
}

struct Exchange {
  std::uint64_t cut_edges = 0;  // those whose ends are in different parts
  std::uint64_t bytes = 0;
  bool has_peer_access = true;
};

class Log {
 public:
  explicit Log(const gpulab::Workspace& workspace) : workspace_(&workspace) {}

  // Before the reset, which thus counts towards the first level.
  void start() {
    if (!is_on()) return;
    levels.clear();
    last_ = Clock::now();
  }

  // Once a level's frontier has been expanded, and the host has waited for that.
  void level(std::optional<std::uint64_t> queued, Direction direction = Direction::top_down,
             const char* method = nullptr) {
    if (!is_on()) return;
    levels.push_back(
        {queued, direction, std::chrono::duration<double, std::milli>(Clock::now() - last_).count(), method});
    last_ = Clock::now();
  }

  bool is_on() const { return !workspace_->is_being_timed(); }

  std::vector<Level> levels;
  // In place of the levels, from a variant whose host does not see them. Edges are given only if some were repeated.
  std::optional<std::uint64_t> queued_vertices;
  std::optional<std::uint64_t> queued_edges;
  std::optional<Queued> repeats;  // in place of those two: what it queued beyond each reached vertex, once
  std::optional<Exchange> exchange;

  // Set-up fills these in.
  bool is_idempotent = false;
  bool switches_direction = false;
  double preprocess_ms = 0;
  std::vector<std::uint64_t> gpus;

 private:
  using Clock = std::chrono::steady_clock;

  const gpulab::Workspace* workspace_;
  Clock::time_point last_;
};

}  // namespace bfs
