// Launches cell_sort.cl.
#pragma once

#include <vector>

#include "expert/cell_tree.hpp"
#include "expert/forecasts.hpp"
#include "opencl/expert/widths.hpp"

namespace kmeans::opencl {

class CellSort {
 public:
  CellSort(const Job& job, Workspace& gpu)
      : job_(job),
        tile_size_(std::size_t{sort_share(job.shape.dims)} * group_items),
        begin_stage_(kernel("begin_stage", gpu)),
        count_leaves_(kernel("count_leaves", gpu)),
        place_leaves_(kernel("place_leaves", gpu)),
        scatter_(kernel("scatter", gpu)),
        search_labels_(kernel("search_labels", gpu)),
        fetch_labels_(kernel("fetch_labels", gpu)) {
    const Shape shape = job.shape;
    for (const Stage stage : stages_for(best_levels(shape, job.stopping))) {
      const std::size_t tiles = most_pieces(shape, stage.parts, tile_size_);
      stages_.push_back({stage, Grid(tiles, group_items), gpu.scratch<float>(job.host_points->size()),
                         gpu.scratch<Piece>(tiles), gpu.scratch<Split>(stage.all_leaves()),
                         gpu.scratch<cl_uint>(stage.all_leaves()),
                         gpu.scratch<cl_uint>(labels_by_search(shape) ? 1 : shape.n)});
    }
  }

  // It also measures `reach`, as in scales.hpp, which must be zero.
  void launch(const cl::Buffer& reach) const {
    const Shape shape = job_.shape;
    cl::Buffer from = job_.points;
    cl::Buffer ends = job_.labels;  // any array serves, since the first stage has one part
    for (const auto& [stage, tile_grid, to, tiles, trees, counters, places] : stages_) {
      begin_stage_(Grid(stage.parts, group_items), shape, stage, ends, from, tiles, trees, counters);
      count_leaves_(tile_grid, shape, stage, from, tiles, trees, counters);
      place_leaves_(Grid(stage.parts, stage.leaves()), shape, stage, ends, counters);
      scatter_(tile_grid, shape, stage, from, tiles, trees, counters, to, cl_uint{!labels_by_search(shape)}, places,
               reach);
      from = to;
      ends = counters;
    }
  }

  // Labels the points in their own order.
  void give_labels(const cl::Buffer& sorted_labels) const {
    const Shape shape = job_.shape;
    const Grid grid(gpulab::divide_up(shape.n, tile_size_), group_items);
    if (labels_by_search(shape)) return search_labels_(grid, shape, job_.points, job_.centroids, job_.labels);
    fetch_labels_(grid, shape.n, static_cast<cl_uint>(stages_.size()), stages_.front().places, stages_.back().places,
                  sorted_labels, job_.labels);
  }

  const cl::Buffer& sorted() const { return stages_.back().to; }
  cl_uint cells() const { return stages_.back().stage.all_leaves(); }
  const cl::Buffer& ends_of_cells() const { return stages_.back().counters; }

 private:
  struct StageArrays {
    Stage stage;
    Grid tile_grid;
    cl::Buffer to;
    cl::Buffer tiles;
    cl::Buffer trees;
    cl::Buffer counters;
    cl::Buffer places;  // to which each point has gone
  };

  Kernel kernel(const std::string& name, Workspace& gpu) const {
    using gpulab::opencl::define;
    const Shape shape = job_.shape;
    return kernels_for_points(
        "cell_sort.cl", gpu, shape, sort_share(shape.dims),
        define("OWN_SAMPLES", sample_share(shape.dims)) + define("MOST_LEAVES", Stage::most_leaves))(name);
  }

  Job job_;
  std::size_t tile_size_;
  Kernel begin_stage_;
  Kernel count_leaves_;
  Kernel place_leaves_;
  Kernel scatter_;
  Kernel search_labels_;
  Kernel fetch_labels_;
  std::vector<StageArrays> stages_;
};

}  // namespace kmeans::opencl
