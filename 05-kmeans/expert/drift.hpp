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
//   2. A point stays if the scores of scores.hpp prove that its gap is still above zero. That renews its label.
//   3. The rest get exact distances. Only those that move touch the totals.
#pragma once

#include <bit>
#include <cstdint>

namespace kmeans {

// The points that a block puts through the tests together.
inline constexpr unsigned round_size = 4096;

// During the run, each word of the array of labels holds an expiry too. That is a float which is not negative, and its
// lowest bits give way to the label. Cutting them off can only make the label expire sooner.
constexpr std::uint32_t label_mask(std::uint32_t k) { return std::bit_ceil(k) - 1; }

}  // namespace kmeans
