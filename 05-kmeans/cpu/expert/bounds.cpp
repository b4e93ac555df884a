// Expert step `bounds`: remember how far away the centroids were, and search only those that could have come nearer.
//
// The centroids fall into groups (groups.hpp). Each point keeps an upper bound on the distance to its own centroid, and
// for each group a lower bound on the distance to any other centroid in it. When a centroid moves, no distance to it
// changes by more than its drift, so the bounds are loosened by that much. A group whose lower bound is still above the
// upper bound is closed: it need not be searched. A point with no open group is not even read.
//
// This is known as Yinyang k-means, and with one group as Hamerly's method. group_search.hpp has the search. Every
// bound is rounded outward, so the labels are exact.
//
// Still slow because: the first pass has no bounds, and data without clusters keeps them too loose for many more.
#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "cpu/expert/group_search.hpp"

namespace kmeans::cpu {
namespace {

// More groups make the bounds tighter, but each must be read and written for each point in each pass.
std::size_t choose_group_count(Shape shape) {
  constexpr std::size_t most_groups = 64;
  const Cycles cycles(shape);
  const double size = 16 + cycles.gathering / cycles.score;
  return std::clamp<std::size_t>(static_cast<std::size_t>(shape.k / size), 1, most_groups);
}

// Where the bounds cost more than they save, most blocks do without them. A few, the scouts, always keep theirs, and so
// show when the others should begin to.
class Bounds {
 public:
  Bounds(const Job& job, Workspace& cpu)
      : job_(job),
        cycles_(job.shape),
        blocks_(job, cpu),
        groups_(job.shape, choose_group_count(job.shape)),
        block_floats_((choose_group_count(job.shape) + 1) * blocks_.block_size()),
        bounds_(cpu.scratch<float>(blocks_.block_count() * block_floats_)),
        searches_(blocks_.team().size(), GroupSearch(groups_, blocks_.block_size())),
        scouts_work_(gpulab::divide_up(blocks_.block_count(), blocks_a_scout)) {}

  void run() {
    blocks_.run([&](std::size_t passes) { prepare(passes); }, [&](const Block& block) { return label(block); });
  }

 private:
  static constexpr std::size_t blocks_a_scout = 16;

  void prepare(std::size_t passes) {
    is_first_pass_ = passes == 0;
    had_bounds_ = !is_first_pass_ && keeps_bounds_;
    if (is_first_pass_) {
      groups_.form(job_.centroids, blocks_.team());
      keeps_bounds_ = Cycles::keeping_bounds(groups_.count()) < cycles_.full_search / 6;
      return;
    }
    groups_.measure_drifts(job_.centroids);
    groups_.measure_gaps(job_.centroids, blocks_.team());
    // Setting the bounds costs a slower pass, which the passes that are left must repay.
    const double work =
        std::reduce(scouts_work_.begin(), scouts_work_.end()) / static_cast<double>(scouts_work_.size());
    const double saving = cycles_.full_search - work - Cycles::keeping_bounds(groups_.count());
    const auto passes_left = static_cast<double>(job_.stopping.limit - passes);
    keeps_bounds_ |= saving * passes_left > 2 * Cycles::keeping_bounds(groups_.count());
  }

  bool label(const Block& block) {
    const bool is_scout = block.number % blocks_a_scout == 0;
    if (!keeps_bounds_ && !is_scout) return blocks_.label_by_full_search(block);

    std::copy_n(job_.labels + block.first, block.count, block.labels);
    GroupSearch& search = searches_[block.thread];
    search.begin(block, bounds_ + block.number * block_floats_);
    const bool has_bounds = is_scout ? !is_first_pass_ : had_bounds_;
    const double work = has_bounds ? search.loosen_bounds(cycles_) : HUGE_VAL;
    if (is_scout) scouts_work_[block.number / blocks_a_scout] = std::min(work, cycles_.full_search);
    const bool gathers = work < cycles_.full_search;
    const std::size_t searched =
        gathers ? search.search_open_groups(block.measure) : search.search_all_groups(block.measure);
    if (block.measure == Measure::distances) return false;
    // What is still open is a close call, which only distances can decide.
    const std::size_t doubts = search.search_open_groups(Measure::distances);
    return has_bounds && 2 * doubts > searched && 16 * doubts > block.count;
  }

  Job job_;
  Cycles cycles_;
  Blocks blocks_;
  Groups groups_;
  std::size_t block_floats_;
  float* bounds_;
  std::vector<GroupSearch> searches_;
  std::vector<double> scouts_work_;  // in cycles for each of their points, in the latest pass
  bool is_first_pass_ = true;
  bool had_bounds_ = false;  // these two are about the blocks that are not scouts
  bool keeps_bounds_ = false;
};

}  // namespace

Plan bounds(const Job& job, Workspace& cpu) {
  if (job.shape.dims > most_scored_dims) throw gpulab::Skip("it is for up to 65,536 dimensions");
  const auto method = std::make_shared<Bounds>(job, cpu);
  cpu.avoid_most_work();
  return {[=] { method->run(); }};
}

}  // namespace kmeans::cpu
