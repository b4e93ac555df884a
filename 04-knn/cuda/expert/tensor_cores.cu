// The product of tiled_product.cu on tensor cores, in half precision.
//
// One instruction (common/cuda/tensor_cores.cuh) has a warp multiply 16 queries by 8 points over 16 coordinates. Half
// precision keeps only 11 bits, so the error bound is wider and a few more points are scored again. The answer is as
// exact as ever. The product is now so quick that scoring whole groups again would take longer, so it also names the
// best run of each group.
//
// The quantised copy is laid out just as the instruction wants it in registers, so the kernel needs no shared memory
// and no barrier. A warp's queries stay in registers, up to 140 dimensions, and the warps of a block share points
// through L1.
//
// That instruction keeps an H100's tensor cores busy little more than half the time. So there, hopper/estimate.cu takes
// the place of this kernel.
#include "cuda/tensor_cores.cuh"
#include "filter.cuh"
#include "half_copy.cuh"
#include "hopper/estimate.hpp"
#include "top_two.cuh"

namespace knn::cuda {
namespace {

using gpulab::cuda::multiply_add;

constexpr unsigned piece_rows = 8;   // a piece is 8 rows of one slab: four halves in each lane
constexpr unsigned query_pairs = 4;  // the instruction takes two pieces of queries
constexpr unsigned query_pieces = 2 * query_pairs;
constexpr unsigned warp_queries = query_pieces * piece_rows;
constexpr unsigned most_held_slabs = 9;
constexpr unsigned least_block_slots = 2048;  // points: enough to repay the loading of the queries

constexpr unsigned run_size_with(unsigned held) { return held > 0 ? run_size_for(held) : 1; }

struct PieceOrder {
  template <bool are_points>
  __device__ static std::size_t place(std::size_t slot, std::uint32_t octet, std::uint32_t slabs) {
    return ((slot / piece_rows * slabs + octet / 2) * piece_rows + slot % piece_rows) * 2 + octet % 2;
  }
};

// Lane 4r + c gets columns 4c to 4c + 3 of the piece's row r, in slab s.
__device__ uint2 load_piece(const __half* rows, std::uint32_t piece, std::uint32_t s, std::uint32_t slabs) {
  return __ldg(reinterpret_cast<const uint2*>(rows) + std::size_t{piece * slabs + s} * warp_size + lane());
}

// `count` pieces of rows. With `held` slabs they are in registers. With 0, any number is read as needed.
template <unsigned count, unsigned held>
class Pieces {
 public:
  __device__ Pieces(const __half* rows, std::uint32_t slabs) : rows_(rows), slabs_(slabs) {
    for (unsigned p = 0; p < count; ++p) {
      for (unsigned s = 0; s != held; ++s) refill(p, s, rows);
    }
  }
  __device__ std::uint32_t slabs() const { return held > 0 ? held : slabs_; }
  __device__ uint2 piece(unsigned p, std::uint32_t s) const {
    return held > 0 ? held_[p][s] : load_piece(rows_, p, s, slabs_);
  }

  // To go on to other rows, refill each piece once it has been used, and then move.
  __device__ void refill(unsigned p, std::uint32_t s, const __half* rows) {
    if (held > 0) held_[p][s] = load_piece(rows, p, s, held);
  }
  __device__ void move_to(const __half* rows) { rows_ = rows; }

