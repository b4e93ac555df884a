// Three k-d trees: one of the joint rows, in which a row finds its k nearest, and one each of x and of y, in which it
// counts. A surrogate has the same values of x and of y as the data, so it needs only a new joint tree. The trees are
// the lesson's own, from its cpu/expert/kd_tree.hpp.
//
// Still slow because: the more dimensions the rows fill, the more boxes lie within a row's radius.
#include <cmath>

#include "../../../cpu/expert/kd_build.hpp"
#include "../../../cpu/expert/kd_search.hpp"
#include "cpu/job.hpp"

namespace mutual_info::cpu {
namespace {

using knn::cpu::KdSearch;
using knn::cpu::KdTree;
using knn::cpu::Key;
using knn::cpu::KeyList;
using knn::cpu::NormMetric;
using knn::cpu::score_by;
using knn::cpu::Table;

// The greater of the scores in x and in y.
template <Norm norm>
struct JointMetric {
  template <class GapsOf>
  [[gnu::always_inline]] auto operator()(std::size_t first, std::size_t end, const GapsOf& gaps_of) const {
    if constexpr (norm == Norm::max) return NormMetric<norm>{}(first, end, gaps_of);
    auto scores = NormMetric<norm>{}(first, x_dims, gaps_of);
    const auto y_scores = NormMetric<norm>{}(x_dims, end, gaps_of);
    for (std::size_t v = 0; v < scores.size(); ++v) scores[v] = knn::cpu::greater(scores[v], y_scores[v]);
    return scores;
  }

  std::size_t x_dims;
};

// Small chunks go through several at a time, so that every thread has trees to build.
std::size_t batch_chunks(const Estimator& estimator, unsigned threads) {
  const std::size_t most_values = std::size_t{threads} << 16;
  const std::size_t chunk_values = std::size_t{estimator.n} * (estimator.x_dims + estimator.y_dims);
  return std::clamp<std::size_t>(most_values / chunk_values, 1, estimator.chunks());
}

// A slot is one row of one chunk of a batch.
template <Norm norm>
class Trees {
 public:
  Trees(const Task& task, Workspace& cpu)
      : task_(task),
        n_(task.estimator.n),
        joint_dims_(std::size_t{task.estimator.x_dims} + task.estimator.y_dims),
        threads_(cpu.threads()),
        batch_chunks_(batch_chunks(task.estimator, threads_)),
        joint_rows_(cpu.scratch<float>(batch_chunks_ * n_ * joint_dims_)),
        lists_(task.estimator.k, threads_, cpu),
        marginal_{KdTree(marginal_table(of_x), cpu), KdTree(marginal_table(of_y), cpu)},
        joint_(joint_table(batch_chunks_), cpu) {}

  void operator()() {
    const std::size_t all_chunks = task_.estimator.chunks();
    std::fill_n(task_.sums, all_chunks, 0);
    for (const unsigned variable : {of_x, of_y})
      build_tree(marginal_[variable], marginal_table(variable), n_, threads_);
    for (std::size_t first_chunk = 0; first_chunk < all_chunks; first_chunk += batch_chunks_) {
      const std::size_t chunks = std::min(batch_chunks_, all_chunks - first_chunk);
      share_slots(chunks, all_chunks > 1 ? shuffling_cycles : copying_cycles,
                  [&](unsigned /*worker*/, std::size_t first, std::size_t end) {
                    for (std::size_t slot = first; slot < end; ++slot) pair_up(first_chunk, slot);
                  });
      build_tree(joint_, joint_table(chunks), n_, threads_);
      share_slots(chunks, searching_cycles, [&](unsigned worker, std::size_t first, std::size_t end) {
        add_terms(first_chunk, first, end, worker);
      });
    }
  }

 private:
  // About what one slot takes.
  static constexpr double copying_cycles = 20;
  static constexpr double shuffling_cycles = 500;
  static constexpr double searching_cycles = 1500;

  template <class Work>
  void share_slots(std::size_t chunks, double slot_cycles, const Work& work) const {
    const unsigned threads = knn::cpu::threads_for(slot_cycles * static_cast<double>(chunks * n_), threads_);
    knn::cpu::share_out_runs(threads, chunks * n_, 256, work);
  }

