// The lesson's k-d tree does both the search and the counts, so every coordinate helps to rule rows out.
// ../../expert/trees.hpp says which trees there are.
//
// Each kernel takes the rows in the order of the tree that it walks, so that neighbouring threads take the same paths.
//
// Still slow because: a count opens every leaf that the surface of its ball goes through.
#include "../../../cuda/block_size.cuh"
#include "../../../cuda/expert/tree_build.cuh"
#include "../../../cuda/expert/tree_walk.cuh"
#include "expert/counting.hpp"
#include "expert/trees.hpp"
#include "expert/view.hpp"
#include "methods.cuh"
#include "sums.cuh"

namespace mutual_info::cuda {
namespace {

using gpulab::cuda::warp_size;
using knn::cuda::no_row;
using knn::cuda::Score;
using knn::cuda::Tree;
using knn::cuda::Walker;

// What the kernels hand on to each other, for each slot of the batch.
struct Findings {
  // The limits and counts of a chunk are stored by the row of x, and then by the row of y.
  constexpr std::size_t of(unsigned variable, const Estimator& estimator, std::size_t slot) const {
    const std::size_t chunk = slot / estimator.n;
    return (2 * chunk + variable) * estimator.n + (variable == of_x ? slot % estimator.n : partners[slot]);
  }

  float* joint_rows;
  std::uint32_t* partners;
  float* limits;
  std::uint32_t* counts;
};

// The greater of the score in x and the score in y. With the max norm, that is just the max norm.
template <Norm norm>
class JointScore {
 public:
  __device__ explicit JointScore(std::uint32_t x_dims) : x_dims_(x_dims) {}

  __device__ void add(unsigned d, float gap) {
    if (norm == Norm::euclidean && d >= x_dims_) {
      in_y_.add(d, gap);
    } else {
      in_x_.add(d, gap);
    }
  }
  __device__ float value() const { return norm == Norm::max ? in_x_.value() : fmaxf(in_x_.value(), in_y_.value()); }

