// The answer in float64, and the check of a variant's answer against it.
//
// Ties allow several right lists, so distances are held against the reference, and indexes never are.
#pragma once

#include <span>
#include <vector>

#include "search.hpp"

namespace knn {

// Every function reads only the input of its Task.
class Reference {
 public:
  // A brief one covers only a few queries, for someone who wants the answer soon.
  Reference(const Task& task, std::uint64_t seed, bool is_brief = false);

  // Each throws WrongAnswer.
  void check_lists(const Task& task, std::span<const std::uint32_t> neighbours, std::span<const float> distances) const;
  void check_counts(const Task& task, std::span<const std::uint32_t> counts) const;

  // All the queries, or a sample of them.
  std::size_t queries_covered() const { return queries_.size(); }

  // A point within rounding of the radius may be counted or not.
  struct CountRange {
    std::uint32_t least = 0;
    std::uint32_t most = 0;
  };

 private:
  std::vector<std::size_t> queries_;
  std::vector<double> distances_;   // k for each of those
  std::vector<CountRange> counts_;  // or one of these
};

}  // namespace knn
