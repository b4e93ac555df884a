// What the step `tree` holds in memory for a batch, in CUDA and in OpenCL.
//
// Each chunk has a k-d tree of its joint rows, in which every row finds its limits. Two more trees count: one holds the
// values of x and one those of y. A surrogate only pairs those values differently, so these two serve every chunk.
#pragma once

#include "../../expert/tree_shape.hpp"
#include "estimator.hpp"

namespace mutual_info {

// In a joint tree, y follows x with no padding between them.
constexpr std::uint32_t joint_dims(const Estimator& estimator) { return estimator.x_dims + estimator.y_dims; }

// The two trees that count are built together, as two chunks, so the narrower variable is padded.
constexpr std::uint32_t marginal_dims(const Estimator& estimator) { return std::max(estimator.x_dims, estimator.y_dims); }

inline void require_few_joint_dims(const Estimator& estimator) {
  if (joint_dims(estimator) <= knn::most_tree_dims) return;
  throw gpulab::Skip("its tree takes at most 16 coordinates of x and y together, as in more it rules out little");
}

}  // namespace mutual_info
