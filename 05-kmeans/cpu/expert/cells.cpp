// Expert step `cells`, for few dimensions: sort the points into small boxes once, and then decide for a box at a time.
//
// The boxes form a tree (cell_tree.hpp). Each iteration passes the centroids down it, and each node drops those that
// cannot be the nearest to any point in its box. The points of a cell then meet only the candidates that are left. If
// there is one, and the same as before, they are not even read. This is the filtering algorithm of T. Kanungo and
// others, "An efficient k-means clustering algorithm: analysis and implementation", IEEE TPAMI, 2002.
//
// Still slow because: the sort costs as much as several iterations, so a short run with few clusters loses. And with
// each further dimension, more of the boxes lie across a border. See bounds.cpp.
#include <algorithm>
#include <memory>
#include <numeric>

#include "cpu/expert/cell_tree.hpp"
#include "cpu/expert/tile.hpp"
#include "cpu/expert/totals.hpp"
#include "expert/known_dims.hpp"
#include "expert/scores.hpp"

namespace kmeans::cpu {
namespace {

using Clusters = std::vector<std::uint32_t>;

// The centroid nearest to the middle of the box is kept. Another is dropped if it is farther than that one even from
// the corner that favours it most, by more than rounding could explain, or if it is a later copy of that one.
template <unsigned known_dims>
void keep_candidates(const Job& job, const float* low, const float* high, Indexes before, Clusters& kept) {
  const std::size_t dims = known_dims > 0 ? known_dims : job.shape.dims;
  const auto square = [](float x) { return x * x; };
  std::uint32_t central = before[0];
  float least = infinity;
  for (const std::uint32_t cluster : before) {
    const float* centroid = job.centroids + cluster * dims;
    float squared = 0;
    for (std::size_t d = 0; d < dims; ++d) squared += square(low[d] + (high[d] - low[d]) / 2 - centroid[d]);
    central = squared < least ? cluster : central;
    least = std::min(least, squared);
  }
  const float* rival = job.centroids + central * dims;
  kept.resize(before.size());
  std::size_t count = 0;
  for (const std::uint32_t cluster : before) {
    const float* centroid = job.centroids + cluster * dims;
    float own = 0;
    float rivals = 0;
    bool is_copy = cluster > central;
    for (std::size_t d = 0; d < dims; ++d) {
      const float corner = (centroid[d] > rival[d] ? high : low)[d];
      own += square(corner - centroid[d]);
      rivals += square(corner - rival[d]);
      is_copy &= centroid[d] == rival[d];
    }
    kept[count] = cluster;
    count += !is_copy & (own <= rivals * (1 + 0x1p-16F) + 0x1p-120F);
  }
  kept.resize(count);
}

class Cells {
 public:
  Cells(const Job& job, Workspace& cpu)
      : job_(job),
        team_(job.shape, cpu),
        tree_(job, team_, cpu),
        sorted_labels_(cpu.scratch<std::uint32_t>(job.shape.n)),
        totals_(job.shape, team_, tree_.sorted(), sorted_labels_, cpu),
        centroids_(job.shape, job.centroids),
        tiles_(team_.size(), Tile(tree_.sorted(), centroids_)),
        candidates_(2 * tree_.cell_count()),
        is_settled_(tree_.cell_count()) {}

  void run() {
    std::copy_n(job_.start, job_.shape.centroid_values(), job_.centroids);
    tree_.build(job_.points, job_.labels);  // the labels hold the places until the end
    totals_.reset();
    for (Clusters& clusters : candidates_) clusters.clear();
    candidates_[0].resize(job_.shape.k);
    std::iota(candidates_[0].begin(), candidates_[0].end(), 0);

    *job_.iterations = run_lloyd(job_.stopping, [&] { return assign(); }, [&] { totals_.move_centroids(job_.centroids); });
    team_.for_stretches(job_.shape.n, gpulab::divide_up(job_.shape.n, team_.size()), [&](std::size_t first, std::size_t end, unsigned) {
      for (std::size_t i = first; i < end; ++i) job_.labels[i] = sorted_labels_[job_.labels[i]];
    });
  }

 private:
  void filter(std::size_t node, Indexes before) {
    if (tree_.low(node)[0] > tree_.high(node)[0]) return;
    Clusters& kept = candidates_[node];
    const std::size_t only_before = kept.size() == 1 ? kept[0] : SIZE_MAX;
    if (before.size() == 1) {
      kept.assign(1, before[0]);
    } else {
      for_dims(job_.shape.dims,
               [&]<unsigned dims>() { keep_candidates<dims>(job_, tree_.low(node), tree_.high(node), before, kept); });
    }
    if (node >= tree_.cell_count()) {
      is_settled_[node - tree_.cell_count()] = kept.size() == 1 && kept[0] == only_before;
      return;
    }
    filter(2 * node, kept);
    filter(2 * node + 1, kept);
  }

  void label_in_cell(std::size_t cell, std::size_t first, std::size_t end, unsigned thread) {
    const Clusters& candidates = candidates_[tree_.cell_count() + cell];
    std::uint32_t labels[longest_stretch];
    if (candidates.size() == 1) {
      std::fill_n(labels, end - first, candidates[0]);
    } else {
      tiles_[thread].label(first, end, candidates, labels);
    }
    totals_.relabel(first, {labels, end - first}, thread);
  }

  bool assign() {
    const std::size_t subtrees = std::min<std::size_t>(tree_.cell_count(), std::bit_ceil(4 * team_.size() - 3));
    team_.for_each(subtrees, [&](std::size_t subtree, unsigned) { filter(subtrees + subtree, candidates_[0]); });

    // Cells can be of any size, so the threads share out stretches of the sorted points instead.
    const std::vector<std::uint32_t>& starts = tree_.starts();
    const std::size_t length = std::min(longest_stretch, gpulab::divide_up(job_.shape.n, 4 * team_.size()));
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

  static constexpr std::size_t longest_stretch = 8192 / tile_points * tile_points;

  Job job_;
  Team team_;
  CellTree tree_;
  std::uint32_t* sorted_labels_;
  Totals totals_;
  Centroids centroids_;
  std::vector<Tile> tiles_;
  std::vector<Clusters> candidates_;      // of each node; place 0 has all the clusters
  std::vector<std::uint8_t> is_settled_;  // for each cell: whether its one candidate is already its points' label
};

}  // namespace

Plan cells(const Job& job, Workspace& cpu) {
  if (job.shape.dims > 16) throw gpulab::Skip("it is for up to 16 dimensions");
  const auto method = std::make_shared<Cells>(job, cpu);
  cpu.avoid_most_work();
  return {[=] { method->run(); }};
}

}  // namespace kmeans::cpu
