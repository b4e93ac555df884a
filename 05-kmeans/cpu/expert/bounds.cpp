// Expert step `bounds`: remember how far away the centroids were, and search only those that could have come nearer.
//
// The centroids fall into groups (groups.hpp). Each point keeps an upper bound on the distance to its own centroid, and
// for each group a lower bound on the distance to any other centroid in it. When a centroid moves, no distance to it
// changes by more than its drift, so the bounds are loosened by that much. A group whose lower bound is still above the
// upper bound need not be searched, and a point for which that holds of every group is not even read.
//
// This is the method of Y. Ding and others, "Yinyang K-Means", ICML 2015. To keep the vectors full, the points of a
// block that need the same group are gathered into tiles. Every bound is rounded outward, so the labels are exact.
//
// Still slow because: the first pass has no bounds, and data without clusters keeps them too loose for many more.
#include <algorithm>
#include <bit>
#include <cfloat>
#include <memory>

#include "cpu/expert/blocks.hpp"
#include "cpu/expert/groups.hpp"
#include "expert/scores.hpp"
#include <cstdlib>
#include <cstdio>

namespace kmeans::cpu {
namespace {

double knob(const char* name, double usual) { const char* v = getenv(name); return v ? atof(v) : usual; } // TUNE


// A little less than the square root, by at most 2^-16 of it. Compilers do not vectorise std::sqrt, which may have to
// set errno. So this guesses 1 / root from the bits of the float, and improves that twice by Newton's method.
float root_below(float squared) {
  const float x = std::bit_cast<float>(std::clamp(std::bit_cast<int>(squared), 0, std::bit_cast<int>(FLT_MAX)));
  float inverse = std::bit_cast<float>(0x5F376000 - (std::bit_cast<int>(x) >> 1));
  for (int step = 0; step < 2; ++step) inverse *= 1.5F - 0.5F * (x * inverse) * inverse;
  return x * inverse * (1 - 0x1p-21F);
}

float root_above(float squared) { return root_below(squared + FLT_MIN) * (1 + 0x1p-16F); }

// What a thread keeps for each point of a block while it searches. Distances here are squared, as in Found.
struct Search {
  explicit Search(std::size_t block_size)
      : most(block_size), others_least(block_size), lowest(block_size), own_group(block_size), queue(block_size) {}

  std::vector<float> most;          // to the nearest centroid so far; negative for a point that is not searched
  std::vector<float> others_least;  // to the rest of that centroid's group
  std::vector<float> lowest;        // of the point's lower bounds, and not squared
  std::vector<std::uint32_t> own_group;
  std::vector<std::uint32_t> queue;
  std::vector<std::vector<std::uint32_t>> own_queues;  // for each group
};

// One pass over one block.
class BlockPass {
 public:
  // `bounds` has a row of `stride` floats for the upper bounds, and then one for each group.
  BlockPass(const Block& block, const Groups& groups, Search& search, float* bounds, std::size_t stride)
      : block_(block), groups_(groups), search_(search), uppers_(bounds), stride_(stride) {}

  // Returns how long a search of the groups that are still open would take, as a share of a search of them all.
  double loosen_bounds(Shape shape) {
    constexpr float rounding = 0x1p-22F;
    float* uppers = uppers_;
    for (std::size_t p = 0; p < block_.count; ++p) {
      uppers[p] = (uppers[p] + groups_.drifts[block_.labels[p]]) * (1 + rounding);
    }
    // Gathering a point for a group takes as long as searching this many centroids.
    const double gathering = knob("GA", 1) * (10 + 400.0 / (shape.dims + 5));
    double work = 0;
    for (std::size_t group = 0; group < groups_.members.size(); ++group) {
      float* lowers = lowers_of(group);
      const float drift = groups_.group_drifts[group];
      unsigned open = 0;
#pragma omp simd reduction(+ : open) simdlen(gpulab::cpu::lanes)
      for (std::size_t p = 0; p < block_.count; ++p) {
        lowers[p] = lowers[p] * (1 - rounding) - drift;
        open += lowers[p] <= uppers[p];
      }
      work += open * (static_cast<double>(groups_.members[group].size()) + gathering);
    }
    return work / static_cast<double>(block_.count * shape.k);
  }

