// The arrays and the launches of product_plan.hpp, around the product kernel of either step.
#include <cmath>

#include "quantised_copy.cuh"
#include "select_points.cuh"
#include "settle.cuh"
#include "wide_clusters.cuh"

namespace kmeans::cuda {
namespace {

// A sum that truncates, as those of tensor cores may, loses up to 2^-23 of its size for each term, and one that rounds
// half of that. This is twice as much, which covers the half norms too. The 16 is for adding those and the margin.
template <class Number>
ProductBound bound_for(std::uint32_t dims) {
  const float term_error = std::is_same_v<Number, __half> ? 0x1p-22F : 0x1p-23F;
  return {static_cast<float>(dims + 16) * term_error, 1.02F * std::sqrt(static_cast<float>(dims)) * smallest_quantised};
}

std::uint32_t round_up(std::uint32_t count, std::uint32_t step) { return (count + step - 1) / step * step; }

template <class Number>
Operands<Number> allocate_operands(Shape shape, Workspace& gpu, const Product<Number>& product, const Number* points) {
  const std::uint32_t width = round_up(shape.dims, product.piece.width);
  const std::uint32_t slots = round_up(shape.k, product.centroid_tile);
  return {.shape = shape,
          .width = width,
          .centroid_slots = slots,
          .chunk_mask = mask_of_chunks(slots),
          .frame = {gpu.scratch<float>(shape.dims), gpu.scratch<float>(1)},
          .selected = {gpu.scratch<std::uint32_t>(shape.n), gpu.scratch<unsigned>(1)},
          .points = points,
          .measures = gpu.scratch<PointMeasure>(shape.n),
          .centroids = gpu.scratch<Number>(std::size_t{slots} * width),
          .half_norms = gpu.scratch<float>(slots),
          .norm_rows = gpu.scratch<uint4>(slots),
          .extremes = gpu.scratch<Extremes>(1),
          .bound = bound_for<Number>(shape.dims),
          .results = {gpu.scratch<std::uint32_t>(shape.n), gpu.scratch<float>(shape.n),
                      gpu.scratch<AllCandidates>(shape.n)}};
}

template <class Number>
Enqueue plan_copy(const Job& job, Workspace& gpu, const Operands<Number>& in, Number* copy, const Scales& scales) {
  const Shape shape = job.shape;
  auto* extent = gpu.scratch<Extent>(1);
  const unsigned centre_blocks = gpu.blocks_for(shape.dims, threads / warp_size);
  const unsigned blocks = std::min(gpu.blocks_for(shape.n, rows_of_block), gpu.resident_blocks(threads));
  const std::size_t bytes = std::min(shape.dims, most_shared_columns) * sizeof(float);
  return [=](cudaStream_t stream) {
    zero(extent, 1, stream);
    zero(in.extremes, 1, stream);
    scales.zero_reach(stream);
    choose_centre<<<centre_blocks, threads, 0, stream>>>(shape, job.points, in.frame.centre, extent);
    for (const bool is_second_try : {false, true})
      copy_points<<<blocks, threads, bytes, stream>>>(in, job.points, copy, scales.reach, extent, is_second_try);
    scales.choose(stream);
  };
}

}  // namespace

template <class Number>
Plan score_and_settle(const Job& job, Workspace& gpu, const Product<Number>& product) {
  const Shape shape = job.shape;
  require_product_suits(shape);
  Number* copy = nullptr;
  const Number* points = nullptr;
  if constexpr (std::is_same_v<Number, __half>) {
    points = copy = gpu.scratch<Number>(std::size_t{shape.n} * round_up(shape.dims, product.piece.width));
  } else {
    points = job.points;
  }
  const DeviceLoop loop(job, gpu);
  const Operands<Number> in = allocate_operands(shape, gpu, product, points);
  const List<Move> moves{gpu.scratch<Move>(shape.n), gpu.scratch<unsigned>(1)};
  const CentroidUpdate update{job.stopping,  loop.totals, job.centroids, gpu.scratch<float>(shape.k),
                              product.piece, moves.count, loop.progress};
  const Enqueue launch_copy = plan_copy(job, gpu, in, copy, loop.scales);
  const Enqueue launch_moves = plan_moves(job, gpu, moves, loop);
  const auto launch_update = [&](cudaStream_t stream) {
    update_centroid<<<in.centroid_slots, std::min(round_up(in.width, warp_size), 1024U), 0, stream>>>(in, update);
  };
  const unsigned rounds =
      std::min(gpu.blocks_for(shape.n, gpu.resident_blocks(threads) / 2 * threads), most_settle_rounds);

  const auto prepare = [&](cudaStream_t stream) {
    launch_copy(stream);
    launch_update(stream);
  };
  const auto iterate = [&](cudaStream_t stream) {
    select_points<<<gpu.blocks_for(shape.n, select_rounds * threads), threads, 0, stream>>>(
        shape.n, job.labels, in.results.gaps, update.drifts, in.extremes, in.selected, loop.progress);
    product.launch(in, stream);
    settle<<<gpu.blocks_for(shape.n, rounds * threads), threads, 0, stream>>>(
        Rows{shape, job.points, job.centroids}, rounds, in.results, job.labels, moves, in.extremes, loop.progress);
    launch_moves(stream);
    launch_update(stream);
  };
  return loop.chain_without_scales(job, prepare, iterate, plan_test_of_rounding(job, gpu, loop));
}

template Plan score_and_settle(const Job&, Workspace&, const Product<float>&);
template Plan score_and_settle(const Job&, Workspace&, const Product<__half>&);

}  // namespace kmeans::cuda
