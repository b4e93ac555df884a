// Step 3: go bottom-up on the large levels. Read direction.hpp first, and tally.hpp.
//
// A bit for each vertex says whether it is reached. That is a 32nd of the depths, and stays in the cache. Bottom-up
// reads one bitmap and writes another, and a vertex that it finds reached can only be in the frontier: an older one
// would have reached us already. Top-down shares out the frontier's edges, not its vertices, so a hub holds nobody up.
#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "job.hpp"

namespace bfs::cpu {
namespace {

using Word = std::uint64_t;

constexpr Vertex word_bits = 64;
constexpr Vertex task_words = 16;
constexpr Vertex task_size = task_words * word_bits;  // the vertices, or the edges, that a thread takes at a time
constexpr std::uint64_t least_parallel_edges = 8192;  // fewer take one core less time than it takes to wake the others

constexpr Word bit_of(Vertex v) { return Word{1} << v % word_bits; }

template <class Visit>
void for_each_bit(Word bits, Vertex word, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(word * word_bits + static_cast<Vertex>(std::countr_zero(bits)));
}

struct Frontier {
  Vertex* vertices;
  std::uint64_t* edges_before;
};

class Search {
 public:
  Search(const Job& job, Workspace& cpu)
      : job_(job),
        threads_(cpu.threads()),
        reversed_(&job.problem->reversed_graph()),
        thresholds_(job.problem->thresholds()),
        words_((job.n + word_bits - 1) / word_bits),
        bitmaps_{cpu.scratch<Word>(words_), cpu.scratch<Word>(words_)},
        queues_{{cpu.scratch<Vertex>(job.n), cpu.scratch<std::uint64_t>(job.n)},
                {cpu.scratch<Vertex>(job.n), cpu.scratch<std::uint64_t>(job.n)}} {}

  void run() {
    job_.log->start();
    reset();
    while (course_.phase != Phase::done) {
      if (course_.phase == Phase::top_down) top_down();
      if (course_.phase == Phase::bottom_up) bottom_up();
      if (course_.phase == Phase::gather) gather();
      job_.log->phase(course_);
      course_.advance(std::exchange(found_, 0), thresholds_);
    }
  }

 private:
  Word* reached() const { return bitmaps_[course_.bitmap]; }
  Word* other() const { return bitmaps_[course_.bitmap ^ 1]; }
  std::uint64_t degree(Vertex v) const { return job_.offsets[v + 1] - job_.offsets[v]; }

  void visit(Vertex v, Vertex parent) const {
    job_.depths[v] = course_.level;
    if (job_.parents != nullptr) job_.parents[v] = parent;
  }

  void reset() {
#pragma omp parallel for num_threads(threads_)
    for (Vertex first = 0; first < job_.n; first += task_size) {
      std::fill_n(job_.depths + first, std::min(task_size, job_.n - first), unreached);
      if (job_.parents != nullptr) std::fill_n(job_.parents + first, std::min(task_size, job_.n - first), unreached);
    }
    course_ = {};
    std::fill_n(reached(), words_, 0);
    if (job_.n % word_bits != 0) reached()[words_ - 1] = ~(bit_of(job_.n) - 1);  // these bits have no vertices
    reached()[job_.source / word_bits] |= bit_of(job_.source);
    visit(job_.source, job_.source);
    append({&job_.source, 1});
    course_.advance(std::exchange(found_, 0), thresholds_);
  }

  void append(std::span<const Vertex> vertices) {
    if (vertices.empty()) return;
    Tally ours = 0;
    for (const Vertex v : vertices) ours += tally_of(1, degree(v));
    Tally before = 0;
#pragma omp atomic capture
    {
      before = found_;
      found_ += ours;
    }
    const Frontier& next = queues_[course_.queue ^ 1];
    for (const Vertex v : vertices) {
      next.vertices[vertices_in(before)] = v;
      next.edges_before[vertices_in(before)] = edges_in(before);
      before += tally_of(1, degree(v));
    }
  }

