// Whether fixed point was precise enough for a run. A variant asks this at its own end, inside the clock, of the input
// and of its own results. The reference has no part in it.
//
// One huge value gives its column a coarse scale, and the small values beside it then lose digits. That is harmless
// where the loss is no more than float32's own rounding of the centroid, or is tiny beside the width of the cluster.
// The input alone cannot tell, since a width is known only once there are clusters. So there are three tests, and each
// looks only at the clusters that the one before has left in doubt:
//
//   1. A centroid passes if none of its coordinates is near zero. This needs neither points nor labels.
//   2. A cluster passes as soon as enough of its points have been seen to prove it wide. Two are usually enough.
//   3. A cluster passes if its columns really lose little or nothing, as columns of whole numbers do.
//
// The device does test 3 far faster than the host can look through all the labels. So test 2 first gets only a few.
#pragma once

#include <functional>
#include <span>

#include "lloyd.hpp"

namespace kmeans {

// A loss is tiny if it is at most this share of the width of its cluster.
inline constexpr float harmless_share = 0x1p-16F;

// What a run in fixed point has ended with.
struct FixedPointRun {
  std::span<const float> scales;  // of each column
  std::span<const float> centroids;
  // Fills `labels` with those from point `first` on. They are on the device, so only those that are needed are fetched.
  std::function<void(std::size_t first, std::span<std::uint32_t> labels)> read_labels;
  // Fills `losses` with the most that rounding takes from any value of each column. No mean can lose more.
  std::function<void(std::span<float> losses)> measure_losses;
};

// Throws Skip if rounding to fixed point may have moved a centroid visibly.
void require_harmless_rounding(Shape shape, std::span<const float> points, const FixedPointRun& run);

}  // namespace kmeans
