// True scores in tiles, straight from the points as they are given. The plan is in expert/groups.hpp.
//
// It needs no copy and no error bound, so it reads the points just once for each block of queries, and no data can slow
// it down. Few queries take the time of that reading. The block fetches 32 coordinates of 128 points at a time, with
// neighbouring threads on neighbouring floats. Each thread then scores 4 of the points for up to 8 queries.
//
// Still slow because: a coordinate costs a subtraction as well as a multiply-add. With many queries, that is what sets
// the pace. See tiled_product.cu.
#include "exact_tiles.hpp"
#include "expert/exact_tiles.hpp"
#include "warp_collectors.cuh"

namespace knn::cuda {
namespace {

using exact::lanes;
using exact::own_points;
using exact::threads;

// A quad is four coordinates, and a slab is the quads of a tile that are in shared memory at one time.
constexpr unsigned slab_quads = 8;

// Short rows get only 2^bits of a slab's quads, and the next tiles get the others.
constexpr int quad_bits_for(std::uint32_t dims) { return (dims > 4 ? 1 : 0) + (dims > 8 ? 1 : 0) + (dims > 16 ? 1 : 0); }

// The padding puts neighbouring lanes on different banks as they read a slab.
struct PointSlab {
  __device__ float4& at(unsigned lane, unsigned point, unsigned quad) {
    return quads[point][lane * (slab_quads + 1) + quad];
  }
  float4 quads[own_points][lanes * (slab_quads + 1)];
};

// Brings the slabs of a span into shared memory. Each waits in registers, so that it arrives during the arithmetic on
// the one before.
template <unsigned block_queries>
class Fetcher {
 public:
  __device__ Fetcher(const Task& task, const std::uint32_t* queries, std::uint32_t first_point, std::uint32_t end_point,
                     std::uint32_t group_size)
      : task_(task),
        queries_(queries),
        own_quad_(quad() & ((1U << quad_bits_for(task.search.dims)) - 1)),
        first_point_(first_point + row(0) / own_points * group_size +
                     (quad() >> quad_bits_for(task.search.dims)) * own_points + row(0) % own_points),
        last_point_(end_point - 1),
        point_stride_(rows_a_load / own_points * group_size) {}

  // A place past the chunk's end gets its last point again.
  __device__ void start(std::uint32_t in_group, std::uint32_t first_quad) {
    const float* rows[point_loads + query_loads];
    for (unsigned i = 0; i < point_loads; ++i)
      rows[i] = task_.point(min(first_point_ + i * point_stride_ + in_group, last_point_));
    for (unsigned i = 0; i < query_loads; ++i) rows[point_loads + i] = task_.query(queries_[row(i) % block_queries]);
    load_quads(fetched_, rows, first_quad + own_quad_, task_.search.dims);
  }

  __device__ void finish(PointSlab& points, float4 (&queries)[block_queries][slab_quads]) const {
    for (unsigned i = 0; i < point_loads; ++i) points.at(row(i) / own_points, row(0) % own_points, quad()) = fetched_[i];
    for (unsigned i = 0; i < query_loads; ++i) {
      if (row(i) < block_queries) queries[row(i)][quad()] = fetched_[point_loads + i];
    }
  }

 private:
  static constexpr unsigned rows_a_load = threads / slab_quads;
  static constexpr unsigned point_loads = exact::tile_points / rows_a_load;
  static constexpr unsigned query_loads = (block_queries + rows_a_load - 1) / rows_a_load;

  __device__ static unsigned row(unsigned i) { return i * rows_a_load + threadIdx.x / slab_quads % rows_a_load; }
  __device__ static unsigned quad() { return threadIdx.x % slab_quads; }

