// The phases of expert/search_state.hpp.
//
// A bit for each vertex says whether it is reached. That is a 32nd of the depths, and stays in the cache. Top-down
// shares out the frontier's edges, not its vertices, so a hub holds nobody up. Bottom-up is in bottom_up.hpp.
#pragma once

#include <utility>

#include "bottom_up.hpp"
#include "expert/search_state.hpp"

namespace bfs::cpu {

// Fewer take one core less time than it takes to wake the others.
inline constexpr std::uint64_t least_parallel_edges = 2048;

struct Frontier {
  Frontier(Workspace& cpu, Vertex n) : vertices(cpu.scratch<Vertex>(n)), edges_before(cpu.scratch<std::uint64_t>(n)) {}

  Vertex* vertices;
  std::uint64_t* edges_before;
};

class Search {
 public:
  // `reversed` may be null, if the thresholds rule bottom-up out.
  Search(const Job& job, Workspace& cpu, unsigned threads, const Graph* reversed, Thresholds thresholds)
      : job_(job),
        threads_(threads),
        reversed_(reversed),
        thresholds_(thresholds),
        words_((job.n + word_bits - 1) / word_bits),
        bitmaps_{cpu.scratch<Word>(words_), cpu.scratch<Word>(words_)},
        queues_{Frontier(cpu, job.n), Frontier(cpu, job.n)} {
    require_tally_fits(job.problem->graph);
    cpu.avoid_most_work();
    job.log->switches_direction = true;
  }

  void reset(Vertex source) {
    // Depths that other cores have written are in their caches, and slow for this one to reach.
    constexpr Vertex least_parallel_vertices = 1 << 16;
#pragma omp parallel for num_threads(threads_) if (job_.n > least_parallel_vertices)
    for (Vertex first = 0; first < job_.n; first += task_size) {
      std::fill_n(job_.depths + first, std::min(task_size, job_.n - first), unreached);
      if (job_.parents != nullptr) std::fill_n(job_.parents + first, std::min(task_size, job_.n - first), unreached);
    }
    state_ = {};
    std::fill_n(reached(), words_, 0);
    if (job_.n % word_bits != 0) reached()[words_ - 1] = ~(bit_of(job_.n) - 1);  // these bits have no vertices
    reached()[source / word_bits] |= bit_of(source);
    Finds start;
    start.add_if(true, {source, source});
    visit(start);
    append(start);
    state_.advance(std::exchange(found_, 0), thresholds_);
  }

  void run_phase() {
    if (state_.phase == Phase::done) return;
    if (state_.phase == Phase::top_down) top_down();
    if (state_.phase == Phase::bottom_up) bottom_up();
    if (state_.phase == Phase::gather) gather();
    log_phase(*job_.log, state_);
    state_.advance(std::exchange(found_, 0), thresholds_);
  }

  const SearchState& state() const { return state_; }
  Vertex* queue() const { return queues_[state_.queue].vertices; }

  // For `auto`, whose narrow levels have gone on in queue(), and have set no bits. Their frontier is the `size`
  // vertices from place `front`, and finds those of depth `level`.
  void take_over(std::size_t front, std::size_t size, std::uint32_t level) {
    if (level == state_.level) return;
    const std::size_t back = size == 0 ? 0 : front + size;  // at the end, nobody needs the bits
#pragma omp parallel for num_threads(threads_) if (back > least_parallel_edges)
    for (std::size_t first = 0; first < back; first += task_size) {
      Finds finds;
      for (std::size_t place = first; place < std::min(back, first + task_size); ++place) {
        const Vertex v = queue()[place];
        claim(reached(), v);
        finds.add_if(place >= front, {.from = v, .to = v});
      }
      append(finds);
    }
    state_.level = level - 1;
    state_.advance(std::exchange(found_, 0), thresholds_);
  }

