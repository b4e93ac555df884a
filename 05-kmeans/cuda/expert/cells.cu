// Expert step `cells`: sort the points once, and then decide for a bundle at a time. Read cell_tree.hpp now, for the
// plan. Its parts, in the order to read them:
//
//   cell_tree.cuh, cell_sort.cuh    the tree and the sort
//   box.cuh                         a bundle's candidates
//   bundle_sums.cuh                 the sums of the points that move; the totals are kept as in `movers`
//
// Still slow because: the sort costs as much as several iterations, so a short run loses. And with each further
// dimension that the points really fill, a box has more candidates.
#include "box.cuh"
#include "bundle_sums.cuh"
#include "cell_sort.cuh"
#include "device_loop.cuh"

namespace kmeans::cuda {
namespace {

constexpr unsigned own = 4;  // points that a thread holds at a time, and for which it loads each centroid once

template <unsigned width>
struct Bundles {
  Piece* pieces;
  Box<width>* boxes;
  std::uint16_t* owners;  // each bundle's only candidate in the latest iteration, or no_cluster
  const Point<width>* points;
  std::uint16_t* labels;
};

// The points of a bundle that have changed their cluster. They are few, so they wait here until full warps take them.
struct Moves {
  struct alignas(4) Move {
    std::uint16_t place;  // within the bundle
    std::uint16_t from;
  };
  Move list[bundle_size];
  unsigned count;
};

__global__ void cut_bundles(Parts cells, unsigned size, Piece* pieces) {
  if (thread_index() < cells.count) cut_into_pieces(cells[thread_index()], size, pieces, 0, 1);
}

// For a whole block. A warp takes neighbouring points, so that a small bundle keeps only a few warps busy.
template <unsigned width>
__device__ void assign_points(Shape shape, const Point<width>* points, std::uint16_t* labels, unsigned count,
                              const float* centroids, const unsigned* candidates, bool is_first, Moves& moves) {
  for (unsigned first = (threadIdx.x - lane()) * own + lane(); first < count; first += bundle_threads * own) {
    Point<width> own_points[own];
    std::uint16_t old[own];
    for (unsigned p = 0, i = first; p < own; ++p, i += warp_size) {
      own_points[p] = points[min(i, count - 1)];
      old[p] = i < count && !is_first ? labels[i] : no_cluster;
    }
    NearestSoFar<own> nearest;
    for (std::uint32_t word = 0; word * warp_size < shape.k; ++word) {
      for (unsigned bits = candidates[word]; bits != 0; bits &= bits - 1) {
        nearest.offer(shape, own_points, centroids, word * warp_size + __ffs(static_cast<int>(bits)) - 1);
      }
    }
#pragma unroll
    for (unsigned p = 0, i = first; p < own; ++p, i += warp_size) {
      if (i >= count || nearest.labels[p] == old[p]) continue;
      labels[i] = static_cast<std::uint16_t>(nearest.labels[p]);
      moves.list[atomicAdd(&moves.count, 1U)] = {static_cast<std::uint16_t>(i), old[p]};
    }
  }
  __syncthreads();  // the list is complete
}

// For a whole block.
template <unsigned width>
__device__ void apply_moves(Shape shape, const Point<width>* points, const std::uint16_t* labels, const Moves& moves,
                            const Totals& totals) {
  __shared__ BundleSums<width> sums;
  sums.begin();
  for (unsigned m = threadIdx.x; m < moves.count; m += bundle_threads) {
    const Moves::Move move = moves.list[m];
    const Point<width> point = points[move.place];
    const std::uint32_t to = labels[move.place];
    if (move.from != no_cluster) sums.add(shape, totals, move.from, point, -1);
    sums.add(shape, totals, to, point, 1);
  }
  sums.finish(shape, totals);
}

// For a whole block. Returns whether any label changed.
template <unsigned width>
__device__ bool cluster_bundle(Shape shape, const Bundles<width>& bundles, Piece bundle, const float* centroids,
                               const Totals& totals, bool is_first) {
  extern __shared__ unsigned candidates[];
  __shared__ Moves moves;
  const Point<width>* points = bundles.points + bundle.first;
  std::uint16_t* labels = bundles.labels + bundle.first;
  if (threadIdx.x == 0) moves.count = 0;
  if (is_first) measure_box(points, bundle.count, &bundles.boxes[blockIdx.x]);
  const Box<width> box = bundles.boxes[blockIdx.x];
  const std::uint32_t old_owner = is_first ? no_cluster : bundles.owners[blockIdx.x];
  const std::uint32_t owner = find_candidates(shape, box, centroids, candidates);
  if (owner != no_cluster && owner == old_owner) return false;
  if (threadIdx.x == 0) bundles.owners[blockIdx.x] = static_cast<std::uint16_t>(owner);

  assign_points(shape, points, labels, bundle.count, centroids, candidates, is_first, moves);
  if (moves.count == 0) return false;
  apply_moves(shape, points, labels, moves, totals);
  return true;
}

// A block for each bundle. Some take far longer than others, and the GPU evens that out as it hands out the blocks.
template <unsigned width>
__global__ void __launch_bounds__(bundle_threads, width <= 3   ? 12
                                                  : width <= 8 ? 8
                                                               : 4)
    cluster_bundles(Shape shape, Bundles<width> bundles, const float* __restrict__ centroids, Totals totals,
                    Progress* progress) {
  const Piece bundle = bundles.pieces[blockIdx.x];
  if (progress->iterations > 0) return;
  const bool is_first = progress->updates == 0;
  report_assignment(progress, bundle.count > 0 && cluster_bundle(shape, bundles, bundle, centroids, totals, is_first));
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
  const unsigned count = gpu.checked_grid(most_pieces(shape, sort.cells.count, size));
  const Bundles<width> bundles{gpu.scratch<Piece>(count), gpu.scratch<Box<width>>(count),
                               gpu.scratch<std::uint16_t>(count), sort.sorted, gpu.scratch<std::uint16_t>(shape.n)};
  const std::size_t candidate_bytes = gpulab::divide_up(shape.k, warp_size) * sizeof(unsigned);

  const auto prepare = [&](cudaStream_t stream) {
    sort.launch(stream);
    cut_bundles<<<gpu.blocks_for(sort.cells.count, threads), threads, 0, stream>>>(sort.cells, size, bundles.pieces);
  };
  const auto iterate = [&](cudaStream_t stream) {
    cluster_bundles<<<count, bundle_threads, candidate_bytes, stream>>>(shape, bundles, job.centroids, loop.totals,
                                                                        loop.progress);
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
