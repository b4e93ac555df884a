// The plan of `movers`: prove that a point stays in its cluster, if possible without even reading it.
//
// A point's gap is its distance to the second nearest centroid, less that to the nearest. When the centroids move, the
// gap shrinks by at most the step of the point's own centroid plus the longest step of any. A cluster's drift is the
// total of those two steps over all iterations so far. So a label stays right until its cluster's drift has grown by
// the gap. The drift at which that happens is the label's expiry.
//
// An iteration puts the points through three tests. Each costs more than the one before, and gets fewer points:
//
//   1. A point whose label has not expired stays.
//   2. Any other is scored against every centroid, as scores.hpp explains. That gives its nearest, and a new gap.
//   3. If rounding could explain that gap, the point gets exact distances.
//
// Only the points that move touch the totals.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "harness/workspace.hpp"

namespace kmeans {

// The points that a block puts through the tests together.
inline constexpr unsigned round_size = 4096;

// The scorers of centroids that it keeps in shared memory at a time. One is a centroid and a further number.
constexpr unsigned scorer_fours(unsigned width) { return width / 4 + 1; }
constexpr unsigned scorers_at_once(unsigned width) { return 320 / scorer_fours(width) / 4 * 4; }

// The points that each of at most `blocks` blocks takes. It is enough to keep half of a block's warps busy.
constexpr std::uint32_t stretch_for(std::uint32_t n, std::size_t blocks) {
  constexpr std::size_t of_a_warp = 128;
  return static_cast<std::uint32_t>(std::max<std::size_t>(gpulab::divide_up(n, blocks * of_a_warp), 4) * of_a_warp);
}

// During the run, each word of the array of labels holds an expiry too. That is a float which is not negative, and its
// lowest bits give way to the label. Cutting them off can only make the label expire sooner.
constexpr std::uint32_t label_mask(std::uint32_t k) { return std::bit_ceil(k) - 1; }

}  // namespace kmeans