 private:
  Word* reached() const { return bitmaps_[state_.bitmap]; }
  Word* other() const { return bitmaps_[state_.bitmap ^ 1]; }
  std::uint64_t degree(Vertex v) const { return job_.offsets[v + 1] - job_.offsets[v]; }

  void visit(const Finds& finds) const {
    for (const Edge& edge : finds.all()) {
      job_.depths[edge.to] = state_.level;
      if (job_.parents != nullptr) job_.parents[edge.to] = edge.from;
    }
  }

  void append(const Finds& finds) {
    if (finds.count == 0) return;
    Tally ours = 0;
    for (const Edge& edge : finds.all()) ours += tally_of(1, degree(edge.to));
    Tally before = 0;
#pragma omp atomic capture
    {
      before = found_;
      found_ += ours;
    }
    const Frontier next = queues_[state_.queue ^ 1];
    for (const Edge& edge : finds.all()) {
      next.vertices[vertices_in(before)] = edge.to;
      next.edges_before[vertices_in(before)] = edges_in(before);
      before += tally_of(1, degree(edge.to));
    }
  }

  // True for exactly one caller.
  static bool claim(Word* bitmap, Vertex v) {
    Word& word = bitmap[v / word_bits];
    Word before = 0;
#pragma omp atomic read
    before = word;
    if ((before & bit_of(v)) != 0) return false;
#pragma omp atomic capture
    {
      before = word;
      word |= bit_of(v);
    }
    return (before & bit_of(v)) == 0;
  }

  // The frontier's edges from number `first` up to `last`, counted through the queue.
  void expand(std::uint64_t first, std::uint64_t last) {
    Finds finds;
    Word* bitmap = reached();
    const auto [vertices, before] = queues_[state_.queue];
    for (auto place = std::upper_bound(before, before + vertices_in(state_.size), first) - before - 1; first < last;
         ++place) {
      const Vertex v = vertices[place];
      const Vertex* row = job_.targets + job_.offsets[v];
      for (const std::uint64_t end = std::min(last, before[place] + degree(v)); first < end; ++first) {
        const Vertex neighbour = row[first - before[place]];
        finds.add_if(claim(bitmap, neighbour), {v, neighbour});
      }
    }
    // Only now, as each atomic operation would wait for the cache miss of the store before it.
    visit(finds);
    append(finds);
  }

  void top_down() {
    const std::uint64_t edges = edges_in(state_.size);
#pragma omp parallel for num_threads(threads_) schedule(dynamic) if (edges > least_parallel_edges)
    for (std::uint64_t first = 0; first < edges; first += task_size) {
      expand(first, std::min(edges, first + task_size));
    }
  }

  void bottom_up() {
    std::size_t count = 0;
#pragma omp parallel for num_threads(threads_) schedule(dynamic, 4) reduction(+ : count)
    for (Vertex first = 0; first < words_; first += task_words) {
      Finds finds;
      BottomUpTask(*reversed_, reached()).run(first, std::min(words_, first + task_words), other(), finds);
      visit(finds);
      count += finds.count;
    }
    found_ = tally_of(count, 0);
  }

  // The frontier is what the last bottom-up level added to the bitmap, less the vertices with no edges.
  void gather() {
#pragma omp parallel for num_threads(threads_)
    for (Vertex first = 0; first < words_; first += task_words) {
      Finds finds;
      for (Vertex word = first; word < std::min(words_, first + task_words); ++word) {
        for_each_bit(reached()[word] ^ other()[word], word,
                     [&](Vertex v) { finds.add_if(job_.depths[v] != unreached, {.from = v, .to = v}); });
      }
      append(finds);
    }
  }

  Job job_;
  unsigned threads_;
  const Graph* reversed_;
  Thresholds thresholds_;
  Vertex words_;
  std::array<Word*, 2> bitmaps_;
  std::array<Frontier, 2> queues_;
  SearchState state_;
  Tally found_ = 0;
};

}  // namespace bfs::cpu