  Table marginal_table(unsigned variable) const {
    return {task_.values(variable, 0), task_.estimator.dims(variable), n_, 1};
  }
  Table joint_table(std::size_t chunks) const { return {joint_rows_, joint_dims_, n_, chunks}; }
  float* values(unsigned variable, std::size_t slot) const {
    return joint_rows_ + slot * joint_dims_ + (variable == of_x ? 0 : task_.estimator.x_dims);
  }
  float score(unsigned variable, std::size_t slot, std::size_t other) const {
    return score_by(NormMetric<norm>{}, values(variable, other), values(variable, slot),
                    task_.estimator.dims(variable));
  }

  void pair_up(std::size_t first_chunk, std::size_t slot) const {
    const auto row = static_cast<std::uint32_t>(slot % n_);
    const std::uint32_t partner = task_.estimator.partner(static_cast<std::uint32_t>(first_chunk + slot / n_), row);
    std::copy_n(task_.values(of_x, row), task_.estimator.x_dims, values(of_x, slot));
    std::copy_n(task_.values(of_y, partner), task_.estimator.y_dims, values(of_y, slot));
  }

  // For the slots at these places of the joint tree's order. A run may cross from one chunk into the next.
  void add_terms(std::size_t first_chunk, std::size_t place, std::size_t end, unsigned worker) const {
    while (place < end) {
      const std::size_t in_batch = place / n_;
      const auto chunk = static_cast<std::uint32_t>(first_chunk + in_batch);
      std::uint64_t sum = 0;
      for (; place < std::min(end, (in_batch + 1) * n_); ++place) {
        const std::uint32_t slot = joint_.row_at(place);
        sum += task_.record(chunk, static_cast<std::uint32_t>(slot - in_batch * n_), counts_of(in_batch, slot, worker));
      }
#pragma omp atomic
      task_.sums[chunk] += sum;
    }
  }

  Counts counts_of(std::size_t in_batch, std::uint32_t slot, unsigned worker) const {
    const Estimator& estimator = task_.estimator;
    const knn::Search batch{.n = static_cast<std::uint32_t>(batch_chunks_ * n_),
                            .theiler = estimator.theiler,
                            .chunks = static_cast<std::uint32_t>(batch_chunks_)};
    const knn::Candidates candidates = batch.candidates(slot);
    KeyList nearest = lists_.fresh(worker);
    KdSearch(joint_, JointMetric<norm>{estimator.x_dims}, in_batch, values(of_x, slot), candidates)
        .find_nearest(nearest);
    const std::span<const Key> found = nearest.in_order();
    return {count(of_x, slot, candidates, found), count(of_y, slot, candidates, found)};
  }

  // The trees of x and of y know nothing of the pairing, so the row's window is taken off here.
  std::uint32_t count(unsigned variable, std::uint32_t slot, const knn::Candidates& candidates,
                      std::span<const Key> nearest) const {
    const float threshold = threshold_in(variable, slot, nearest);
    std::uint32_t inside =
        KdSearch(marginal_[variable], NormMetric<norm>{}, 0, values(variable, slot), {}).count_below(threshold);
    const std::uint32_t window_end = std::min(candidates.first_excluded + candidates.excluded, candidates.end);
    for (std::uint32_t other = candidates.first_excluded; other < window_end; ++other) {
      inside -= score(variable, slot, other) < threshold ? 1 : 0;
    }
    return inside;
  }

  // What a row must score less than, to be counted.
  float threshold_in(unsigned variable, std::uint32_t slot, std::span<const Key> nearest) const {
    if (task_.estimator.algorithm == Algorithm::one) return knn::cpu::score_in(nearest.back());
    float widest = 0;
    for (const Key key : nearest) widest = std::max(widest, score(variable, slot, knn::cpu::row_in(key)));
    return std::nextafter(widest, knn::infinity);
  }

  Task task_;
  std::size_t n_;
  std::size_t joint_dims_;
  unsigned threads_;
  std::size_t batch_chunks_;
  float* joint_rows_;
  knn::cpu::WorkerLists lists_;
  std::array<KdTree, 2> marginal_;
  KdTree joint_;
};

}  // namespace

Plan tree(const Job& job, Workspace& cpu) {
  cpu.avoid_most_work();
  if (job.estimator.squares_gaps()) return {Trees<Norm::euclidean>(job, cpu)};
  return {Trees<Norm::max>(job, cpu)};
}

}  // namespace mutual_info::cpu
