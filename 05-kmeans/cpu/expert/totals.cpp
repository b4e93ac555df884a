#include "cpu/expert/totals.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cpu/expert/vectors.hpp"
#include "expert/known_dims.hpp"

namespace kmeans::cpu {
namespace {

constexpr std::uint32_t no_cluster = UINT32_MAX;
constexpr std::size_t stretch_values = 1 << 14;  // enough work to hand to a thread

// A float64 has 29 bits more than a centroid's float32, and so can bear this much beside the mean with some to spare.
constexpr double most_departed = 0x1p26;

}  // namespace

Totals::Totals(Shape shape, Team team, const float* points, std::uint32_t* labels, Workspace& cpu)
    : shape_(shape),
      team_(team),
      points_(points),
      labels_(labels),
      owner_values_(2 * (shape.centroid_values() + shape.k) +
                    16),  // the gap keeps threads off each other's cache lines
      rows_(cpu.scratch<double>((team.size() + 1) * owner_values_)),
      is_inaccurate_(shape.k) {}

void Totals::reset() {
  team_.for_each(team_.size() + 1, [&](std::size_t owner, unsigned) {
    std::fill_n(rows_ + owner * owner_values_, owner_values_, 0);
    const auto first_label = [&](std::size_t share) { return labels_ + shape_.n * share / (team_.size() + 1); };
    std::fill(first_label(owner), first_label(owner + 1), no_cluster);
  });
}

void Totals::clear(const Row& old) const { std::fill(&old.count, old.departed + shape_.dims, 0); }

void Totals::join(const Row& joined, const float* point, std::size_t dims) {
  ++joined.count;
  ++joined.moves;
  for (std::size_t d = 0; d < dims; ++d) joined.sums[d] += point[d];
}

template <unsigned known_dims>
[[gnu::flatten]] void Totals::move_points(std::size_t first, std::span<const std::uint32_t> new_labels,
                                          unsigned thread) {
  const std::size_t dims = known_dims > 0 ? known_dims : shape_.dims;
  std::uint32_t* labels = labels_ + first;
  const auto move = [&](std::size_t p) {
    const float* point = points_ + (first + p) * dims;
    const std::uint32_t old_label = std::exchange(labels[p], new_labels[p]);
    join(row(thread, labels[p], dims), point, dims);
    if (old_label == no_cluster) return;
    const Row left = row(thread, old_label, dims);
    --left.count;
    ++left.moves;
    for (std::size_t d = 0; d < dims; ++d) left.sums[d] -= point[d];
    for (std::size_t d = 0; d < dims; ++d) left.departed[d] += std::abs(point[d]);
  };
  const std::size_t in_vectors = new_labels.size() / lanes * lanes;
  for_each_where(in_vectors, [&](std::size_t p) { return load(&new_labels[p]) != load(labels + p); }, move);
  for (std::size_t p = in_vectors; p < new_labels.size(); ++p) {
    if (new_labels[p] != labels[p]) move(p);
  }
}

void Totals::relabel(std::size_t first, std::span<const std::uint32_t> new_labels, unsigned thread) {
  for_dims(shape_.dims, [&]<unsigned dims>() { move_points<dims>(first, new_labels, thread); });
}

bool Totals::has_changed() const {
  for (std::size_t thread = 0; thread < team_.size(); ++thread) {
    for (std::size_t cluster = 0; cluster < shape_.k; ++cluster) {
      if (row(thread, cluster, shape_.dims).moves > 0) return true;
    }
  }
  return false;
}

void Totals::collect_changes(std::size_t cluster) const {
  const Row whole = total(cluster);
  for (std::size_t thread = 0; thread < team_.size(); ++thread) {
    const Row changes = row(thread, cluster, shape_.dims);
    if (changes.moves == 0) continue;
    whole.count += changes.count;
    for (std::size_t d = 0; d < shape_.dims; ++d) whole.sums[d] += changes.sums[d];
    for (std::size_t d = 0; d < shape_.dims; ++d) whole.departed[d] += changes.departed[d];
    clear(changes);
  }
}

// Returns whether its sums can be trusted.
bool Totals::move_centroid(std::size_t cluster, float* centroids) const {
  collect_changes(cluster);
  const Row whole = total(cluster);
  if (whole.count == 0) {
    clear(whole);
    return true;
  }
  std::size_t inaccurate = 0;
  for (std::size_t d = 0; d < shape_.dims; ++d) {
    const double mean = whole.sums[d] / whole.count;
    centroids[cluster * shape_.dims + d] = static_cast<float>(mean);
    inaccurate += whole.departed[d] > most_departed * std::abs(mean);
  }
  if (inaccurate > 0) clear(whole);
  return inaccurate == 0;
}

void Totals::add_inaccurate_afresh() {
  team_.for_stretches(shape_.n, stretch_values, [&](std::size_t first, std::size_t end, unsigned thread) {
    for (std::size_t i = first; i < end; ++i) {
      if (is_inaccurate_[labels_[i]] != 0)
        join(row(thread, labels_[i], shape_.dims), points_ + i * shape_.dims, shape_.dims);
    }
  });
}

void Totals::move_centroids(float* centroids) {
  const auto move_all = [&] {
    const std::size_t length = gpulab::divide_up(stretch_values, (shape_.dims + std::size_t{16}) * team_.size());
    team_.for_stretches(shape_.k, length, [&](std::size_t first, std::size_t end, unsigned) {
      for (std::size_t cluster = first; cluster < end; ++cluster) {
        is_inaccurate_[cluster] = !move_centroid(cluster, centroids);
      }
    });
  };
  move_all();
  if (std::ranges::count(is_inaccurate_, 1) == 0) return;
  add_inaccurate_afresh();
  move_all();
}

}  // namespace kmeans::cpu
