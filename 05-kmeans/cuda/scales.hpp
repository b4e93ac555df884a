// The scales of fixed_point.hpp, for every step whose sums are integers. You can use it without reading scales.cu.
#pragma once

#include <memory>

#include "cuda/job.hpp"

namespace kmeans::cuda {

class Scales {
 public:
  Scales(const Job& job, Workspace& gpu);

  // Begins a run. It reads the points once more, to find how large each column's values are.
  void find(cudaStream_t stream = nullptr) const;
  // Ends a run. Throws Skip if the scales were too coarse for the clusters that it has found.
  void require_fine_enough(cudaStream_t stream = nullptr) const;

  // The three parts of find(), for a task graph.
  void zero_reach(cudaStream_t stream) const;
  void measure_reach(cudaStream_t stream) const { measure(nullptr, stream); }
  void choose(cudaStream_t stream) const;

  float* of_columns;  // on the device
  float* reach;       // on the device: how far each column's farthest value lies from its first

 private:
  void measure(const float* scales, cudaStream_t stream) const;

  Job job_;
  unsigned reach_blocks_;
  unsigned column_blocks_;
  std::shared_ptr<void> on_host_;  // the scales and then the centroids; pinned, so that one wait serves both copies
};

}  // namespace kmeans::cuda
