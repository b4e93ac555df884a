// The plan of steps 6 and 7, for many dimensions and clusters. It rests on scores.hpp.
//
//   1. Once: make a rough copy of the points, centred, scaled, and perhaps in half precision.
//   2. Score every point against every centroid: a matrix product, which is never stored. Each score is lowered by its
//      centroid's slack. The centroids fall into eight groups, and a thread keeps only the two least scores of its
//      group. The best of all sets a bar, and those that come below it are the point's suspects.
//   3. Nearly every point has one suspect, which is its label. For the others, work out the suspects' exact distances.
//      Only the points that move touch the totals, as in step 5.
//   4. Move the centroids, and make their rough copy.
#pragma once

#include "harness/errors.hpp"
#include "lloyd.hpp"
#include "scores.hpp"

namespace kmeans {

// Centroid c has place c / groups in group c % groups.
inline constexpr std::uint32_t groups = 8;

// What one group has to say of one point: a place in it, or one of these.
using Suspect = std::uint16_t;
inline constexpr Suspect nobody = 0xFFFF;
inline constexpr Suspect everybody = 0xFFFE;  // two are close, and so a third might be

constexpr Suspect name_suspect(const Podium<float, std::uint32_t>& group, float bar) {
  const std::uint32_t if_any = group.second > bar ? group.winner : everybody;
  return static_cast<Suspect>(group.best > bar ? nobody : if_any);
}

inline void require_suspects_fit(Shape shape) {
  if (shape.dims > most_scored_dims || shape.k > groups * everybody) {
    throw gpulab::Skip("it is for up to 65,536 dimensions and 524,272 clusters");
  }
}

}  // namespace kmeans
