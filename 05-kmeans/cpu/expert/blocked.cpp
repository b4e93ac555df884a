// Expert step `blocked`: every point meets every centroid, a tile of points at a time (tile.hpp), and only the points
// that change their cluster touch the sums (totals.hpp).
//
// In more than a few dimensions it ranks by the scores of scores.hpp, at half the arithmetic. The points that those
// leave in doubt are gathered into tiles of their own, and searched again by distances.
//
// Still slow because: nearly all of those distances are to centroids far away. See cells.cpp and bounds.cpp.
#include <algorithm>
#include <memory>
#include <numeric>

#include "cpu/expert/blocks.hpp"
#include "expert/scores.hpp"

namespace kmeans::cpu {
namespace {

// A block should fit in a core's second cache, but have enough points to fill a tile for each group in `bounds`. And
// each thread should have several, so that all end together.
std::size_t choose_block_size(Shape shape, Team team) {
  constexpr std::size_t cache_floats = 200'000;
  const std::size_t least = std::min<std::size_t>(3 * std::size_t{shape.k}, 1024);
  const std::size_t cached = std::clamp<std::size_t>(cache_floats / shape.dims, least, 4096);
  const std::size_t points = std::min(cached, gpulab::divide_up(shape.n, team.size() == 1 ? 1 : 4 * team.size()));
  return gpulab::divide_up(points, tile_points) * tile_points;
}

// Scores save a subtraction for each coordinate of each centroid, but take some work for each point.
bool are_scores_quicker(Shape shape) {
  return shape.dims <= most_scored_dims && shape.k * (shape.dims - 4.0) > 2.0 * shape.dims + 64;
}

}  // namespace

Blocks::Blocks(const Job& job, Workspace& cpu)
    : job_(job),
      team_(job.shape, cpu),
      block_size_(choose_block_size(job.shape, team_)),
      uses_scores_(are_scores_quicker(job.shape)),
      totals_(job.shape, team_, job.points, job.labels, cpu),
      centroids_(job.shape, job.centroids),
      all_clusters_(job.shape.k),
      workers_(team_.size(), {Tile(job.points, centroids_), std::vector<std::uint32_t>(block_size_),
                              std::vector<std::uint32_t>(block_size_)}),
      passes_without_scores_(gpulab::divide_up(job.shape.n, block_size_)) {
  std::iota(all_clusters_.begin(), all_clusters_.end(), 0);
}

bool Blocks::label_by_full_search(const Block& block) {
  const std::size_t end = block.first + block.count;
  if (block.measure == Measure::distances) {
    block.tile.label(block.first, end, all_clusters_, block.labels);
    return false;
  }
  std::uint32_t* in_doubt = workers_[block.thread].in_doubt.data();
  std::size_t doubts = 0;
  Found found{};
  for (std::size_t first = block.first; first < end; first += tile_points) {
    block.tile.take(first, end, Measure::scores);
    block.tile.search(all_clusters_, found);
    std::ranges::copy(found.clusters, block.labels + (first - block.first));
    for_each_where(
        std::min(tile_points, end - first),
        [&](std::size_t p) { return load(found.others_least + p) <= load(found.most + p); },
        [&](std::size_t p) { in_doubt[doubts++] = static_cast<std::uint32_t>(first + p); });
  }
  for (std::size_t done = 0; done < doubts; done += tile_points) {
    block.tile.gather({in_doubt + done, doubts - done}, Measure::distances);
    block.tile.search(all_clusters_, found);
    for (std::size_t p = 0; p < std::min(tile_points, doubts - done); ++p) {
      block.labels[in_doubt[done + p] - block.first] = found.clusters[p];
    }
  }
  return 3 * doubts > block.count;
}

bool Blocks::assign(const Label& label) {
  constexpr std::uint8_t pause = 15;  // passes, after which the centroids may suit the scores better
  if (uses_scores_) centroids_.prepare_scores(team_);
  team_.for_stretches(job_.shape.n, block_size_, [&](std::size_t first, std::size_t end, unsigned thread) {
    const std::size_t number = first / block_size_;
    std::uint8_t& without_scores = passes_without_scores_[number];
    const Measure measure = uses_scores_ && without_scores == 0 ? Measure::scores : Measure::distances;
    Worker& worker = workers_[thread];
    if (without_scores > 0) --without_scores;
    if (label({number, first, end - first, thread, measure, worker.tile, worker.labels.data()})) without_scores = pause;
    totals_.relabel(first, {worker.labels.data(), end - first}, thread);
  });
  return totals_.has_changed();
}

void Blocks::run(const std::function<void(std::size_t)>& before_pass, const Label& label) {
  std::copy_n(job_.start, job_.shape.centroid_values(), job_.centroids);
  std::ranges::fill(passes_without_scores_, 0);
  totals_.reset();
  if (uses_scores_) centroids_.choose_centre(job_.points);
  std::size_t passes = 0;
  const auto pass = [&] {
    before_pass(passes++);
    return assign(label);
  };
  *job_.iterations = run_lloyd(job_.stopping, pass, [&] { totals_.move_centroids(job_.centroids); });
}

Plan blocked(const Job& job, Workspace& cpu) {
  const auto blocks = std::make_shared<Blocks>(job, cpu);
  return {[=] {
    blocks->run([](std::size_t) {}, [&](const Block& block) { return blocks->label_by_full_search(block); });
  }};
}

}  // namespace kmeans::cpu
