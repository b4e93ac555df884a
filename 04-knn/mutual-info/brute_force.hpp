// One row's part by brute force: meet every row to find the k nearest, and then meet them all again to count.
#pragma once

#include "batch.hpp"
#include "counting.hpp"
#include "view.hpp"

namespace mutual_info {

// Returns the term of a slot whose whole chunk has been paired up.
template <class AnyView, class List>
constexpr std::uint32_t term_by_brute_force(const Task& task, const Batch& batch, std::size_t slot) {
  const Estimator& estimator = task.estimator;
  const auto chunk = static_cast<std::uint32_t>(slot / estimator.n);
  const auto row = static_cast<std::uint32_t>(slot % estimator.n);
  const AnyView view(estimator, batch.rows, chunk, row);

  auto nearest = batch.list<List>(estimator, slot);
  for (std::uint32_t other = 0; other < estimator.n; ++other) {
    const float score = view.joint_score(other);
    if (score < nearest.bar() && estimator.allows(row, other)) nearest.offer(other, score);
  }

  const Limits limits = limits_of(estimator.algorithm, view, nearest);
  const Counts all = count_within(view, limits, 0, estimator.n);
  return task.record(batch.first_chunk + chunk, row, less_window(all, estimator, view, limits, row));
}

}  // namespace mutual_info
