// A pass over the points that adds to something of each point's cluster, on several cores.
#pragma once

#include <algorithm>
#include <vector>

#include "lloyd.hpp"

namespace kmeans {

// Calls `visit(i, cluster)` for each point whose label is a cluster. A thread has a share of the clusters to itself, so
// a cluster's points come in order, and its sums are the same on every machine.
template <class Visit>
void visit_by_cluster(Shape shape, const std::vector<std::uint32_t>& labels, const Visit& visit) {
  // Each share reads all the labels, which pays only if the points are much longer.
  const std::size_t shares = std::clamp(shape.dims / 8, 1U, std::min(shape.k, 16U));
#pragma omp parallel for if (shares > 1 && shape.n > 10'000)
  for (std::size_t share = 0; share < shares; ++share) {
    const std::size_t first = shape.k * share / shares;
    const std::size_t end = shape.k * (share + 1) / shares;
    for (std::size_t i = 0; i < shape.n; ++i) {
      if (labels[i] >= first && labels[i] < end) visit(i, std::size_t{labels[i]});
    }
  }
}

}  // namespace kmeans
