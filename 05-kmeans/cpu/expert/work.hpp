// What the parts of a pass take for each point, roughly, for choosing between methods. The unit is the time in which a
// point of a tile meets one centroid by its score. The numbers are fitted to timings on CPUs with AVX-512.
#pragma once

#include "cpu/expert/vectors.hpp"
#include "lloyd.hpp"

namespace kmeans::cpu {

class Work {
 public:
  // A core does two vector instructions in a cycle, and a score takes one for each coordinate and five to rank it.
  explicit Work(Shape shape) : shape_(shape), cycle_(2.0 * lanes / (shape.dims + 5.0)) {}

  double cycles(double count) const { return count * cycle_; }
  double distance() const { return (2.0 * shape_.dims + 3) / (shape_.dims + 5.0); }
  double loading() const { return cycles(0.3 * shape_.dims + 1); }
  double full_search() const { return shape_.k + loading(); }
  // For each group that a point searches by itself.
  double gathering() const { return loading() + cycles(14); }
  double keeping_bounds(std::size_t groups) const { return cycles(6 + 2.0 * static_cast<double>(groups)); }

 private:
  Shape shape_;
  double cycle_;
};

}  // namespace kmeans::cpu