  const Task& task_;
  const std::uint32_t* queries_;
  std::uint32_t own_quad_;
  std::uint32_t first_point_;
  std::uint32_t last_point_;
  std::uint32_t point_stride_;
  float4 fetched_[point_loads + query_loads];
};

template <Norm norm, unsigned own_queries>
__device__ void add_slab(float (&scores)[own_queries][own_points], PointSlab& slab, const float4 (*queries)[slab_quads],
                         std::uint32_t first_quad, std::uint32_t quads) {
#pragma unroll 2
  for (std::uint32_t quad = first_quad; quad < first_quad + quads; ++quad) {
    float4 points[own_points];
    for (unsigned p = 0; p < own_points; ++p) points[p] = slab.at(lane(), p, quad);
    for (unsigned q = 0; q < own_queries; ++q) {
      const float4 query = queries[q][quad];
      for (unsigned p = 0; p < own_points; ++p) scores[q][p] = add_gaps(norm, scores[q][p], query, points[p]);
    }
  }
}

// The least score of a thread's group, for each of its queries. The rerank sees to the excluded points.
template <unsigned own_queries>
class LeastScores {
 public:
  __device__ LeastScores(const Task& /*task*/, const std::uint32_t* /*queries*/) {
    for (float& least : least_) least = infinity;
  }

  __device__ void add(unsigned q, std::uint32_t /*first_point*/, const float (&scores)[own_points]) {
    for (const float own : scores) least_[q] = fminf(least_[q], own);
  }

  __device__ void finish(unsigned q, std::uint32_t* /*counts*/, int* estimates, std::size_t place, bool is_spare) const {
    estimates[place] = __float_as_int(is_spare ? infinity : least_[q]);
  }

 private:
  float least_[own_queries];
};

// The points of a thread's group that are within the radius of each of its queries.
template <unsigned own_queries>
class CountsWithin {
 public:
  __device__ CountsWithin(const Task& task, const std::uint32_t* queries) : queries_(queries) {
    for (unsigned q = 0; q < own_queries; ++q) {
      candidates_[q] = task.search.candidates(queries[q]);
      thresholds_[q] = score_of(task.search.norm, task.radii[queries[q]]);
    }
  }

  __device__ void add(unsigned q, std::uint32_t first_point, const float (&scores)[own_points]) {
    for (unsigned p = 0; p < own_points; ++p) {
      const std::uint32_t point = first_point + p;
      counts_[q] += scores[p] < thresholds_[q] && point < candidates_[0].end && candidates_[q].allow(point) ? 1 : 0;
    }
  }

  __device__ void finish(unsigned q, std::uint32_t* counts, int* /*estimates*/, std::size_t /*place*/,
                         bool /*is_spare*/) const {
    std::uint32_t count = counts_[q];
    for (int flip = lanes / 2; flip > 0; flip /= 2) count += __shfl_xor_sync(all_lanes, count, flip);
    if (lane() == 0 && count > 0) atomicAdd(&counts[queries_[q]], count);
  }