  void search_all_groups(Measure measure) {
    std::ranges::fill(search_.most, infinity);
    Found found{};
    for (std::size_t first = 0; first < block_.count; first += tile_points) {
      block_.tile.load(block_.first + first, block_.first + block_.count, measure);
      for (std::size_t group = 0; group < groups_.members.size(); ++group) {
        block_.tile.search(groups_.members[group], found);
        take(found, group, tile_points, [first](std::size_t i) { return first + i; });
      }
    }
    std::iota(search_.queue.begin(), search_.queue.end(), 0);
    finish({search_.queue.data(), block_.count});
  }

  // Searches for the points whose bounds do not prove their labels. Returns how many those were.
  std::size_t search_open_groups(Measure measure) {
    const Indexes open = find_open_points();
    if (open.empty()) return 0;
    // The group of a point's old centroid comes first. That tightens its upper bound, which closes most other groups.
    std::ranges::fill(search_.most, -1);
    search_.own_queues.resize(groups_.members.size() + 1);
    for (const std::uint32_t p : open) {
      search_.most[p] = infinity;
      search_.own_group[p] = groups_.group_of[block_.labels[p]];
      search_.own_queues[search_.own_group[p]].push_back(static_cast<std::uint32_t>(block_.first + p));
    }
    for (std::size_t group = 0; group < groups_.members.size(); ++group) {
      search_group(group, search_.own_queues[group], measure);
    }
    std::vector<std::uint32_t>& queue = search_.own_queues.back();
    for (std::uint32_t group = 0; group < groups_.members.size() && groups_.members.size() > 1; ++group) {
      const auto is_open = [group, lowers = lowers_of(group), most = search_.most.data(),
                            own_group = search_.own_group.data()](std::size_t p) -> bool {
        return (most[p] >= 0) & (lowers[p] * std::abs(lowers[p]) <= most[p]) & (own_group[p] != group);
      };
      for_each_where(block_.count, is_open,
                     [&](std::size_t p) { queue.push_back(static_cast<std::uint32_t>(block_.first + p)); });
      search_group(group, queue, measure);
    }
    finish(open);
    return open.size();
  }

 private:
  float* lowers_of(std::size_t group) const { return uppers_ + (group + 1) * stride_; }

  Indexes find_open_points() {
    float* lowest = search_.lowest.data();
    std::copy_n(lowers_of(0), block_.count, lowest);
    for (std::size_t group = 1; group < groups_.members.size(); ++group) {
      const float* lowers = lowers_of(group);
#pragma omp simd simdlen(gpulab::cpu::lanes)
      for (std::size_t p = 0; p < block_.count; ++p) lowest[p] = lowers[p] < lowest[p] ? +lowers[p] : +lowest[p];
    }
    std::size_t open = 0;
    for_each_where(
        block_.count, [&](std::size_t p) { return lowest[p] <= uppers_[p]; },
        [&](std::size_t p) { search_.queue[open++] = static_cast<std::uint32_t>(p); });
    return {search_.queue.data(), open};
  }

  // Empties the queue.
  void search_group(std::size_t group, std::vector<std::uint32_t>& queue, Measure measure) {
    for (std::size_t done = 0; done < queue.size(); done += tile_points) {
      const Indexes points = Indexes(queue).subspan(done);
      block_.tile.load(points, measure);
      block_.tile.search(groups_.members[group], found_);
      take(found_, group, std::min(points.size(), tile_points),
           [points, first = block_.first](std::size_t i) { return points[i] - first; });
    }
    queue.clear();
  }

