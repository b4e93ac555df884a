#include "graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "harness/errors.hpp"
#include "harness/memory.hpp"

namespace bfs {
namespace {

template <class Visit>
void for_each_edge_in_parallel(const EdgeList& list, const Visit& visit) {
#pragma omp parallel for
  for (const Edge& edge : list.edges) {
    if (edge.from == edge.to) continue;
    visit(edge.from, edge.to);
    if (list.is_undirected) visit(edge.to, edge.from);
  }
}

// A counting sort by the vertex that an edge leaves.
void group_edges(const EdgeList& list, std::vector<std::uint64_t>& offsets, std::vector<Vertex>& targets) {
  offsets.assign(list.vertices + 1, 0);
  for_each_edge_in_parallel(list, [&](Vertex from, Vertex /*to*/) {
#pragma omp atomic
    ++offsets[from];
  });
  // Each offset now marks the end of its row, and steps back to the start as the row fills.
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  targets.resize(offsets.back());
  for_each_edge_in_parallel(list, [&](Vertex from, Vertex to) {
    std::uint64_t place = 0;
#pragma omp atomic capture
    place = --offsets[from];
    targets[place] = to;
  });
}

void drop_repeats(std::vector<std::uint64_t>& offsets, std::vector<Vertex>& targets) {
  const std::size_t vertices = offsets.size() - 1;
#pragma omp parallel for schedule(dynamic, 1024)
  for (std::size_t v = 0; v < vertices; ++v) std::sort(targets.data() + offsets[v], targets.data() + offsets[v + 1]);

  std::uint64_t kept = 0;
  for (std::size_t v = 0; v < vertices; ++v) {
    const std::uint64_t first = std::exchange(offsets[v], kept);
    for (std::uint64_t edge = first; edge < offsets[v + 1]; ++edge) {
      if (edge == first || targets[edge] != targets[kept - 1]) targets[kept++] = targets[edge];
    }
  }
  offsets.back() = kept;
  targets.resize(kept);
}

}  // namespace

Graph::Graph(EdgeList list) : ids(std::move(list.ids)), is_undirected(list.is_undirected) {
  group_edges(list, offsets, targets);
  drop_repeats(offsets, targets);
}

std::optional<Vertex> Graph::vertex_with_id(std::uint64_t id) const {
  const std::uint64_t v =
      ids.empty() ? id : static_cast<std::uint64_t>(std::ranges::lower_bound(ids, id) - ids.begin());
  if (v >= vertices() || id_of(static_cast<Vertex>(v)) != id) return std::nullopt;
  return static_cast<Vertex>(v);
}

void Budget::require_room(double vertices, double edges, bool is_undirected, const std::string& what) const {
  // A vertex has an offset, and a depth and a place in a queue both for a variant and for the reference.
  const double vertex_bytes = sizeof(std::uint64_t) + 4 * sizeof(Vertex);
  const double edge_bytes = sizeof(Edge) + (is_undirected ? 2.0 : 1.0) * sizeof(Vertex);
  gpulab::require_memory(vertices * vertex_bytes + edges * edge_bytes, what, max_memory);
  if (vertices > most_vertices) {
    throw gpulab::InputError(fmt::format("{} has {:.0f} vertices, and the most is {}", what, vertices, most_vertices));
  }
}

}  // namespace bfs
