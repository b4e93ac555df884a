// Expert step `cells`: sort the points once, and then decide for a bundle at a time. Read cell_tree.hpp now, for the
// plan. Its parts, in the order to read them:
//
//   cell_tree.cuh, cell_sort.cuh    the tree and the sort
//   box.cuh, bundles.cuh            a bundle's candidates
//   bundle_sums.cuh                 the sums of the points that move; the totals are kept as in `movers`
//
// Still slow because: the sort costs as much as several iterations, so a short run loses. And with each further
// dimension that the points really fill, a box has more candidates.
#include "bundle_sums.cuh"
#include "bundles.cuh"
#include "cell_sort.cuh"
#include "device_loop.cuh"

namespace kmeans::cuda {
namespace {

constexpr unsigned own = 4;  // points that a thread holds at a time, and for which it loads each centroid once

// The points of a bundle that have changed their cluster. They are few, so they wait here until full warps take them.
struct Moves {
  struct alignas(4) Move {
    std::uint16_t place;  // within the bundle
    std::uint16_t from;   // no_cluster in the first iteration
  };
  Move list[bundle_size];
  unsigned count;
};

// For a whole block, where all the points have one new label, and had one old label or none.
template <unsigned width>
__device__ void hand_over(Shape shape, const Bundles<width>& bundles, const Visit& visit, const Totals& totals) {
  for (unsigned i = threadIdx.x; i < visit.count; i += bundle_threads) {
    bundles.labels[visit.first + i] = static_cast<std::uint16_t>(visit.owner);
  }
  const unsigned d = threadIdx.x;
  if (d >= shape.dims) return;
  const Fixed sum = bundles.sums[visit.bundle * width + d];
  add_to_cluster(totals, shape.dims, visit.owner, d, sum, visit.count);
  if (visit.old_owner != no_cluster) add_to_cluster(totals, shape.dims, visit.old_owner, d, -sum, -visit.count);
}

// In the order of their numbers, so that a tie goes to the lowest.
template <unsigned width>
__device__ void offer_candidates(Shape shape, const Bundles<width>& bundles, const Visit& visit, const float* centroids,
                                 const Point<width> (&points)[own], NearestSoFar<own>& nearest) {
  const auto lowest = [](unsigned bits) { return static_cast<unsigned>(__ffs(static_cast<int>(bits)) - 1); };
  for (unsigned summary = visit.summary; summary != 0; summary &= summary - 1) {
    const unsigned first = lowest(summary) * words_a_bit(shape);
    for (unsigned word = first; word < min(first + words_a_bit(shape), candidate_words(shape)); ++word) {
      for (unsigned bits = bundles.candidate_word(visit.bundle, word); bits != 0; bits &= bits - 1) {
        nearest.offer(shape, points, centroids, word * warp_size + lowest(bits));
      }
    }
  }
}

// Returns whether any of this thread's points moved. A warp takes neighbouring points, so that a small bundle keeps
// only a few warps busy.
template <unsigned width>
__device__ bool assign_points(Shape shape, const Bundles<width>& bundles, const Visit& visit, const float* centroids,
                              bool has_labels, Moves& moves) {
  std::uint16_t* labels = bundles.labels + visit.first;
  bool has_moved = false;
  for (unsigned first = (threadIdx.x - lane()) * own + lane(); first < visit.count; first += bundle_threads * own) {
    Point<width> points[own];
    std::uint16_t old[own];
    for (unsigned p = 0, i = first; p < own; ++p, i += warp_size) {
      points[p] = bundles.points[visit.first + min(i, visit.count - 1)];
      old[p] = i < visit.count && has_labels ? labels[i] : no_cluster;
    }
    NearestSoFar<own> nearest;
    offer_candidates(shape, bundles, visit, centroids, points, nearest);
#pragma unroll
    for (unsigned p = 0, i = first; p < own; ++p, i += warp_size) {
      if (i >= visit.count || nearest.labels[p] == old[p]) continue;
      labels[i] = static_cast<std::uint16_t>(nearest.labels[p]);
      moves.list[atomicAdd(&moves.count, 1U)] = {static_cast<std::uint16_t>(i), old[p]};
      has_moved = true;
    }
  }
  return has_moved;
}

// For a whole block. It leaves the list empty.
template <unsigned width>
__device__ void apply_moves(Shape shape, const Bundles<width>& bundles, const Visit& visit, Moves& moves,
                            const Totals& totals) {
  const unsigned count = moves.count;
  const BundleSums<width> sums(shape, totals, visit.candidates, count);  // has a barrier
  if (threadIdx.x == 0) moves.count = 0;
  for (unsigned m = threadIdx.x; m < count; m += bundle_threads) {
    const Moves::Move move = moves.list[m];
    const Point<width> point = bundles.points[visit.first + move.place];
    const std::uint32_t to = bundles.labels[visit.first + move.place];
    Fixed values[width];
    for (unsigned d = 0; d < width; ++d) {
      values[d] = to_fixed(point[d], __ldg(&totals.scales[min(d, dims_within(width, shape) - 1)]));
    }
    if (move.from != no_cluster) sums.add(move.from, values, -1);
    sums.add(to, values, 1);
  }
  sums.finish();
}

// A block takes a bundle at a time.
template <unsigned width>
__global__ void __launch_bounds__(bundle_threads, width <= 3 ? 10 : width <= 8 ? 8 : 4)
    visit_bundles(Shape shape, Bundles<width> bundles, const float* __restrict__ centroids, Totals totals,
                  Progress* progress) {
  __shared__ Moves moves;
  if (progress->iterations > 0) return;
  const bool has_labels = progress->updates > 0;
  const unsigned visits = bundles.visit_counts[progress->updates % 2];
  if (threadIdx.x == 0) moves.count = 0;
  __syncthreads();  // nobody adds a move before that
  bool has_changed = false;
  for (unsigned number = blockIdx.x; number < visits; number += gridDim.x) {
    const Visit visit = bundles.visits[number];
    if (visit.owner != no_cluster && (visit.old_owner != no_cluster || !has_labels)) {
      hand_over(shape, bundles, visit, totals);
      has_changed = true;
    } else if (__syncthreads_or(assign_points(shape, bundles, visit, centroids, has_labels, moves)) != 0) {
      apply_moves(shape, bundles, visit, moves, totals);
      has_changed = true;
    }
  }
  report_assignment(progress, has_changed);
}

template <unsigned width>
__global__ void search_labels(Shape shape, const float* __restrict__ points, const float* __restrict__ centroids,
                              std::uint32_t* labels) {
  constexpr unsigned share = sort_share(width);
  const unsigned first = blockIdx.x * tile_size<width> + threadIdx.x;
  Point<width> own_points[share];
  for (unsigned p = 0; p < share; ++p) {
    own_points[p] = Point<width>::load(shape, points, min(first + p * threads, shape.n - 1));
  }
  std::uint32_t nearest[share];
  find_nearest(shape, own_points, centroids, nearest);
  for (unsigned p = 0, i = first; p < share; ++p, i += threads) {
    if (i < shape.n) labels[i] = nearest[p];
  }
}

// Follows each point through the stages of the sort. `second_places` is null if there was only one.
__global__ void fetch_labels(std::uint32_t n, const std::uint32_t* __restrict__ first_places,
                             const std::uint32_t* __restrict__ second_places,
                             const std::uint16_t* __restrict__ sorted_labels, std::uint32_t* labels) {
  const unsigned first = blockIdx.x * threads * own + threadIdx.x;
  std::uint32_t found[own];
  for (unsigned p = 0; p < own; ++p) found[p] = first_places[min(first + p * threads, n - 1)];
  for (unsigned p = 0; p < own && second_places != nullptr; ++p) found[p] = second_places[found[p]];
  for (std::uint32_t& place : found) place = sorted_labels[place];
  for (unsigned p = 0, i = first; p < own; ++p, i += threads) {
    if (i < n) labels[i] = found[p];
  }
}

template <unsigned width>
Enqueue plan_labels(const Job& job, const Workspace& gpu, const CellSort<width>& sort, const std::uint16_t* sorted) {
  const std::uint32_t* first_places = sort.stages[0].places;
  const std::uint32_t* second_places = sort.stages.size() > 1 ? sort.stages[1].places : nullptr;
  const unsigned blocks = gpu.blocks_for(job.shape.n, first_places == nullptr ? tile_size<width> : threads * own);
  return [=](cudaStream_t stream) {
    if (first_places == nullptr) {
      search_labels<width><<<blocks, threads, 0, stream>>>(job.shape, job.points, job.centroids, job.labels);
    } else {
      fetch_labels<<<blocks, threads, 0, stream>>>(job.shape.n, first_places, second_places, sorted, job.labels);
    }
  };
}

template <unsigned width>
Plan plan_cells(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  const DeviceLoop loop(job, gpu);
  const CellSort<width> sort(job, gpu, !labels_by_search(shape));
  const unsigned size = tune("BUNDLE", bundle_size);
  const Bundles<width> bundles(shape, gpu, most_pieces(shape, sort.cells.count, size), sort.sorted);
  const unsigned cell_blocks = gpu.blocks_for(sort.cells.count, threads);
  const unsigned sharers = sharers_for(shape, bundles.count);
  const unsigned finding_blocks = gpu.blocks_for(bundles.count, threads / sharers);
  const unsigned visiting_blocks = std::min(bundles.count, gpu.resident_blocks(bundle_threads) * tune("VISIT", 20) / 16);

  const auto prepare = [&](cudaStream_t stream) {
    sort.launch(stream);
    cut_bundles<<<cell_blocks, threads, 0, stream>>>(sort.cells, size, bundles.pieces, bundles.visit_counts);
    measure_bundles<<<bundles.count, bundle_threads, 0, stream>>>(shape, bundles, loop.totals.scales);
  };
  const auto iterate = [&](cudaStream_t stream) {
    find_candidates<<<finding_blocks, threads, 0, stream>>>(shape, bundles, job.centroids, sharers, loop.progress);
    visit_bundles<<<visiting_blocks, bundle_threads, 0, stream>>>(shape, bundles, job.centroids, loop.totals, loop.progress);
    loop.launch_new_centroid(job, gpu, stream);
  };
  return loop.chain(job, prepare, iterate, plan_labels(job, gpu, sort, bundles.labels));
}

}  // namespace

Plan cells(const Job& job, Workspace& gpu) {
  require_width(job.shape);
  gpu.avoid_most_work();
  return for_width(job.shape.dims, [&]<unsigned width>() { return plan_cells<width>(job, gpu); });
}

}  // namespace kmeans::cuda
