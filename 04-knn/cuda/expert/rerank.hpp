// Launches the rerank of expert/groups.hpp, and owns the estimates that it reads.
#pragma once

#include "cuda/job.hpp"
#include "expert/filter.hpp"

namespace knn::cuda {

inline Machine machine_of(const Workspace& gpu) {
  return {std::size_t{gpu.resident_blocks(256)} * 256, 1024, 4096};
}

// A round's estimates, as the bits of floats that are not negative: a row of groups for each slot of its queries.
struct Estimates {
  int* least;
  int* second;  // only for groups of several runs
};

// Some of each chunk's queries, or with no arrays all of them.
struct Selection {
  constexpr std::uint32_t count(const Search& search, std::uint32_t chunk) const {
    return counts != nullptr ? counts[chunk] : search.chunk_queries();
  }
  constexpr std::uint32_t query(const Search& search, std::uint32_t chunk, std::uint32_t index) const {
    const std::uint32_t place = chunk * search.chunk_queries() + index;
    return queries != nullptr ? queries[place] : place;
  }

  std::uint32_t* counts = nullptr;
  std::uint32_t* queries = nullptr;
};

// How far a product's estimates can be trusted, and where the queries go for which that is not enough.
struct Doubt {
  Precision precision = float_precision;
  const float* query_norms = nullptr;  // squared lengths in the quantised copy, by slot; none if estimates are exact
  const float* scales = nullptr;       // of each chunk's copy; none if they are 1
  HardCount* hard_count = nullptr;
  Selection hard{};
  bool is_given_up = false;  // there are no estimates, and every query is hard
};

class Rerank {
 public:
  // Its rounds are sized for `bytes`.
  Rerank(const Task& task, const Layout& layout, Workspace& gpu, std::size_t bytes = RoundSize::usual_bytes);

  void operator()(const Round& round, const Selection& selection, const Doubt& doubt = {}) const;

  std::uint32_t round_blocks() const { return round_size_.blocks; }
  Estimates estimates() const { return {estimates_, estimates_ + round_size_.estimates / 2}; }

 private:
  Task task_;
  Groups groups_;
  RerankShape shape_;
  RoundSize round_size_;
  int* estimates_;
  unsigned long long* lists_;
};

}  // namespace knn::cuda
