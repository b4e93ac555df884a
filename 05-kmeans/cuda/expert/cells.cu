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

// What a block keeps in shared memory while it visits a bundle, apart from its sums and its list of candidates.
struct Room {
  struct alignas(8) Move {
    std::uint16_t place;  // within the bundle
    std::uint16_t from;   // no_cluster in the first iteration
    std::uint16_t to;
  };

  Move moves[bundle_size];  // they are few, so they wait here until full warps take them
  unsigned move_count;
  unsigned listed;
};

// For a whole block. The list is in no order.
template <unsigned width>
__device__ void list_candidates(Shape shape, const Bundles<width>& bundles, unsigned bundle, std::uint16_t* list,
                                unsigned& listed) {
  for (unsigned word = threadIdx.x; word < candidate_words(shape); word += bundle_threads) {
    unsigned bits = bundles.candidate_word(bundle, word);
    for (unsigned place = bits != 0 ? atomicAdd(&listed, __popc(bits)) : 0; bits != 0; bits &= bits - 1) {
      list[place++] = static_cast<std::uint16_t>(word * warp_size + __ffs(static_cast<int>(bits)) - 1);
    }
  }
}

// A key has a squared distance's bits above a cluster's number, so the least key also gives a tie to the lowest.
template <unsigned width>
__device__ void search_candidates(Shape shape, const Point<width> (&points)[own], const float* centroids,
                                  const std::uint16_t* list, unsigned candidates, std::uint16_t (&labels)[own]) {
  std::uint64_t keys[own];
  for (std::uint64_t& key : keys) key = UINT64_MAX;
  const bool is_listed = candidates <= most_listed;
#pragma unroll 2
  for (unsigned i = 0; i < (is_listed ? candidates : shape.k); ++i) {
    const std::uint32_t cluster = is_listed ? list[i] : i;
    const auto centroid = Point<width>::load(shape, centroids, cluster);
    for (unsigned p = 0; p < own; ++p) {
      const std::uint64_t key = std::uint64_t{__float_as_uint(squared_distance(points[p], centroid))} << 32 | cluster;
      keys[p] = key < keys[p] ? key : keys[p];
    }
  }
  for (unsigned p = 0; p < own; ++p) labels[p] = static_cast<std::uint16_t>(keys[p]);
}

// A warp takes neighbouring points, so that a small bundle keeps only a few warps busy.
template <unsigned width>
__device__ void assign_points(Shape shape, const Bundles<width>& bundles, Visit visit, const float* centroids,
                              const std::uint16_t* list, bool has_labels, Room& room) {
  const bool reads_labels = has_labels && visit.old_owner == no_cluster;
  for (unsigned start = (threadIdx.x - lane()) * own; start < visit.count; start += bundle_threads * own) {
    const unsigned first = start + lane();
    const Point<width>* own_rows = bundles.points + visit.first + first;
    std::uint16_t* labels = bundles.labels + visit.first + first;
    const auto has = [&](std::size_t p) { return first + p * warp_size < visit.count; };
    Point<width> points[own] = {};
    std::uint16_t old[own];
    for (std::size_t p = 0; p < own; ++p) {
      if (has(p)) points[p] = own_rows[p * warp_size];
      old[p] = has(p) && reads_labels ? labels[p * warp_size] : visit.old_owner;
    }
    std::uint16_t nearest[own];
    search_candidates(shape, points, centroids, list, visit.candidates, nearest);
    unsigned moved = 0;
    for (unsigned p = 0; p < own; ++p) moved += has(p) && nearest[p] != old[p] ? 1 : 0;
    unsigned entry = moved > 0 ? atomicAdd(&room.move_count, moved) : 0;
    for (std::size_t p = 0; p < own; ++p) {
      if (has(p) && (nearest[p] != old[p] || !reads_labels)) labels[p * warp_size] = nearest[p];
      if (!has(p) || nearest[p] == old[p]) continue;
      room.moves[entry++] = {static_cast<std::uint16_t>(first + p * warp_size), old[p], nearest[p]};
    }
  }
}

// For a whole block. Returns whether any label changed.
template <unsigned width>
__device__ bool visit_bundle(Shape shape, const Bundles<width>& bundles, Visit visit, const float* centroids,
                             const Totals& totals, bool has_labels) {
  extern __shared__ std::uint16_t list[];
  __shared__ Room room;
  if (threadIdx.x == 0) room.move_count = room.listed = 0;
  __syncthreads();  // nobody counts before that, and everyone is done with the sums of the last bundle
  if (visit.candidates <= most_listed) list_candidates(shape, bundles, visit.bundle, list, room.listed);
  const BundleSums<width> sums(shape, totals, visit.candidates);
  __syncthreads();  // the list is complete, and the sums are zero
  assign_points(shape, bundles, visit, centroids, list, has_labels, room);
  __syncthreads();  // and so are the moves
  const unsigned move_count = room.move_count;
  for (unsigned m = threadIdx.x; m < move_count; m += bundle_threads) {
    const Room::Move move = room.moves[m];
    const Point<width> point = bundles.points[visit.first + move.place];
    if (has_labels) sums.add(move.from, point, -1);
    sums.add(move.to, point, 1);
  }
  sums.finish();
  return move_count > 0;
}