 private:
  std::uint32_t x_dims_;
  Score<norm> in_x_;
  Score<norm> in_y_;
};

__global__ void pad_variables(Task task, float* marginal_rows) {
  const Estimator& estimator = task.estimator;
  if (thread_in_grid() >= std::size_t{2} * estimator.n) return;
  const unsigned variable = thread_in_grid() < estimator.n ? of_x : of_y;
  const float* values = task.values(variable, thread_in_grid() - std::size_t{variable} * estimator.n);
  for (std::uint32_t d = 0; d < marginal_dims(estimator); ++d) {
    marginal_rows[thread_in_grid() * marginal_dims(estimator) + d] = d < estimator.dims(variable) ? values[d] : 0;
  }
}

__global__ void pair_rows(Task task, Batch batch, Findings findings) {
  const Estimator& estimator = task.estimator;
  const std::size_t slot = thread_in_grid();
  if (slot >= batch.slots(estimator)) return;
  const std::uint32_t partner = pair_up(task, batch, slot);
  findings.partners[slot] = partner;
  float* joint = findings.joint_rows + slot * joint_dims(estimator);
  for (std::uint32_t d = 0; d < estimator.x_dims; ++d) joint[d] = task.values(of_x, slot % estimator.n)[d];
  for (std::uint32_t d = 0; d < estimator.y_dims; ++d) joint[estimator.x_dims + d] = task.values(of_y, partner)[d];
}

// A thread for each slot of each joint tree. The rows of those trees are the slots of the batch.
template <Norm norm, unsigned width, class List>
__global__ void find_limits(Estimator estimator, Batch batch, Findings findings, Tree joint) {
  const std::size_t chunk = thread_in_grid() / joint.shape.slots();
  if (chunk >= batch.chunks) return;
  const std::uint32_t slot = joint.rows[thread_in_grid()];
  if (slot == no_row) return;

  const Walker<JointScore<norm>, width> walker(joint.of_chunk(chunk),
                                               findings.joint_rows + std::size_t{slot} * joint.shape.dims,
                                               JointScore<norm>(estimator.x_dims));
  const auto place = static_cast<std::uint32_t>(thread_in_grid() - chunk * joint.shape.slots());
  const knn::Search search{.n = batch.chunks * estimator.n, .theiler = estimator.theiler, .chunks = batch.chunks};
  auto nearest = batch.list<List>(estimator, slot);
  find_nearest(walker, knn::cuda::Path::to_slot(joint.shape, place), search.candidates(slot), nearest);

  const Limits limits = limits_of(estimator.algorithm, View<norm, 0>(estimator, batch.rows, 0, slot), nearest);
  findings.limits[findings.of(of_x, estimator, slot)] = limits.x;
  findings.limits[findings.of(of_y, estimator, slot)] = limits.y;
}

// For each chunk, a thread for each slot of the tree of x and of the tree of y.
template <Norm norm, unsigned width>
__global__ void count_rows(std::uint32_t chunks, Findings findings, const float* marginal_rows, Tree marginal) {
  const std::size_t chunk = thread_in_grid() / marginal.shape.all_slots();
  if (chunk >= chunks) return;
  const std::uint32_t row = marginal.rows[thread_in_grid() - chunk * marginal.shape.all_slots()];
  if (row == no_row) return;
  const std::uint32_t n = marginal.shape.points;
  const Walker<Score<norm>, width> walker(marginal.of_chunk(row / n),
                                          marginal_rows + std::size_t{row} * marginal.shape.dims);
  findings.counts[2 * chunk * n + row] = count_up_to(walker, findings.limits[2 * chunk * n + row]);
}

// A warp takes 32 rows of one chunk, and adds their terms up first: there is now so little other work that an atomic
// addition for each row would show.
template <Norm norm>
__global__ void add_terms(Task task, Batch batch, Findings findings, std::uint32_t chunk_threads) {
  const Estimator& estimator = task.estimator;
  const auto chunk = static_cast<std::uint32_t>(thread_in_grid() / chunk_threads);
  const auto row = static_cast<std::uint32_t>(thread_in_grid() % chunk_threads);
  if (chunk >= batch.chunks) return;
  const std::size_t slot = std::size_t{chunk} * estimator.n + row;
  unsigned long long terms = 0;
  if (row < estimator.n) {
    const std::size_t x = findings.of(of_x, estimator, slot);
    const std::size_t y = findings.of(of_y, estimator, slot);
    const Counts counts =
        less_window({findings.counts[x], findings.counts[y]}, estimator,
                    View<norm, 0>(estimator, batch.rows, chunk, row), {findings.limits[x], findings.limits[y]}, row);
    terms = task.record(batch.first_chunk + chunk, row, counts);
  }
  for (unsigned lanes = warp_size / 2; lanes > 0; lanes /= 2) terms += __shfl_down_sync(0xFFFFFFFF, terms, lanes);
  if (row % warp_size == 0) add_term(task, batch, slot, terms);
}

template <Norm norm, unsigned width>
auto find_limits_for(std::uint32_t k) {
  if (register_capacity(k) == 4) return &find_limits<norm, width, knn::RegisterList<4>>;
  if (register_capacity(k) == 12) return &find_limits<norm, width, knn::RegisterList<12>>;
  return &find_limits<norm, width, knn::HeapList>;
}

template <Norm norm>
gpulab::Action plan_with_norm(const Job& job, const Batch& first, Workspace& gpu) {
  using namespace knn::cuda;
  const Estimator estimator = job.estimator;
  const auto search = choose_tree_width(joint_dims(estimator),
                                        [&]<unsigned width>() { return find_limits_for<norm, width>(estimator.k); });
  const auto count =
      choose_tree_width(marginal_dims(estimator), []<unsigned width>() { return &count_rows<norm, width>; });
  const unsigned threads = std::min(block_size_for(search, gpu, 128), block_size_for(count, gpu, 128));

  const std::size_t slots = first.slots(estimator);
  const Findings findings{gpu.scratch<float>(slots * joint_dims(estimator)), gpu.scratch<std::uint32_t>(slots),
                          gpu.scratch<float>(2 * slots), gpu.scratch<std::uint32_t>(2 * slots)};
  auto* marginal_rows = gpu.scratch<float>(std::size_t{2} * estimator.n * marginal_dims(estimator));
  const TreeBuilder marginal(padded_shape(estimator.n, 2, marginal_dims(estimator)), gpu);
  const TreeBuilder joint(padded_shape(estimator.n, first.chunks, joint_dims(estimator)), gpu);
  const auto term_threads = static_cast<std::uint32_t>(gpulab::divide_up(estimator.n, warp_size) * warp_size);

  // A small tree leaves most of the GPU idle, so the two kinds are built side by side. The counts are launched on the
  // default stream, which waits for both.
  cudaStream_t for_marginal = gpu.stream();
  cudaStream_t for_joint = gpu.stream();
  return [=, &gpu] {
    clear_sums(job);
    pad_variables<<<gpu.blocks_for(std::size_t{2} * estimator.n, threads), threads, 0, for_marginal>>>(job,
                                                                                                       marginal_rows);
    marginal.build(marginal_rows, 2, for_marginal);
    for_each_batch(estimator, first, [&](const Batch& batch) {
      const std::size_t tree_slots = std::size_t{batch.chunks} * joint.tree().shape.slots();
      pair_rows<<<gpu.blocks_for(batch.slots(estimator), threads), threads, 0, for_joint>>>(job, batch, findings);
      joint.build(findings.joint_rows, batch.chunks, for_joint);
      search<<<gpu.blocks_for(tree_slots, threads), threads, 0, for_joint>>>(estimator, batch, findings, joint.tree());
      count<<<gpu.blocks_for(2 * tree_slots, threads), threads>>>(batch.chunks, findings, marginal_rows,
                                                                  marginal.tree());
      add_terms<norm>
          <<<gpu.blocks_for(std::size_t{batch.chunks} * term_threads, 256), 256>>>(job, batch, findings, term_threads);
    });
  };
}

}  // namespace

gpulab::Action plan_tree(const Job& job, const Batch& first, Workspace& gpu) {
  require_few_joint_dims(job.estimator);
  return job.estimator.squares_gaps() ? plan_with_norm<Norm::euclidean>(job, first, gpu)
                                      : plan_with_norm<Norm::max>(job, first, gpu);
}

Plan tree(const Job& job, Workspace& gpu) {
  gpu.avoid_most_work();
  return {plan_tree(job, first_batch(job.estimator, gpu), gpu)};
}

}  // namespace mutual_info::cuda