  // `place(i)` is the place in the block of the tile's point i.
  template <class Place>
  void take(const Found& found, std::size_t group, std::size_t count, Place place) {
    alignas(Found) float roots[tile_points];
#pragma omp simd simdlen(gpulab::cpu::lanes)
    for (std::size_t i = 0; i < tile_points; ++i) roots[i] = root_below(found.least[i]);
    float* lowers = lowers_of(group);
    float* most = search_.most.data();
    float* others_least = search_.others_least.data();
    std::uint32_t* labels = block_.labels;
#pragma omp simd simdlen(gpulab::cpu::lanes)
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t p = place(i);
      lowers[p] = roots[i];
      if ((found.most[i] < most[p]) | ((found.most[i] == most[p]) & (found.clusters[i] < labels[p]))) {
        most[p] = found.most[i];
        others_least[p] = found.others_least[i];
        labels[p] = found.clusters[i];
      }
    }
  }

  // The lower bound of the winner's group must leave out the winner.
  void finish(Indexes points) {
    for (const std::uint32_t p : points) {
      uppers_[p] = root_above(search_.most[p]);
      lowers_of(groups_.group_of[block_.labels[p]])[p] = root_below(search_.others_least[p]);
    }
  }

  const Block& block_;
  const Groups& groups_;
  Search& search_;
  float* uppers_;
  std::size_t stride_;
  Found found_{};
};

// More groups make the bounds tighter, but each must be read and written for each point in each pass.
std::size_t choose_group_count(Shape shape) {
  constexpr std::size_t most_groups = 64;
  const double size = knob("GS", 1) * (24 + 400.0 / (shape.dims + 5));
  return std::clamp<std::size_t>(static_cast<std::size_t>(shape.k / size), 1, most_groups);
}

class Bounds {
 public:
  Bounds(const Job& job, Workspace& cpu)
      : job_(job),
        blocks_(job, cpu),
        groups_(job.shape, choose_group_count(job.shape)),
        block_floats_((choose_group_count(job.shape) + 1) * blocks_.block_size()),
        bounds_(cpu.scratch<float>(blocks_.block_count() * block_floats_)),
        searches_(blocks_.team().size(), Search(blocks_.block_size())) {}

  void run() {
    const auto before_pass = [&](std::size_t passes) {
      has_bounds_ = passes > 0;
      has_bounds_ ? groups_.measure_drifts(job_.centroids) : groups_.form(job_.centroids, blocks_.team());
    };
    blocks_.run(before_pass, [&](const Block& block) { return label(block); });
  }

 private:
  bool label(const Block& block) {
    std::copy_n(job_.labels + block.first, block.count, block.labels);
    BlockPass pass(block, groups_, searches_[block.thread], bounds_ + block.number * block_floats_,
                   blocks_.block_size());
    std::size_t searched = block.count;
    const double share = has_bounds_ ? pass.loosen_bounds(job_.shape) : 9;
    if (share < 1) {
      searched = pass.search_open_groups(block.measure);
    } else {
      pass.search_all_groups(block.measure);
    }
    // What is still open now is a close call, which only distances can decide.
    const std::size_t doubts = block.measure == Measure::scores ? pass.search_open_groups(Measure::distances) : 0;
    static const bool trace = getenv("TRACE"); if (trace && block.number == 1) fprintf(stderr, "@ %zu groups share %.2f searched %zu doubts %zu of %zu\n", groups_.members.size(), share, searched, doubts, block.count); // TUNE
    return share < 1 && 2 * doubts > searched && 16 * doubts > block.count;
  }

  Job job_;
  Blocks blocks_;
  Groups groups_;
  std::size_t block_floats_;
  float* bounds_;
  std::vector<Search> searches_;
  bool has_bounds_ = false;
};

}  // namespace

Plan bounds(const Job& job, Workspace& cpu) {
  const auto method = std::make_shared<Bounds>(job, cpu);
  cpu.avoid_most_work();
  return {[=] { method->run(); }};
}

}  // namespace kmeans::cpu