// The blocks that a multiprocessor should have registers for. One of compute capability 7.5 holds only 1,024 threads.
constexpr unsigned resident_visits(unsigned width) {
  if (width > 3) return width <= 8 ? 6 : 4;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
  return 8;
#else
  return 10;
#endif
}

// A block takes a bundle at a time.
template <unsigned width>
__global__ void __launch_bounds__(bundle_threads, resident_visits(width))
    visit_bundles(Shape shape, Bundles<width> bundles, const float* __restrict__ centroids, Totals totals,
                  Progress* progress) {
  const uint2 visit_counts = *reinterpret_cast<const uint2*>(bundles.visit_counts);
  const bool has_labels = progress->updates > 0;
  const unsigned visits = progress->updates % 2 == 0 ? visit_counts.x : visit_counts.y;
  if (progress->iterations > 0 || blockIdx.x >= visits) return;
  bool has_changed = false;
  for (unsigned number = blockIdx.x; number < visits; number += gridDim.x) {
    has_changed |= visit_bundle(shape, bundles, bundles.visits[number], centroids, totals, has_labels);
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
Enqueue plan_labels(const Job& job, const Workspace& gpu, const CellSort<width>& sort, const Bundles<width>& bundles) {
  const std::uint32_t* first_places = sort.stages[0].places;
  const std::uint32_t* second_places = sort.stages.size() > 1 ? sort.stages[1].places : nullptr;
  const unsigned blocks = gpu.blocks_for(job.shape.n, first_places == nullptr ? tile_size<width> : threads * own);
  return [=](cudaStream_t stream) {
    if (first_places == nullptr) {
      search_labels<width><<<blocks, threads, 0, stream>>>(job.shape, job.points, job.centroids, job.labels);
    } else {
      label_owned_bundles<<<bundles.count, bundle_threads, 0, stream>>>(bundles);
      fetch_labels<<<blocks, threads, 0, stream>>>(job.shape.n, first_places, second_places, bundles.labels,
                                                   job.labels);
    }
  };
}

template <unsigned width>
Plan plan_cells(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  const DeviceLoop loop(job, gpu);
  const CellSort<width> sort(job, gpu, loop.scales.reach);
  const Bundles<width> bundles(shape, gpu, most_pieces(shape, sort.cells.count, bundle_size), sort.sorted);
  const unsigned cell_blocks = gpu.blocks_for(sort.cells.count, threads);
  const unsigned sharers = sharers_for(shape, bundles.count);
  const unsigned finding_blocks = gpu.blocks_for(bundles.count, threads / sharers);
  const unsigned visiting_blocks = std::min(bundles.count, 2 * gpu.resident_blocks(bundle_threads));
  const std::size_t list_bytes = std::min(shape.k, most_listed) * sizeof(std::uint16_t);

  const auto prepare = [&](cudaStream_t stream) {
    loop.scales.zero_reach(stream);
    sort.launch(stream);
    loop.scales.choose(stream);
    cut_bundles<<<cell_blocks, threads, 0, stream>>>(sort.cells, bundles.pieces, bundles.visit_counts);
    measure_bundles<<<bundles.count, bundle_threads, 0, stream>>>(shape, bundles, loop.totals.scales);
  };
  const auto iterate = [&](cudaStream_t stream) {
    find_candidates<<<finding_blocks, threads, 0, stream>>>(shape, bundles, job.centroids, loop.totals, sharers,
                                                            loop.progress);
    visit_bundles<<<visiting_blocks, bundle_threads, list_bytes, stream>>>(shape, bundles, job.centroids, loop.totals,
                                                                           loop.progress);
    loop.launch_new_centroid(job, gpu, stream);
  };
  const auto finish = [=, give_labels = plan_labels(job, gpu, sort, bundles)] {
    give_labels(loop.stream);
    loop.scales.require_fine_enough(loop.stream);
  };
  return loop.chain_without_scales(job, prepare, iterate, finish);
}

}  // namespace

Plan cells(const Job& job, Workspace& gpu) {
  require_width(job.shape);
  gpu.avoid_most_work();
  return for_width(job.shape.dims, [&]<unsigned width>() { return plan_cells<width>(job, gpu); });
}

}  // namespace kmeans::cuda
