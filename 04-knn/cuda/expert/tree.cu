// A k-d tree lets each query skip nearly all the points. Read tree_build.cuh and tree_walk.cuh.
//
// A thread takes a query. The queries go in the tree's order, so the threads of a warp take nearly the same paths, and
// find what they load in the cache. A list that is too long for one thread's registers gets a whole warp.
//
// Still slow because: a warp waits for its slowest thread at every leaf, and the leaves that a query cannot rule out
// multiply with each dimension that the data fills.
#include "tree.cuh"

#include <optional>

#include "../block_size.cuh"
#include "distance_survey.cuh"
#include "tree_build.cuh"
#include "tree_walk.cuh"
#include "warp_list.cuh"

#ifndef MODE
#define MODE 0
#endif
namespace knn::cuda {
namespace {

// The order in which the queries are taken: that of a tree's slots, or with no rows their own.
struct Order {
  constexpr std::uint32_t query_at(std::size_t slot) const {
    if (slot >= slots) return no_row;
    return rows == nullptr ? static_cast<std::uint32_t>(slot) : rows[slot];
  }

  const std::uint32_t* rows;
  std::size_t slots;
};

__device__ std::size_t thread_in_grid() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

template <Norm norm, unsigned width>
__device__ Walker<Score<norm>, width> walker_for(const Task& task, const Tree& tree, std::uint32_t query) {
  return {tree.of_chunk(query / task.search.chunk_queries()), task.query(query)};
}

// A query that is itself a point of the tree starts in its own node, which has `node_slots` slots.
__device__ Path start_of(const Search& search, const TreeShape& shape, std::size_t slot, std::uint32_t node_slots) {
  if (search.separate_queries > 0) return {};
  return Path::to_slot(shape, static_cast<std::uint32_t>(slot % shape.slots()), node_slots);
}

template <Norm norm, unsigned width, class List>
__global__ void nearest_by_thread(Task task, Tree tree, Order order) {
  const std::uint32_t query = order.query_at(thread_in_grid());
  if (query == no_row) return;
  const Search& search = task.search;
  extern __shared__ std::uint32_t heaps[];
  List list(heaps + threadIdx.x, reinterpret_cast<float*>(heaps + search.k * warp_size + threadIdx.x), search.k);
  find_nearest(walker_for<norm, width>(task, tree, query), start_of(search, tree.shape, thread_in_grid(), leaf_slots),
               search.candidates(query), list);
  list.finish([&](std::uint32_t rank, Neighbour neighbour) {
    task.neighbours[std::size_t{query} * search.k + rank] = neighbour.point;
    task.distances[std::size_t{query} * search.k + rank] = distance_of(norm, neighbour.score);
  });
}

// All the lanes take one path. It ends at nodes of 32 slots, where each lane scores one point.
template <Norm norm, unsigned width>
__global__ void nearest_by_warp(Task task, Tree tree, Order order) {
  const std::uint32_t query = order.query_at(warp_in_grid());
  if (query == no_row) return;
  const Search& search = task.search;
  const auto walker = walker_for<norm, width>(task, tree, query);
  const Candidates candidates = search.candidates(query);
  float* distances = task.distances + std::size_t{query} * search.k;
  WarpList list(task.neighbours + std::size_t{query} * search.k, distances, search.k);
  visit_nearest_first(walker, start_of(search, tree.shape, warp_in_grid(), warp_size),
                      tree.shape.root_slots / warp_size, list, [&](std::uint32_t node) {
                        const std::uint32_t slot = node * warp_size + lane();
                        const Neighbour met{walker.score_slot(slot), walker.tree().rows[slot]};
                        list.offer(candidates.allow(met.point) ? met : no_neighbour());
                      });
  list.finish();
  for (std::uint32_t rank = lane(); rank < search.k; rank += warp_size) {
    distances[rank] = distance_of(norm, distances[rank]);
  }
}

// The tree counts every point, so those that the query leaves out are taken off afterwards.
template <Norm norm, unsigned width>
__global__ void count_by_thread(Task task, Tree tree, Order order) {
  const std::uint32_t query = order.query_at(thread_in_grid());
  if (query == no_row) return;
  const float limit = nextafterf(score_of(norm, task.radii[query]), -1);  // the radius itself is outside
  std::uint32_t count = count_up_to(walker_for<norm, width>(task, tree, query), limit);
  const Candidates candidates = task.search.candidates(query);
  for (std::uint32_t row = candidates.first_excluded; row < candidates.end && !candidates.allow(row); ++row) {
    Score<norm> score;
    for (unsigned d = 0; d < task.search.dims; ++d) score.add(d, task.query(query)[d] - task.point(row)[d]);
    if (score.value() <= limit) --count;
  }
  task.counts[query] = count;
}

template <Norm norm, unsigned width>
auto choose_kernel(const Search& search) {
  if (search.counts_only()) return &count_by_thread<norm, width>;
  const unsigned capacity = tree_list_capacity(search.k);
  if (capacity == 4) return &nearest_by_thread<norm, width, RegisterList<4>>;
  if (capacity == 8) return &nearest_by_thread<norm, width, RegisterList<8>>;
  if (capacity == 16) return &nearest_by_thread<norm, width, RegisterList<16>>;
  if (capacity == 32 && MODE == 0) return &nearest_by_thread<norm, width, RegisterList<32>>;
  return MODE != 2 && search.k <= 192 ? &nearest_by_thread<norm, width, StridedHeap<warp_size>> : &nearest_by_warp<norm, width>;
}

}  // namespace

gpulab::Action plan_tree_search(const Job& job, Workspace& gpu) {
  const Search search = job.search;
#ifdef QUICK
  const auto kernel = search.dims <= 3 ? choose_kernel<Norm::euclidean, 3>(search) : search.dims <= 6 ? choose_kernel<Norm::euclidean, 6>(search) : choose_kernel<Norm::euclidean, 8>(search);
#else
  const auto kernel = choose_tree_width(search.dims, [&]<unsigned width>() {
    return search.norm == Norm::euclidean ? choose_kernel<Norm::euclidean, width>(search)
                                          : choose_kernel<Norm::max, width>(search);
  });
#endif
  const TreeBuilder of_points(padded_shape(search.chunk_points(), search.chunks, search.dims), gpu);
  std::optional<TreeBuilder> of_queries;
  Order order{nullptr, search.separate_queries};
  if (search.separate_queries == 0) {
    order = {of_points.tree().rows, of_points.tree().shape.all_slots()};
  } else if (orders_queries(search)) {
    of_queries.emplace(padded_shape(search.chunk_queries(), search.chunks, search.dims), gpu);
    order = {of_queries->tree().rows, of_queries->tree().shape.all_slots()};
  }

  const bool is_by_warp = search.k > 192 || (MODE == 2 && search.k > 16);
  const bool is_heap = !is_by_warp && search.k > (MODE == 0 ? 32 : 16);
  const unsigned threads = is_by_warp ? warp_block_size : is_heap ? warp_size : block_size_for(kernel, gpu, 128);
  const unsigned blocks = gpu.blocks_for(order.slots, is_by_warp ? block_warps : threads);
  return [=] {
    of_points.build(job.points, search.chunks);
    if (of_queries) of_queries->build(job.queries, search.chunks);
    kernel<<<blocks, threads, is_heap ? search.k * warp_size * 8 : 0>>>(job, of_points.tree(), order);
  };
}

std::function<double()> plan_tree_forecast(const Job& job, Workspace& gpu) {
  const DistanceSurvey survey(job.search, gpu);
  return [=] { return tree_ms(job.search, crowding(job.search, survey.take(job.points, job.radii))); };
}

Plan tree(const Job& job, Workspace& gpu) {
  gpu.avoid_most_work();
  return {plan_tree_search(job, gpu)};
}

}  // namespace knn::cuda
