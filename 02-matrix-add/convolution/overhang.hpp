// Spares the plain steps a problem on which they would take minutes for next to nothing.
#pragma once

#include <algorithm>

#include "harness/workspace.hpp"
#include "shape.hpp"

namespace convolution {

// For a step that visits all of a filter's columns, even if the picture is far narrower than the filter.
inline void skip_if_far_too_wide(const Shape& shape, const gpulab::Workspace& workspace) {
  const auto rows_visited = static_cast<double>(std::min<Index>(shape.side(), shape.rows));
  const double visits = static_cast<double>(shape.pixels()) * rows_visited * shape.side();
  if (shape.side() > 16 * shape.cols && visits > 1e8) {
    workspace.skip_unless_named("it would spend nearly all its time on weights that lie outside the picture");
  }
}

}  // namespace convolution
