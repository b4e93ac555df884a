// A tiled matrix product, fused with the first round of the selection. The plan is in expert/filter.hpp.
//
// A block takes 128 queries and 128 points at a time, eight coordinates at a time, so any dimension works. Each thread
// holds 8 x 8 of the sums in registers: 16 floats from shared memory feed 64 multiply-adds. And a multiply-add is all
// that a coordinate costs, where exact_tiles.cu also needs a subtraction. The max norm has no product, and is left to
// that step.
//
// Still slow because: it all runs on the float32 units, and the tensor cores stand idle. See tensor_cores.cu.
#include "centre.cuh"
#include "filter.cuh"
#include "variants.hpp"

namespace knn::cuda {
namespace {

using tiled::own;
using tiled::side;
using tiled::slab;
using tiled::threads;
using tiled::tile;

// Within a tile, one coordinate of all 128 rows lies together. So a slab is copied as it is, a float4 by each thread.
struct FloatRows {
  FloatRows(const Search& search, std::size_t chunk_slots, Workspace& gpu)
      : width(tiled::width_for(search)),
        slots(chunk_slots * search.chunks),
        coordinates(gpu.scratch<float>(slots * width)),
        norms(gpu.scratch<float>(slots)) {}

  std::uint32_t width;
  std::size_t slots;
  float* coordinates;
  float* norms;  // squared lengths; infinite in a spare slot, so that its estimates are too
};

template <bool are_points>
__global__ void copy_centred(Task task, Layout layout, const float* centres, FloatRows copy) {
  const CopiedRow row = row_to_copy<are_points>(task, layout);
  const auto* centre = reinterpret_cast<const float4*>(centres + std::size_t{row.chunk} * copy.width);
  float* column = copy.coordinates + row.slot / tile * copy.width * tile + row.slot % tile;
  float norm = 0;
  for (std::uint32_t quad = threadIdx.x % row_lanes; quad < copy.width / 4; quad += row_lanes) {
    const float4 given = load_quad(row.coordinates, quad, task.search.dims);
    const float4 origin = __ldg(centre + quad);
    const float centred[4] = {given.x - origin.x, given.y - origin.y, given.z - origin.z, given.w - origin.w};
    for (unsigned i = 0; i < 4; ++i) {
      column[std::size_t{4 * quad + i} * tile] = centred[i];
      norm += centred[i] * centred[i];
    }
  }
  norm = sum_over_row(norm);
  if (threadIdx.x % row_lanes == 0) copy.norms[row.slot] = row.is_spare ? infinity : norm;
}

// A thread's place along each side. Shared memory serves a 16-byte load twice as fast if lanes 1 or 2 apart share it.
__device__ unsigned query_side() { return threadIdx.x / (2 * side) * 2 + threadIdx.x % 2; }
__device__ unsigned point_side() { return threadIdx.x / 2 % side; }

// Thread i of a side has the i-th four of each half of the tile, so that neighbouring threads read neighbouring banks.
__device__ void load_own(float (&values)[own], const float4* row, unsigned i) {
  for (std::size_t half = 0; half < 2; ++half) {
    const float4 four = row[half * side + i];
    values[4 * half] = four.x;
    values[4 * half + 1] = four.y;
    values[4 * half + 2] = four.z;
    values[4 * half + 3] = four.w;
  }
}

__device__ void add_slab(float (&sums)[own][own], const float4* query_slab, const float4* point_slab) {
#pragma unroll
  for (unsigned d = 0; d < slab; ++d) {
    float queries[own];
    float points[own];
    load_own(queries, query_slab + d * tile / 4, query_side());
    load_own(points, point_slab + d * tile / 4, point_side());
    for (unsigned q = 0; q < own; ++q) {
      for (unsigned p = 0; p < own; ++p) sums[q][p] -= queries[q] * points[p];
    }
  }
}

// A sum becomes |p|^2 / 2 - q.p. The query's own |q|^2 is the same for every point, and is added last.
__device__ void start_sums(float (&sums)[own][own], const float* tile_norms) {
  float norms[own];
  load_own(norms, reinterpret_cast<const float4*>(tile_norms), point_side());
  for (unsigned p = 0; p < own; ++p) {
    for (auto& query_sums : sums) query_sums[p] = norms[p] / 2;
  }
}

// A block meets one span. All the points that a thread gets belong to one group, so it needs no other thread's sums.
// With a single slab, the compiler is told so: it leaves out the loop, and the queries stay where they are.
template <bool is_one_slab>
__global__ void __launch_bounds__(threads, 2)
    estimate_groups(Layout layout, FloatRows queries, FloatRows points, Round round, int* estimates) {
  __shared__ float4 query_slabs[2][threads];
  __shared__ float4 point_slabs[2][threads];
  const std::uint32_t width = is_one_slab ? slab : points.width;
  const std::uint32_t block = blockIdx.x % round.blocks;
  const std::uint32_t span = blockIdx.x / round.blocks;
  const std::size_t first_query = std::size_t{round.first_block + block} * tile;
  const std::size_t first_point =
      std::size_t{round.chunk_of(block)} * layout.point_slots() + std::size_t{span} * layout.span_slots();
  const float4* query_source = reinterpret_cast<const float4*>(queries.coordinates + first_query * width) + threadIdx.x;
  const float4* point_source = reinterpret_cast<const float4*>(points.coordinates + first_point * width) + threadIdx.x;

  float least[own];
  for (float& value : least) value = infinity;
  float4 next_queries = *query_source;
  float4 next_points = *point_source;
  const std::uint32_t slabs = width / slab;
  const std::uint32_t last_step = layout.span_slots() / tile * slabs - 1;
#pragma unroll(is_one_slab ? 2 : 1)  // so that it is known which buffer has its turn
  for (std::uint32_t step = 0, first = 0; first < layout.span_slots(); first += tile) {
    float sums[own][own];
    start_sums(sums, points.norms + first_point + first);
    for (std::uint32_t s = 0; s < slabs; ++s, ++step) {
      const unsigned query_turn = is_one_slab ? 0 : step % 2;
      if (!is_one_slab || step == 0) query_slabs[query_turn][threadIdx.x] = next_queries;
      point_slabs[step % 2][threadIdx.x] = next_points;
      __syncthreads();  // two buffers take turns, so this also keeps the fast off the one that the slow are reading
      // These arrive during the arithmetic.
      if (!is_one_slab) next_queries = query_source[std::size_t{s + 1 < slabs ? s + 1 : 0} * threads];
      next_points = point_source[std::size_t{min(step + 1, last_step)} * threads];
      add_slab(sums, query_slabs[query_turn], point_slabs[step % 2]);
    }
    for (unsigned q = 0; q < own; ++q) {
      for (unsigned p = 0; p < own; ++p) least[q] = fminf(least[q], sums[q][p]);
    }
  }

  const std::uint32_t group = span * side + point_side();
  for (unsigned q = 0; q < own; ++q) {
    const unsigned query = q / 4 * (tile / 2) + query_side() * 4 + q % 4;
    const float estimate = __ldg(&queries.norms[first_query + query]) + 2 * least[q];
    estimates[(std::size_t{block} * tile + query) * layout.groups.count + group] = max(__float_as_int(estimate), 0);
  }
}

}  // namespace

Plan tiled_product(const Job& job, Workspace& gpu) {
  if (job.search.norm == Norm::max) {
    gpu.note("the max norm has no product form, so this is exact-tiles");
    return exact_tiles(job, gpu);
  }
  require_error_bound_holds(job.search);
  const Layout layout = tiled::layout_for(job.search);
  const FloatRows points(job.search, layout.point_slots(), gpu);
  const FloatRows queries(job.search, layout.query_slots(), gpu);
  const Centres centres(job, points.width, gpu);
  const auto product = points.width == slab ? estimate_groups<true> : estimate_groups<false>;
  return filter_and_rerank(
      job, gpu,
      {.layout = layout,
       .first_round_blocks = tiled::first_round_blocks(layout, machine_of(gpu)),
       .doubt = {.precision = float_precision, .query_norms = queries.norms},
       .make_copy =
           [=] {
             centres.find();
             copy_centred<true><<<copying_blocks(points.slots), copying_threads>>>(job, layout, centres.data(), points);
             copy_centred<false><<<copying_blocks(queries.slots), copying_threads>>>(job, layout, centres.data(), queries);
           },
       .estimate =
           [=](const Round& round, const Estimates& estimates) {
             product<<<round.blocks * layout.spans(), threads>>>(layout, queries, points, round, estimates.least);
           }});
}

}  // namespace knn::cuda
