#include "problem.hpp"

#include <fmt/core.h>

#include <ostream>
#include <utility>

#include "harness/checking.hpp"

namespace bfs {
namespace {

std::string depth_text(std::uint32_t depth) { return depth == unreached ? "unreached" : std::to_string(depth); }

}  // namespace

Problem::Problem(Graph input, Vertex start)
    : graph(std::move(input)), source(start), depths(size()), reference_(size(), unreached), reached_{start} {
  reference_[source] = 0;
  for (std::size_t next = 0; next < reached_.size(); ++next) {
    const Vertex v = reached_[next];
    reached_edges_ += graph.neighbours(v).size();
    for (const Vertex neighbour : graph.neighbours(v)) {
      if (reference_[neighbour] != unreached) continue;
      reference_[neighbour] = reference_[v] + 1;
      reached_.push_back(neighbour);
    }
  }
}

gpulab::Fields Problem::describe() const {
  return {{"size", std::uint64_t{size()}},
          {"edges", std::uint64_t{graph.targets.size()}},
          {"source", graph.id_of(source)},
          {"undirected", graph.is_undirected}};
}

// What a search from the top down must touch: every depth, and the offset and the edges of each vertex that it reaches.
gpulab::Work Problem::work() const {
  const std::size_t bytes = sizeof(Vertex) * (size() + reached_edges_) + sizeof(std::uint64_t) * reached_.size();
  return {.items = static_cast<double>(size() + reached_edges_), .bytes = static_cast<double>(bytes)};
}

// Millions of traversed edges a second.
gpulab::Rate Problem::rate(double milliseconds) const {
  return {static_cast<double>(reached_edges_) / milliseconds / 1e3, "MTEPS"};
}

void Problem::check() const {
  const auto v = gpulab::first_failure(size(), [&](std::size_t at) { return depths[at] == reference_[at]; });
  if (!v) return;
  const std::string where = fmt::format("the depth of vertex {}", graph.id_of(static_cast<Vertex>(*v)));
  if (depths[*v] == unreached)
    throw gpulab::WrongAnswer(fmt::format("{} is unreached, expected {}", where, reference_[*v]));
  throw gpulab::index_mismatch(where, depth_text(reference_[*v]), depths[*v]);
}

gpulab::Fields Problem::result(std::optional<double> compute_ms) const {
  std::uint64_t nodes = 0;
  std::uint64_t edges = 0;
  std::uint64_t deepest = 0;
  std::uint64_t sum = 0;
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    if (depths[v] == unreached) continue;
    ++nodes;
    edges += graph.neighbours(v).size();
    deepest = std::max<std::uint64_t>(deepest, depths[v]);
    sum += depths[v];
  }
  gpulab::Fields fields{{"nodes_visited", nodes},
                        {"edges_visited", edges},
                        {"max_depth", deepest},
                        {"sum_of_depths", sum},
                        {"search_depth", deepest + 1}};
  if (compute_ms && *compute_ms > 0) fields.emplace_back("m_teps", static_cast<double>(edges) / *compute_ms / 1e3);
  return fields;
}

void Problem::print(std::ostream& out) const {
  constexpr Vertex most_rows = 20;
  constexpr std::size_t most_neighbours = 6;
  out << fmt::format("{:>11}{:>11}  edges to\n", "vertex", "depth");
  for (Vertex v = 0; v < std::min(graph.vertices(), most_rows); ++v) {
    out << fmt::format("{:>11}{:>11} ", graph.id_of(v), depth_text(depths[v]));
    const std::span<const Vertex> all = graph.neighbours(v);
    for (const Vertex neighbour : all.first(std::min(all.size(), most_neighbours)))
      out << ' ' << graph.id_of(neighbour);
    out << (all.size() > most_neighbours ? fmt::format(" ... ({})\n", all.size()) : "\n");
  }
  if (graph.vertices() > most_rows) out << fmt::format("{:>11} ({})\n", "...", graph.vertices());
}

void Problem::write_answer(std::ostream& out) const {
  out << "vertex,depth\n";
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    out << graph.id_of(v) << ',' << (depths[v] == unreached ? -1 : std::int64_t{depths[v]}) << '\n';
  }
}

std::size_t Problem::footprint() const {
  return sizeof(std::uint64_t) * graph.offsets.size() + sizeof(Vertex) * (graph.targets.size() + size());
}

// The first n vertices that the search reaches, numbered in that order, and the edges between them.
std::unique_ptr<gpulab::Problem> Problem::smaller(std::size_t n) const {
  if (n > reached_.size()) return nullptr;
  std::vector<Vertex> renamed(size(), unreached);
  for (Vertex v = 0; v < n; ++v) renamed[reached_[v]] = v;
  EdgeList list{n, {}, graph.is_undirected, {}};
  for (Vertex v = 0; v < n; ++v) {
    for (const Vertex neighbour : graph.neighbours(reached_[v])) {
      const Vertex to = renamed[neighbour];
      if (to != unreached && (v < to || !list.is_undirected)) list.edges.push_back({v, to});
    }
  }
  return std::make_unique<Problem>(Graph(std::move(list)), 0);
}

}  // namespace bfs