  // True for exactly one caller.
  bool claim(Vertex v) const {
    Word& word = reached()[v / word_bits];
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
    std::array<Vertex, task_size> found;
    std::array<Vertex, task_size> finders;
    std::size_t count = 0;
    const auto [vertices, before] = queues_[course_.queue];
    for (auto place = std::upper_bound(before, before + vertices_in(course_.size), first) - before - 1; first < last; ++place) {
      const Vertex v = vertices[place];
      const Vertex* row = job_.targets + job_.offsets[v];
      for (const std::uint64_t end = std::min(last, before[place] + degree(v)); first < end; ++first) {
        const Vertex neighbour = row[first - before[place]];
        if (!claim(neighbour)) continue;
        finders[count] = v;
        found[count++] = neighbour;
      }
    }
    // Only now, as each atomic operation would wait for the cache miss of the store before it.
    for (std::size_t i = 0; i < count; ++i) visit(found[i], finders[i]);
    append({found.data(), count});
  }

  void top_down() {
    const std::uint64_t edges = edges_in(course_.size);
#pragma omp parallel for num_threads(threads_) schedule(dynamic) if (edges > least_parallel_edges)
    for (std::uint64_t first = 0; first < edges; first += task_size) {
      expand(first, std::min(edges, first + task_size));
    }
  }

  // Returns the word's bits for the next level. A vertex with no edge at all counts as reached from now on, which
  // spares the later levels from looking at it.
  Word find_parents(Vertex word, Vertex& count) const {
    const Word* bitmap = reached();
    Word bits = bitmap[word];
    for_each_bit(~bits, word, [&](Vertex v) {
      const std::span<const Vertex> sources = reversed_->neighbours(v);
      const auto parent = std::ranges::find_if(sources, [&](Vertex u) { return bitmap[u / word_bits] & bit_of(u); });
      if (sources.empty() && reversed_->is_undirected) bits |= bit_of(v);
      if (parent == sources.end()) return;
      visit(v, *parent);
      bits |= bit_of(v);
      ++count;
    });
    return bits;
  }

  void bottom_up() {
    Vertex count = 0;
#pragma omp parallel for num_threads(threads_) schedule(dynamic, 4 * task_words) reduction(+ : count)
    for (Vertex word = 0; word < words_; ++word) {
      // Each row starts with a cache miss, and the search's branches keep the processor from seeing the next coming.
      if (word + 1 < words_) {
        for_each_bit(~reached()[word + 1], word + 1, [&](Vertex v) { __builtin_prefetch(reversed_->neighbours(v).data()); });
      }
      other()[word] = find_parents(word, count);
    }
    found_ = tally_of(count, 0);
  }

  // The frontier is what the last bottom-up level added to the bitmap.
  void gather() {
#pragma omp parallel for num_threads(threads_)
    for (Vertex first = 0; first < words_; first += task_words) {
      std::array<Vertex, task_size> found;
      std::size_t count = 0;
      for (Vertex word = first; word < std::min(words_, first + task_words); ++word) {
        for_each_bit(reached()[word] & ~other()[word], word, [&](Vertex v) {
          if (job_.depths[v] != unreached) found[count++] = v;
        });
      }
      append({found.data(), count});
    }
  }

  Job job_;
  unsigned threads_;
  const Graph* reversed_;
  Thresholds thresholds_;
  Vertex words_;
  Word* bitmaps_[2];
  Frontier queues_[2];
  Course course_;
  alignas(64) Tally found_ = 0;  // every thread writes it, so it has a cache line to itself
};

}  // namespace

Plan direction_switch(const Job& job, Workspace& cpu) {
  require_tally_fits(job.problem->graph);
  cpu.avoid_most_work();
  job.log->switches_direction = true;
  return {[search = Search(job, cpu)]() mutable { search.run(); }};
}

}  // namespace bfs::cpu
