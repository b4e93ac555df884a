// The arrays and the launches of product_plan.hpp.
#include <bit>

#include "expert/product_plan.hpp"
#include "opencl/expert/device_loop.hpp"

namespace kmeans::opencl {
namespace {

using gpulab::divide_up;
using gpulab::opencl::define;

// As in the kernels.
constexpr std::size_t slab = 8;
constexpr std::size_t product_items = 128;
constexpr std::size_t centre_samples = 64;
constexpr std::size_t row_team = 8;
constexpr std::size_t update_items = 64;
constexpr std::size_t extremes_words = 3;

struct Arrays {
  Arrays(Shape shape, Workspace& gpu)
      : chunks(shape.k > chunk_size ? 2 : 1),
        width(static_cast<cl_uint>(divide_up(shape.dims, slab) * slab)),
        slots(static_cast<cl_uint>(divide_up(shape.k, std::size_t{chunks} * chunk_size)) * chunks * chunk_size),
        candidates(gpu.scratch<cl_ushort4>(std::size_t{shape.n} * point_sharers)),
        moves(gpu.scratch<cl_uint4>(shape.n)),
        selected(gpu.scratch<cl_uint>(shape.n)),
        verdicts(gpu.scratch<cl_uint>(shape.n)),
        gaps(gpu.scratch<float>(shape.n)),
        point_half_norms(gpu.scratch<float>(shape.n)),
        centre(gpu.scratch<float>(shape.dims)),
        centroids(gpu.scratch<float>(std::size_t{slots} * width)),
        centroid_half_norms(gpu.scratch<float>(slots)),
        drifts(gpu.scratch<float>(slots)),
        extremes(gpu.scratch<cl_uint>(extremes_words)),
        list_counts(gpu.scratch<cl_uint>(2)) {}

  cl_uint chunks;  // at a time
  cl_uint width;
  cl_uint slots;
  cl::Buffer candidates;
  cl::Buffer moves;
  cl::Buffer selected;
  cl::Buffer verdicts;
  cl::Buffer gaps;
  cl::Buffer point_half_norms;
  cl::Buffer centre;
  cl::Buffer centroids;
  cl::Buffer centroid_half_norms;
  cl::Buffer drifts;
  cl::Buffer extremes;
  cl::Buffer list_counts;
};

Kernel kernel_with(const std::string& file, const std::string& name, const std::string& definition, Workspace& gpu) {
  return gpu.kernel(file, name, "-w" + define("KNOWN_DIMS", 0) + definition);
}

// The widest slice that fits. If none does, so many clusters spread the global atomics thinly enough.
gpulab::Action plan_moves(const Job& job, Workspace& gpu, const Arrays& arrays, const DeviceLoop& loop) {
  constexpr std::size_t widest = 32;
  constexpr std::size_t narrowest = 4;
  constexpr std::size_t spare = 1 << 10;  // for the driver, and for a flag
  const Shape shape = job.shape;
  const std::size_t column_bytes = shape.k * sizeof(cl_ulong);
  const std::size_t columns = (local_bytes(gpu) - spare) / column_bytes;
  const bool has_room = columns >= narrowest;
  const std::size_t slice = has_room ? std::min(std::bit_floor(columns), widest) : widest;
  const std::size_t slices = shape.dims / slice + 1;
  const std::size_t shares =
      std::clamp<std::size_t>(gpu.resident_groups(group_items) / 2 / slices, 1, divide_up(shape.n, group_items));
  const Kernel apply_moves = kernel_with("moves.cl", "apply_moves", define("SLICE", slice), gpu);
  return [=] {
    apply_moves(Grid(slices * shares, group_items), shape, job.stopping.limit, job.points, arrays.moves,
                arrays.list_counts, loop.totals.scales.of_columns, loop.totals.sums, loop.totals.counts,
                cl_uint{has_room}, local_array(has_room ? slice * column_bytes : 0), loop.progress);
  };
}

}  // namespace

Plan tiled_product(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  require_product_suits(shape);
  gpu.avoid_most_work();
  const Arrays arrays(shape, gpu);
  const DeviceLoop loop(job, gpu);
  const Totals& totals = loop.totals;
  const Kernel choose_centre = kernels_of("centred_copy.cl", gpu)("choose_centre");
  const Kernel measure_points = kernels_of("centred_copy.cl", gpu)("measure_points");
  const Kernel update_centroid = kernels_of("centred_copy.cl", gpu)("update_centroid");
  const Kernel select_points = kernels_of("settle.cl", gpu)("select_points");
  const Kernel settle = kernels_of("settle.cl", gpu)("settle");
  const Kernel find_candidates =
      kernel_with("tiled_product.cl", "find_candidates",
                  define("CHUNKS", arrays.chunks) + define("ALIGNMENT", shape.dims % 4 == 0 ? 4 : 1), gpu);
  const gpulab::Action apply_moves = plan_moves(job, gpu, arrays, loop);

  const auto update = [=] {
    update_centroid(Grid(arrays.slots, update_items), shape, job.stopping.limit, cl_uint{job.stopping.is_exact},
                    totals.sums, totals.counts, totals.scales.of_columns, job.centroids, arrays.centre, arrays.width,
                    arrays.chunks * chunk_size, arrays.centroids, arrays.centroid_half_norms, arrays.drifts,
                    arrays.extremes, arrays.list_counts, loop.progress);
  };
  const auto prepare = [=, queue = gpu.queue()] {
    zero(queue, arrays.extremes, extremes_words);
    choose_centre(Grid(shape.dims, centre_samples), shape, job.points, totals.scales.reach, arrays.centre,
                  arrays.extremes);
    measure_points(grid_for(shape.n * row_team), shape, job.points, arrays.centre, arrays.extremes,
                   arrays.point_half_norms);
    update();
  };
  const auto iterate = [=] {
    select_points(grid_for(shape.n), shape.n, job.labels, arrays.gaps, arrays.drifts, arrays.extremes, arrays.selected,
                  arrays.list_counts, loop.progress);
    find_candidates(Grid(divide_up(shape.n, product_items), product_items), shape.dims, arrays.width, arrays.slots,
                    mask_of_chunks(arrays.slots), arrays.selected, arrays.list_counts, job.points,
                    arrays.point_half_norms, arrays.centre, arrays.centroids, arrays.centroid_half_norms,
                    arrays.extremes, arrays.verdicts, arrays.gaps, arrays.candidates);
    settle(grid_for(shape.n), shape, job.points, job.centroids, arrays.verdicts, arrays.candidates, job.labels,
           arrays.moves, arrays.list_counts, arrays.extremes, loop.progress);
    apply_moves();
    update();
  };
  return {[=] { loop.run_chain(prepare, iterate); }};
}

}  // namespace kmeans::opencl
