#include "cpu/expert/box_filter.hpp"

#include <algorithm>

#include "expert/scores.hpp"

namespace kmeans::cpu {

void BoxFilter::gather(Indexes clusters) {
  const std::size_t dims = dims_;
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    const float* centroid = centroids_ + clusters[i] * dims;
    float* column = &coordinates_[i / lanes * dims * lanes + i % lanes];
    for (std::size_t d = 0; d < dims; ++d) column[d * lanes] = centroid[d];
  }
}

// Returns its place among those gathered. A tie goes to the first.
std::uint32_t BoxFilter::nearest_to_middle(const float* low, const float* high, std::size_t count) const {
  TopTwo<Floats, Bits> nearest;
  for (std::size_t first = 0; first < count; first += lanes) {
    Floats squared{};
    for (std::size_t d = 0; d < dims_; ++d) {
      const Floats gap = coordinate(first, d) - (low[d] + (high[d] - low[d]) / 2);
      squared += gap * gap;
    }
    nearest.offer(lane_numbers() < static_cast<int>(count - first) ? squared : infinity,
                  Bits{} + static_cast<int>(first));
  }
  std::uint64_t best = UINT64_MAX;  // a distance's bits, above its place
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const std::uint64_t bits = std::bit_cast<std::uint32_t>(+nearest.best[lane]);
    best = std::min(best, bits << 32 | (static_cast<std::size_t>(nearest.winner[lane]) + lane));
  }
  return static_cast<std::uint32_t>(best);
}

// The centroid nearest to the middle of the box is kept. Another is dropped if it is farther than that one even from
// the corner that favours it most, by more than rounding could explain, or if it is a later copy of that one.
void BoxFilter::keep_candidates(const float* low, const float* high, Indexes before, std::vector<std::uint32_t>& kept) {
  if (before.size() == 1) return kept.assign(1, before[0]);
  gather(before);
  const std::uint32_t central = nearest_to_middle(low, high, before.size());
  const float* rival = centroids_ + before[central] * dims_;
  const auto are_candidates = [&](std::size_t first) {
    Floats own{};
    Floats rivals{};
    Bits differs{};
    for (std::size_t d = 0; d < dims_; ++d) {
      const Floats centroid = coordinate(first, d);
      const Floats corner = centroid > rival[d] ? Floats{} + high[d] : Floats{} + low[d];
      differs |= centroid != rival[d];
      own += (corner - centroid) * (corner - centroid);
      rivals += (corner - rival[d]) * (corner - rival[d]);
    }
    return (own <= rivals * (1 + 0x1p-16F) + 0x1p-120F) &
           (differs | (lane_numbers() <= static_cast<int>(central - first)));
  };
  kept.clear();
  for_each_where(before.size(), are_candidates, [&](std::size_t i) { kept.push_back(before[i]); });
}

}  // namespace kmeans::cpu