 private:
  const std::uint32_t* queries_;
  Candidates candidates_[own_queries];
  float thresholds_[own_queries];
  std::uint32_t counts_[own_queries] = {};
};

// Leaves the scores ready for the next tile.
template <unsigned own_queries, class Results>
__device__ void hand_over(float (&scores)[own_queries][own_points], Results& results, std::uint32_t first_point) {
#pragma unroll
  for (unsigned q = 0; q < own_queries; ++q) {
    results.add(q, first_point, scores[q]);
    for (float& own : scores[q]) own = 0;
  }
}

// A block meets one span, in which lane i of each warp has group i. Blocks that follow each other share that span.
template <Norm norm, template <unsigned> class Results, unsigned own_queries>
__global__ void __launch_bounds__(threads, own_queries < 8 ? 4 : 3)
    score_groups(const __grid_constant__ Task task, Groups groups, Round round, Selection selection, int* estimates) {
  constexpr unsigned block_queries = exact::rows * own_queries;
  __shared__ PointSlab point_slab;
  __shared__ float4 query_slab[block_queries][slab_quads];
  __shared__ std::uint32_t queries[block_queries];
  const Search& search = task.search;
  const std::uint32_t block = blockIdx.x % round.blocks;
  const std::uint32_t first_group = blockIdx.x / round.blocks * lanes;
  const std::uint32_t chunk = round.chunk_of(block);
  const std::uint32_t first_index = round.first_in_chunk(block);
  const std::uint32_t selected = selection.count(search, chunk);
  if (first_index >= selected) return;
  if (threadIdx.x < block_queries)
    queries[threadIdx.x] = selection.query(search, chunk, min(first_index + threadIdx.x, selected - 1));
  __syncthreads();  // other threads fetch these queries

  const std::uint32_t end_point = (chunk + 1) * search.chunk_points();
  const std::uint32_t span_start = chunk * search.chunk_points() + first_group * groups.run_size;
  const std::uint32_t group_start = span_start + lane() * groups.run_size;
  const std::uint32_t quads = (search.dims + 3) / 4;
  const unsigned first_query = threadIdx.x / lanes * own_queries;
  Results<own_queries> results(task, queries + first_query);
  Fetcher<block_queries> fetcher(task, queries, span_start, end_point, groups.run_size);
  fetcher.start(0, 0);
  const int quad_bits = quad_bits_for(search.dims);
  const std::uint32_t slab_tiles = min(slab_quads >> quad_bits, groups.run_size / own_points);
  float scores[own_queries][own_points] = {};
  for (std::uint32_t in_group = 0, quad = 0; in_group < groups.run_size;) {
    fetcher.finish(point_slab, query_slab);
    __syncthreads();  // the slabs are whole before anyone reads them
    const bool ends_rows = quad + slab_quads >= quads;
    const std::uint32_t next_in_group = ends_rows ? in_group + slab_tiles * own_points : in_group;
    const std::uint32_t next_quad = ends_rows ? 0 : quad + slab_quads;
    if (next_in_group < groups.run_size) fetcher.start(next_in_group, next_quad);
#pragma unroll 1
    for (std::uint32_t tile = 0; tile < slab_tiles; ++tile) {
      add_slab<norm>(scores, point_slab, query_slab + first_query, tile << quad_bits, min(slab_quads, quads - quad));
      if (ends_rows) hand_over(scores, results, group_start + in_group + tile * own_points);
    }
    __syncthreads();  // everyone has read them before the next ones replace them
    in_group = next_in_group;
    quad = next_quad;
  }
#pragma unroll
  for (unsigned q = 0; q < own_queries; ++q) {
    const std::size_t place = (std::size_t{block} * block_queries + first_query + q) * groups.count + first_group + lane();
    if (first_index + first_query + q < selected) results.finish(q, task.counts, estimates, place, group_start >= end_point);
  }
}

template <Norm norm, template <unsigned> class Results>
auto kernel_with(std::uint32_t own_queries) {
  if (own_queries == 2) return score_groups<norm, Results, 2>;
  return own_queries == 4 ? score_groups<norm, Results, 4> : score_groups<norm, Results, 8>;
}

template <Norm norm>
auto kernel_for(const Search& search) {
  const std::uint32_t own_queries = exact::own_queries(search);
  return search.counts_only() ? kernel_with<norm, CountsWithin>(own_queries) : kernel_with<norm, LeastScores>(own_queries);
}

}  // namespace

ExactTiles::ExactTiles(const Task& task, Workspace& gpu, std::size_t bytes)
    : task_(task), layout_(exact::layout_for(task.search, machine_of(gpu))) {
  if (!task.search.counts_only()) rerank_.emplace(task, layout_, gpu, bytes);
}

void ExactTiles::operator()(const Selection& selection, std::uint32_t chunk_queries) const {
  const Search& search = task_.search;
  const auto kernel = search.norm == Norm::euclidean ? kernel_for<Norm::euclidean>(search) : kernel_for<Norm::max>(search);
  const std::uint32_t round_blocks = rerank_ ? rerank_->round_blocks() : exact::most_counting_blocks(layout_);
  exact::for_each_round(search, layout_, round_blocks, chunk_queries, [&](const Round& round) {
    kernel<<<round.blocks * layout_.spans(), threads>>>(task_, layout_.groups, round, selection,
                                                        rerank_ ? rerank_->estimates().least : nullptr);
    if (rerank_) (*rerank_)(round, selection);
  });
}

Plan exact_tiles(const Job& job, Workspace& gpu) {
  return {[job, search_exactly = ExactTiles(job, gpu)] {
    clear_counts(job);
    search_exactly({}, job.search.chunk_queries());
  }};
}

}  // namespace knn::cuda
