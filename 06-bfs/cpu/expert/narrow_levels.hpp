// Top-down through a run of narrow levels, for auto.cpp. As in step 1, they follow each other in one queue.
//
// A tiny level goes to one core. Larger ones go to a team of threads, which stays together from level to level, and so
// pays for one barrier where step 2 pays for starting and ending a parallel region. Each member takes over roughly the
// vertices that it has found itself, whose neighbours are likely to be in its own cache.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "cpu/job.hpp"

namespace bfs::cpu {

// A frontier, or the part of one that a member has found, as a piece of the queue.
struct Segment {
  void count(std::uint64_t degree) {
    edges += degree;
    largest_degree = std::max(largest_degree, degree);
  }

  std::size_t begin = 0;
  std::size_t size = 0;
  std::uint64_t edges = 0;
  std::uint64_t largest_degree = 0;
};

// Each member writes its own, so each gets a cache line.
struct alignas(64) SharedSegment : Segment {};

struct NarrowLimits {
  std::uint64_t one_core_edges;
  std::uint64_t team_edges;
};

class NarrowLevels {
 public:
  NarrowLevels(const Job& job, Workspace& cpu, unsigned threads, NarrowLimits limits)
      : job_(job), threads_(threads), limits_(limits), segments_(2 * std::size_t{threads}) {
    const std::size_t most_found = std::min<std::uint64_t>(limits.team_edges, job.n);
    for (unsigned member = 0; member < threads; ++member) found_.push_back(cpu.scratch<Vertex>(most_found));
  }

  // The first `size` of the queue are the frontier, and `level` is the depth of the vertices that they find.
  void start(Vertex* queue, std::size_t size, std::uint32_t level) {
    queue_ = queue;
    level_ = level;
    count_frontier(0, size);
  }

  bool suits_one_core() const { return frontier_.size > 0 && frontier_.edges <= limits_.one_core_edges; }
  bool suits_team() const { return suits_team(frontier_, limits_.one_core_edges); }

  void run_on_one_core() {
    // Copies, which the compiler can keep in registers whatever is written to the arrays.
    const Job job = job_;
    const bool is_logged = job.log->is_on();
    Vertex* front = queue_ + frontier_.begin;
    Vertex* back = front + frontier_.size;
    std::uint32_t level = level_;
    for (std::uint64_t edges = 0, limit = limits_.one_core_edges; front < back && edges <= limit; ++level) {
      const std::span<const Vertex> frontier(front, back);
      front = back;
      edges = 0;
      for (const Vertex v : frontier) {
        for (const Vertex neighbour : row(job, v)) {
          if (job.depths[neighbour] != unreached) continue;
          job.depths[neighbour] = level;
          if (job.parents != nullptr) job.parents[neighbour] = v;
          *back++ = neighbour;
          edges += job.offsets[neighbour + 1] - job.offsets[neighbour];
        }
      }
      if (is_logged) job.log->level(frontier.size(), Direction::top_down, "one-core");
    }
    level_ = level;
    count_frontier(static_cast<std::size_t>(front - queue_), static_cast<std::size_t>(back - front));
  }

  void run_as_team() {
    std::size_t back = frontier_.begin + frontier_.size;
    std::ranges::fill(segments_of(level_), SharedSegment{});
    segments_of(level_)[0] = {frontier_};
    const Segment first_frontier = frontier_;
    const std::uint32_t first_level = level_;
#pragma omp parallel num_threads(threads_)
    {
      // Every thread works these out for itself. Half the limit, or a frontier of that size would go back and forth.
      Segment frontier = first_frontier;
      std::uint32_t level = first_level;
      for (; suits_team(frontier, limits_.one_core_edges / 2); frontier = join(frontier, segments_of(++level))) {
#pragma omp for schedule(static)
        for (unsigned member = 0; member < threads_; ++member) {
          segments_of(level + 1)[member] = {expand_share(member, frontier.size, level, back)};
        }
#pragma omp master
        job_.log->level(frontier.size, Direction::top_down, "team");
      }
#pragma omp master
      {
        frontier_ = frontier;
        level_ = level;
      }
    }
  }

  const Segment& frontier() const { return frontier_; }
  std::uint32_t level() const { return level_; }

 private:
  static constexpr std::size_t batch_size = 256;

  static std::span<const Vertex> row(const Job& job, Vertex v) {
    return {job.targets + job.offsets[v], job.targets + job.offsets[v + 1]};
  }

  void count_frontier(std::size_t begin, std::size_t size) {
    frontier_ = {.begin = begin, .size = size};
    for (const Vertex v : std::span(queue_ + begin, size)) frontier_.count(row(job_, v).size());
  }

