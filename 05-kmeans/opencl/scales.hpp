// The scales of fixed_point.hpp, for every step whose sums are integers. You can use it without reading scales.cpp.
#pragma once

#include "opencl/job.hpp"

namespace kmeans::opencl {

class Scales {
 public:
  Scales(const Job& job, Workspace& gpu);

  // Begins a run. It reads the points once more, to find how large each column's values are.
  void find(Queue queue) const;
  // Ends a run. Throws Skip if the scales were too coarse for the clusters that it has found.
  // `finish` enqueues what the labels still need. It follows the small copies, so that they need not wait for it.
  void require_fine_enough(Queue queue, const gpulab::Action& finish = nullptr) const;

  // The three parts of find(), for a task graph.
  void zero_reach(Queue queue) const;
  void measure_reach(Queue queue) const { measure(false, queue); }
  void choose(Queue queue) const;

  cl::Buffer of_columns;
  cl::Buffer reach;  // how far each column's farthest value lies from its first

 private:
  void measure(bool measures_losses, Queue queue) const;

  Job job_;
  Kernel measure_columns_;
  Kernel choose_scales_;
  std::size_t reach_groups_;
  std::size_t column_groups_;
};

}  // namespace kmeans::opencl
