// Expert step `cells`, for few dimensions: sort the points into small boxes once, and then decide for a box at a time.
//
// The boxes form a tree (cell_sort.hpp). Each iteration passes the centroids down it, and each node drops those that
// cannot be the nearest to any point in its box (box_filter.hpp). The points of a cell then meet only the candidates
// that are left. If there is one, and the same as before, they are not even read.
//
// Still slow because: the sort costs as much as several iterations, so a short run with few clusters loses. And with
// each further dimension, more of the boxes lie across a border. See bounds.cpp.
#include "cpu/expert/cells.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "expert/scores.hpp"

namespace kmeans::cpu {
namespace {

constexpr std::size_t most_dims = 16;
constexpr std::size_t longest_stretch = 8192 / tile_points * tile_points;

Shape require_few_dims(Shape shape) {
  if (shape.dims > most_dims) throw gpulab::Skip("it is for up to 16 dimensions");
  return shape;
}

}  // namespace

Cells::Cells(const Job& job, Workspace& cpu)
    : job_(job),
      team_(require_few_dims(job.shape), cpu),
      tree_(job, team_, cpu),
      sorted_labels_(cpu.scratch<std::uint32_t>(job.shape.n)),
      totals_(job.shape, team_, tree_.sorted(), sorted_labels_, cpu),
      centroids_(job.shape, job.centroids),
      workers_(team_.size(), {BoxFilter(job), Tile(tree_.sorted(), centroids_)}),
      all_clusters_(job.shape.k),
      candidates_(2 * tree_.cell_count()),
      is_settled_(tree_.cell_count()) {
  std::iota(all_clusters_.begin(), all_clusters_.end(), 0);
  cpu.avoid_most_work();
}

void Cells::begin() {
  std::copy_n(job_.start, job_.shape.centroid_values(), job_.centroids);
  tree_.choose_cuts(job_.points);
}

// It filters some cells by the boxes around their sampled points. Those are widened, since m points that are spread
// evenly over a line span only (m - 1) / (m + 1) of it.
double Cells::estimate_candidates() {
  constexpr std::size_t most_tries = 64;
  const std::size_t cells = tree_.cell_count();
  const std::size_t tries = std::min(most_tries, cells);
  double weights[most_tries] = {};
  double counts[most_tries] = {};
  team_.for_each(tries, [&](std::size_t i, unsigned thread) {
    const std::size_t node = cells + i * cells / tries + i * 7 % (cells / tries);
    const std::span<const float* const> sample = tree_.sample_in(node);
    if (sample.size() < 2) return;
    float low[most_dims];
    float high[most_dims];
    for (std::size_t d = 0; d < job_.shape.dims; ++d) {
      const auto [least, greatest] = std::ranges::minmax(sample, {}, [d](const float* point) { return point[d]; });
      const float widening = (greatest[d] - least[d]) / static_cast<float>(sample.size() - 1);
      low[d] = least[d] - widening;
      high[d] = greatest[d] + widening;
    }
    workers_[thread].filter.keep_candidates(low, high, all_clusters_, candidates_[node]);
    weights[i] = static_cast<double>(sample.size());
    counts[i] = weights[i] * static_cast<double>(candidates_[node].size());
  });
  const double weight = std::reduce(weights, weights + tries);
  return weight > 0 ? std::reduce(counts, counts + tries) / weight : job_.shape.k;
}

void Cells::finish() {
  tree_.build(job_.points, job_.labels);  // the labels hold the places until the end
  totals_.reset();
  for (std::vector<std::uint32_t>& clusters : candidates_) clusters.clear();
  *job_.iterations =
      run_lloyd(job_.stopping, [&] { return assign(); }, [&] { totals_.move_centroids(job_.centroids); });

  const std::size_t share = gpulab::divide_up(job_.shape.n, team_.size());
  team_.for_stretches(job_.shape.n, share, [&](std::size_t first, std::size_t end, unsigned) {
    for (std::size_t i = first; i < end; ++i) job_.labels[i] = sorted_labels_[job_.labels[i]];
  });
}

void Cells::filter_down(std::size_t node, Indexes before, BoxFilter& filter) {
  if (tree_.is_empty(node)) return;
  std::vector<std::uint32_t>& kept = candidates_[node];
  const std::size_t only_candidate = kept.size() == 1 ? kept[0] : SIZE_MAX;  // of the iteration before
  filter.keep_candidates(tree_.low(node), tree_.high(node), before, kept);
  if (node >= tree_.cell_count()) {
    is_settled_[node - tree_.cell_count()] = kept.size() == 1 && kept[0] == only_candidate;
    return;
  }
  filter_down(2 * node, kept, filter);
  filter_down(2 * node + 1, kept, filter);
}

void Cells::label_in_cell(std::size_t cell, std::size_t first, std::size_t end, unsigned thread) {
  const Indexes candidates = candidates_[tree_.cell_count() + cell];
  std::uint32_t labels[longest_stretch];
  if (candidates.size() == 1) {
    std::fill_n(labels, end - first, candidates[0]);
  } else {
    workers_[thread].tile.label(first, end, candidates, labels);
  }
  totals_.relabel(first, {labels, end - first}, thread);
}

bool Cells::assign() {
  const std::size_t subtrees = std::min<std::size_t>(tree_.cell_count(), std::bit_ceil(4 * team_.size() - 3));
  team_.for_each(subtrees, [&](std::size_t subtree, unsigned thread) {
    filter_down(subtrees + subtree, all_clusters_, workers_[thread].filter);
  });

  // Cells can be of any size, so the threads share out stretches of the sorted points instead.
  const std::vector<std::uint32_t>& starts = tree_.starts();
  const std::size_t length = std::min(longest_stretch, gpulab::divide_up(job_.shape.n, std::size_t{4} * team_.size()));
  team_.for_stretches(job_.shape.n, length, [&](std::size_t first, std::size_t end, unsigned thread) {
    auto cell = static_cast<std::size_t>(std::ranges::upper_bound(starts, first) - starts.begin() - 1);
    for (; first < end; ++cell) {
      const std::size_t stop = std::min<std::size_t>(end, starts[cell + 1]);
      if (stop > first && is_settled_[cell] == 0) label_in_cell(cell, first, stop, thread);
      first = stop;
    }
  });
  return totals_.has_changed();
}

Plan cells(const Job& job, Workspace& cpu) {
  const auto method = std::make_shared<Cells>(job, cpu);
  return {[=] {
    method->begin();
    method->finish();
  }};
}

}  // namespace kmeans::cpu
