// Launches the parts of expert/filter.hpp: quantised_copy.cl, tiled_product.cl, rerank.cl, and exact_tiles.cl for the
// hard queries.
#include "opencl/expert/exact_tiles.hpp"
#include "opencl/expert/variants.hpp"

namespace knn::opencl {
namespace {

using tiled::tile;

struct QuantisedRows {
  QuantisedRows(const Search& search, cl_uint slots_a_chunk, Workspace& gpu)
      : chunk_slots(slots_a_chunk),
        slots(std::size_t{chunk_slots} * search.chunks),
        coordinates(gpu.scratch<float>(slots * tiled::width_for(search))),
        norms(gpu.scratch<float>(slots)) {}

  cl_uint chunk_slots;
  std::size_t slots;
  cl::Buffer coordinates;
  cl::Buffer norms;
};

gpulab::Action plan_quantised_copy(const Job& job, Workspace& gpu, const Layout& layout, const QuantisedRows& points,
                                   const QuantisedRows& queries) {
  const Search search = job.search;
  const std::string options = options_for_groups({.dims = search.dims});  // the same for every k
  const Kernel find_centres = gpu.kernel("quantised_copy.cl", "find_centres", options);
  const Kernel copy_centred = gpu.kernel("quantised_copy.cl", "copy_centred", options);
  const std::size_t centre_floats = std::size_t{tiled::width_for(search)} * search.chunks;
  const cl::Buffer centres = gpu.scratch<float>(centre_floats);
  return [=] {
    const auto copy = [&](const cl::Buffer& rows, cl_uint chunk_rows, cl_uint group_size, const QuantisedRows& to) {
      copy_centred(Grid(to.slots / tile, tile), rows, chunk_rows, to.chunk_slots, group_size, centres, to.coordinates, to.norms);
    };
    find_centres(Grid(divide_up(centre_floats, tile), tile), search, job.points, centres);
    copy(job.points, search.chunk_points(), layout.groups.size(), points);
    copy(job.queries, search.chunk_queries(), 0, queries);
  };
}

}  // namespace

Plan tiled_product(const Job& job, Workspace& gpu) {
  const Search search = job.search;
  if (search.norm == Norm::max) {
    gpu.note("the max norm has no product form, so this is exact-tiles");
    return exact_tiles(job, gpu);
  }
  gpu.require_group_size(tiled::threads);
  require_error_bound_holds(search);
  const Layout layout = tiled::layout_for(search);
  const QuantisedRows points(search, layout.point_slots(), gpu);
  const QuantisedRows queries(search, layout.query_slots(), gpu);
  const gpulab::Action make_quantised_copy = plan_quantised_copy(job, gpu, layout, points, queries);
  const Kernel product = gpu.kernel("tiled_product.cl", "estimate_groups", options_for_groups({.dims = search.dims}));

  const std::size_t hard_counts = sizeof(HardCount) / sizeof(cl_uint) + search.chunks;
  const cl::Buffer hard = gpu.scratch<cl_uint>(hard_counts + search.query_count());
  const Rerank rerank(job, layout, Source::product, hard, gpu, RoundSize::usual_bytes);
  const ExactTiles search_exactly(job, hard, gpu, RoundSize::usual_bytes / 2);
  const std::uint32_t first_round_blocks = tiled::first_round_blocks(layout, machine_of(gpu));
  return {[=, queue = gpu.queue()] {
    const auto filter = [&](const Round& round, bool is_given_up) {
      if (!is_given_up) {
        product(Grid(std::size_t{round.blocks} * layout.spans(), tiled::threads), layout.groups, round, queries.coordinates,
                queries.norms, points.coordinates, points.norms, rerank.estimates());
      }
      rerank(round, queries.norms, is_given_up);
    };
    const auto count_hard = [&] {
      HardCount count{};
      CL_CHECK(queue.enqueueReadBuffer(hard, CL_TRUE, 0, sizeof(count), &count));
      return count;
    };
    make_quantised_copy();
    clear_counts(job, queue);
    CL_CHECK(queue.enqueueFillBuffer(hard, cl_uint{0}, 0, hard_counts * sizeof(cl_uint)));
    search_exactly(filter_in_rounds(search, layout, first_round_blocks, rerank.round_blocks(), filter, count_hard).most_in_a_chunk);
  }};
}

}  // namespace knn::opencl