 private:
  const __half* rows_;
  std::uint32_t slabs_;
  uint2 held_[count][held > 0 ? held : 1];
};

// Each of a thread's queries meets two points of each piece. A warp's registers leave room for few other warps, which
// would hide the wait for a load. So the next points are asked for a whole turn before they are needed.
template <unsigned pieces, unsigned held>
__device__ void multiply(float (&estimates)[query_pieces][2 * pieces], const Pieces<query_pieces, held>& queries,
                         Pieces<pieces, held>& points, const __half* next_points) {
  float sums[pieces][query_pairs][4] = {};
#pragma unroll(held > 0 ? held : 2)
  for (std::uint32_t s = 0; s < queries.slabs(); ++s) {
#pragma unroll
    for (unsigned p = 0; p < pieces; ++p) {
      const uint2 piece = points.piece(p, s);
#pragma unroll
      for (unsigned q = 0; q < query_pairs; ++q)
        multiply_add(sums[p][q], queries.piece(2 * q, s), queries.piece(2 * q + 1, s), piece);
      points.refill(p, s, next_points);
    }
  }
  points.move_to(next_points);
#pragma unroll
  for (unsigned q = 0; q < query_pieces; ++q) {
#pragma unroll
    for (unsigned i = 0; i < 2 * pieces; ++i) estimates[q][i] = sums[i / 2][q / 2][q % 2 * 2 + i % 2];
  }
}

template <unsigned held>
__global__ void __launch_bounds__(warp_block_size)
    estimate_groups(Layout layout, HalfRows queries, HalfRows points, Round round, Estimates out, std::uint32_t block_spans) {
  constexpr unsigned pieces = held == most_held_slabs ? 2 : 4;
  constexpr unsigned turn = pieces * piece_rows;
  constexpr unsigned run_size = run_size_with(held);
  const std::size_t width = std::size_t{held > 0 ? held : points.slabs} * half_slab;
  const std::uint32_t block = blockIdx.x % round.blocks;
  const std::size_t first_query = (std::size_t{block} * block_warps + threadIdx.x / warp_size) * warp_queries;
  const std::uint32_t first_span = blockIdx.x / round.blocks * block_spans;
  const __half* chunk = points.halves + std::size_t{round.chunk_of(block)} * layout.point_slots() * width;
  const Pieces<query_pieces, held> own_queries(
      queries.halves + (std::size_t{round.first_block} * round.block_queries + first_query) * width, queries.slabs);
  std::uint32_t slot = first_span * layout.span_slots();
  Pieces<pieces, held> own_points(chunk + slot * width, points.slabs);

  const int tag_mask = layout.groups.tag_mask();
  TopTwo<run_size> nearest[query_pieces];
  for (std::uint32_t span = first_span; span < min(first_span + block_spans, layout.spans()); ++span) {
#pragma unroll 1
    for (int tag = 0; tag <= tag_mask; tag += 2 * pieces / run_size, slot += turn) {
      float estimates[query_pieces][2 * pieces];
      multiply(estimates, own_queries, own_points, chunk + min(slot + turn, layout.point_slots() - turn) * width);
#pragma unroll
      for (unsigned q = 0; q < query_pieces; ++q) nearest[q].add(estimates[q], tag, tag_mask);
    }
#pragma unroll
    for (unsigned q = 0; q < query_pieces; ++q) {
      const std::size_t query = first_query + std::size_t{q} * piece_rows + lane() / 4;
      nearest[q].store(out, query * layout.groups.count + std::size_t{span} * 4 + lane() % 4, tag_mask);
    }
  }
}

// The rows are padded to a width whose kernel holds its queries, if there is one.
auto choose_product(std::uint32_t slabs) {
  if (slabs == 1) return std::pair{&estimate_groups<1>, 1U};
  if (slabs == 2) return std::pair{&estimate_groups<2>, 2U};
  if (slabs == 3) return std::pair{&estimate_groups<3>, 3U};
  if (slabs <= 5) return std::pair{&estimate_groups<5>, 5U};
  if (slabs <= most_held_slabs) return std::pair{&estimate_groups<most_held_slabs>, most_held_slabs};
  return std::pair{&estimate_groups<0>, slabs};
}

template <class Order, class Launch>
Plan filter_in_half(const Job& job, Workspace& gpu, const Layout& layout, std::uint32_t slabs, const Launch& launch) {
  const HalfCopy<Order> copy(job, layout, slabs, gpu);
  return filter_and_rerank(job, gpu,
                           {.layout = layout,
                            .first_round_blocks = layout.all_blocks,
                            .doubt = copy.doubt(),
                            .make_copy = [=] { copy.make(); },
                            .estimate = [=](const Round& round, const Estimates& estimates) {
                              launch(copy.queries(), copy.points(), round, estimates);
                            }});
}

}  // namespace

Plan tensor_cores(const Job& job, Workspace& gpu) {
  if (job.search.norm != Norm::euclidean) throw gpulab::Skip("only the Euclidean norm has a product form");
  require_error_bound_holds(job.search);
  const auto choice = choose_product(slabs_for(job.search));
  const auto product = choice.first;
  const std::uint32_t slabs = choice.second;
  gpulab::cuda::require_tensor_cores(product, gpu);
#ifdef GPULAB_HAS_HOPPER
  if (gpu.properties().major == 9 && 1) {
    gpu.note("with Hopper's own instructions");
    const hopper::Launcher launch(job.search, gpu.properties());
    return filter_in_half<hopper::TileOrder>(job, gpu, launch.layout(), slabs_for(job.search), launch);
  }
#endif
  const Layout layout = half_layout(job.search, block_warps * warp_queries, 4 * piece_rows, run_size_with(slabs <= most_held_slabs ? slabs : 0));
  const auto block_spans = static_cast<std::uint32_t>(gpulab::divide_up(least_block_slots, layout.span_slots()));
  const unsigned span_blocks = gpu.blocks_for(layout.spans(), block_spans);
  return filter_in_half<PieceOrder>(
      job, gpu, layout, slabs, [=](const HalfRows& queries, const HalfRows& points, const Round& round, const Estimates& estimates) {
        product<<<round.blocks * span_blocks, warp_block_size>>>(layout, queries, points, round, estimates, block_spans);
      });
}

}  // namespace knn::cuda
