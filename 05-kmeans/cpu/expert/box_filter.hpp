// Part of cells.cpp: the candidates of a box, which are the centroids that could be the nearest to some point in it.
#pragma once

#include <vector>

#include "cpu/expert/tile.hpp"

namespace kmeans::cpu {

class BoxFilter {
 public:
  explicit BoxFilter(const Job& job)
      : dims_(job.shape.dims), centroids_(job.centroids), coordinates_(in_whole_vectors(job.shape.k) * dims_) {}

  // `low` and `high` are the box's corners, and `before` the candidates of a box around it.
  void keep_candidates(const float* low, const float* high, Indexes before, std::vector<std::uint32_t>& kept);

 private:
  void gather(Indexes clusters);
  Floats coordinate(std::size_t first, std::size_t d) const { return load(&coordinates_[first * dims_ + d * lanes]); }
  std::uint32_t nearest_to_middle(const float* low, const float* high, std::size_t count) const;

  std::size_t dims_;
  const float* centroids_;
  std::vector<float> coordinates_;  // of the gathered centroids, each in a lane of its own
};

}  // namespace kmeans::cpu
