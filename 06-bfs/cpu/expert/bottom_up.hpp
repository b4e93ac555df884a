// One level from the bottom up, for phases.hpp.
//
// It reads one bitmap and writes another. A vertex that it finds reached can only be in the frontier, since an older
// one would have reached us already, so the frontier needs no bitmap of its own.
//
// The obvious loop takes a vertex, walks its edges and breaks out at the first parent. But no processor can guess where
// that will be, and each wrong guess also stops it from fetching the next row. So a thread lists a task's vertices, and
// in each round all on the list try their next few edges, with no branch. Those that fail are listed again.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "cpu/job.hpp"

namespace bfs::cpu {

using Word = std::uint64_t;

inline constexpr Vertex word_bits = 64;
inline constexpr Vertex task_words = 16;
// The vertices, or the edges, that a thread takes at a time.
inline constexpr Vertex task_size = task_words * word_bits;

constexpr Word bit_of(Vertex v) { return Word{1} << v % word_bits; }

template <class Visit>
void for_each_bit(Word bits, Vertex word, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(word * word_bits + static_cast<Vertex>(std::countr_zero(bits)));
}

// The edges by which a task has reached new vertices.
struct Finds {
  // It always writes, and only sometimes counts, which takes no branch.
  void add_if(bool is_found, Edge edge) {
    edges[count] = edge;
    count += is_found ? 1 : 0;
  }
  std::span<const Edge> all() const { return {edges.data(), count}; }

  std::array<Edge, task_size> edges;
  std::size_t count = 0;
};

class BottomUpTask {
 public:
  BottomUpTask(const Graph& reversed, const Word* reached) : reversed_(reversed), reached_(reached) {}

  // For the words from `first` up to `last`, of which it writes those of `reached_next`.
  void run(Vertex first, Vertex last, Word* reached_next, Finds& finds) {
    std::size_t size = 0;
    for (Vertex word = first; word < last; ++word) reached_next[word] = list_unreached(word, size);
    while (size > 0) size = try_next_edges(size, finds);
    for (const Edge& edge : finds.all()) reached_next[edge.to / word_bits] |= bit_of(edge.to);
  }

 private:
  static constexpr std::uint32_t probes = 2;
  static constexpr std::size_t fetch_ahead = 16;

  struct Candidate {
    const Vertex* sources;  // those that it has not tried yet
    std::uint32_t left;
    Vertex vertex;
  };

  // A vertex with no edge at all counts as reached from now on, which spares the later levels from looking at it.
  Word list_unreached(Vertex word, std::size_t& size) {
    Word without_edges = 0;
    for_each_bit(~reached_[word], word, [&](Vertex v) {
      const std::span<const Vertex> sources = reversed_.neighbours(v);
      list_[size] = {sources.data(), static_cast<std::uint32_t>(sources.size()), v};
      size += sources.empty() ? 0 : 1;
      without_edges |= Word{sources.empty()} << v % word_bits;
    });
    return reached_[word] | (reversed_.is_undirected ? without_edges : 0);
  }

  // Returns the size of the list for the next round.
  std::size_t try_next_edges(std::size_t size, Finds& finds) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size; ++i) {
      __builtin_prefetch(list_[std::min(i + fetch_ahead, size - 1)].sources);
      const auto [sources, left, v] = list_[i];
      const std::uint32_t tried = std::min(probes, left);
      unsigned hits = 0;
      for (std::uint32_t probe = 0; probe < probes; ++probe) {
        const Vertex u = sources[std::min(probe, tried - 1)];  // a short row tries its last edge again
        hits |= static_cast<unsigned>(reached_[u / word_bits] >> u % word_bits & 1) << probe;
      }
      finds.add_if(hits != 0, {sources[static_cast<unsigned>(std::countr_zero(hits)) % probes], v});
      list_[kept] = {sources + tried, left - tried, v};
      kept += static_cast<std::size_t>(hits == 0) & static_cast<std::size_t>(left > tried);
    }
    return kept;
  }

  const Graph& reversed_;
  const Word* reached_;
  std::array<Candidate, task_size> list_;
};

}  // namespace bfs::cpu