  // A member takes whole vertices, so a hub would hold the others up.
  bool suits_team(const Segment& frontier, std::uint64_t least_edges) const {
    constexpr std::uint64_t quickly_walked = 2048;
    return frontier.edges > least_edges && frontier.edges <= limits_.team_edges &&
           frontier.largest_degree <= std::max(quickly_walked, frontier.edges / threads_);
  }

  // Two levels take turns, as one is written while the other is read.
  std::span<SharedSegment> segments_of(std::uint32_t level) {
    return std::span(segments_).subspan(std::size_t{level % 2} * threads_, threads_);
  }

  static Segment join(const Segment& last_frontier, std::span<const SharedSegment> segments) {
    Segment all{.begin = last_frontier.begin + last_frontier.size};
    for (const Segment& segment : segments) {
      all.size += segment.size;
      all.edges += segment.edges;
      all.largest_degree = std::max(all.largest_degree, segment.largest_degree);
    }
    return all;
  }

  // Calls `visit` for this member's share of the segments, which are taken in the order of their members.
  template <class Visit>
  void for_each_in_share(unsigned member, std::size_t size, std::uint32_t level, const Visit& visit) {
    const std::size_t first = size * member / threads_;
    const std::size_t last = size * (member + 1) / threads_;
    std::size_t before = 0;
    for (const Segment& segment : segments_of(level)) {
      const std::size_t end = std::min(last, before + segment.size);
      for (std::size_t i = std::max(first, before); i < end; ++i) visit(queue_[segment.begin + i - before]);
      before += segment.size;
    }
  }

  // The work goes in stages, each of which fetches what the next needs, so that the cache misses overlap.
  Segment expand_share(unsigned member, std::size_t size, std::uint32_t level, std::size_t& back) {
    const Job job = job_;
    Vertex* const found = found_[member];
    Segment ours;
    std::array<Edge, batch_size> batch;
    std::size_t waiting = 0;
    for_each_in_share(member, size, level, [&](Vertex v) {
      for (const Vertex neighbour : row(job, v)) {
        __builtin_prefetch(job.depths + neighbour);
        batch[waiting++] = {v, neighbour};
        if (waiting < batch_size) continue;
        ours.size += claim_all(job, batch, level, found + ours.size);
        waiting = 0;
      }
    });
    ours.size += claim_all(job, std::span(batch).first(waiting), level, found + ours.size);

#pragma omp atomic capture
    {
      ours.begin = back;
      back += ours.size;
    }
    for (std::size_t i = 0; i < ours.size; ++i) {
      queue_[ours.begin + i] = found[i];
      __builtin_prefetch(row(job, found[i]).data());
      ours.count(row(job, found[i]).size());
    }
    return ours;
  }

  // Keeps the edges that lead to an unreached vertex. It takes no branch, as no processor can guess which they are.
  static std::span<Edge> drop_reached(const Job& job, std::span<Edge> edges) {
    std::size_t kept = 0;
    for (const Edge edge : edges) {
      edges[kept] = edge;
      std::uint32_t depth = 0;
#pragma omp atomic read
      depth = job.depths[edge.to];
      kept += depth == unreached ? 1 : 0;
    }
    return edges.first(kept);
  }

  // Returns how many vertices it has won, and written to `found`.
  static std::size_t claim_all(const Job& job, std::span<Edge> batch, std::uint32_t level, Vertex* found) {
    const std::span<Edge> edges = drop_reached(job, batch);
    for (const Edge edge : edges) {
      __builtin_prefetch(job.depths + edge.to, 1);
      __builtin_prefetch(job.offsets + edge.to);
    }
    std::size_t won = 0;
    for (const Edge edge : edges) {
      edges[won] = edge;
      std::uint32_t before = 0;
#pragma omp atomic capture
      {
        before = job.depths[edge.to];
        job.depths[edge.to] = level;
      }
      won += before == unreached ? 1 : 0;
    }
    // Only now, as each atomic operation would wait for the cache miss of the store before it.
    for (const Edge edge : edges.first(won)) {
      *found++ = edge.to;
      if (job.parents != nullptr) job.parents[edge.to] = edge.from;
    }
    return won;
  }

  Job job_;
  unsigned threads_;
  NarrowLimits limits_;
  std::vector<SharedSegment> segments_;
  std::vector<Vertex*> found_;  // each member's finds of one level
  Vertex* queue_ = nullptr;
  Segment frontier_;
  std::uint32_t level_ = 0;
};

}  // namespace bfs::cpu
