// Roughly how many of a core's cycles the parts of a pass take for each point, for choosing between methods. A wrong
// guess makes a run slower, but its labels are still right. The plain numbers were fitted to timings on Xeon cores.
#pragma once

#include "cpu/expert/vectors.hpp"
#include "lloyd.hpp"

namespace kmeans::cpu {

struct Cycles {
  // A core does two vector instructions in a cycle. A few of them go on ranking the result.
  explicit Cycles(Shape shape)
      : score((shape.dims + 5.0) / (2 * lanes)),
        distance((2.0 * shape.dims + 3) / (2 * lanes)),
        loading(0.3 * shape.dims + 1),
        gathering(loading + 14),
        full_search(loading + shape.k * score) {}

  static double keeping_bounds(std::size_t groups) { return 6 + 2 * static_cast<double>(groups); }

  double score;  // these two are for one centroid
  double distance;
  double loading;    // into a tile
  double gathering;  // into a tile for one group of centroids, and taking the result back
  double full_search;
};

}  // namespace kmeans::cpu
