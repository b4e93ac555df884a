// The memory of a k-d tree, and the launches of tree_build.cl that fill it.
#pragma once

#include "../../expert/tree_shape.hpp"
#include "opencl/workspace.hpp"

namespace knn::opencl {

class TreeBuilder {
 public:
  using Grid = gpulab::opencl::Grid;
  using Kernel = gpulab::opencl::Kernel;

  TreeBuilder(std::uint32_t chunk_points, std::uint32_t chunks, std::uint32_t dims, gpulab::opencl::Workspace& gpu)
      : shape_(checked({chunk_points, chunks, dims, dims}, gpu)),
        rows_(gpu.scratch<cl_uint>(shape_.all_slots())),
        coordinates_(gpu.scratch<float>(shape_.all_slots() * dims)),
        boxes_(gpu.scratch<cl_float2>(shape_.all_nodes() * dims)),
        least_rows_(gpu.scratch<cl_uint>(shape_.all_nodes())),
        spare_rows_(gpu.scratch<cl_uint>(shape_.all_slots())),
        axes_(gpu.scratch<cl_uint>(shape_.most_long_runs())),
        splitters_(gpu.scratch<cl_ulong>(shape_.most_long_runs() * run_bins)),
        sizes_(gpu.scratch<cl_uint>(shape_.most_long_runs() * run_bins)),
        places_(gpu.scratch<cl_uint2>(shape_.all_slots())),
        choose_splitters_(gpu.kernel("tree_build.cl", "choose_splitters")),
        find_bins_(gpu.kernel("tree_build.cl", "find_bins")),
        move_to_bins_(gpu.kernel("tree_build.cl", "move_to_bins")),
        finish_tiles_(gpu.kernel("tree_build.cl", "finish_tiles")),
        join_tiles_(gpu.kernel("tree_build.cl", "join_tiles")) {}

  const TreeShape& shape() const { return shape_; }
  const cl::Buffer& rows() const { return rows_; }

  // Calls use() with what a kernel takes as TREE_PARAMETERS.
  template <class Use>
  void with_arguments(const Use& use) const {
    use(shape_, rows_, coordinates_, boxes_, least_rows_);
  }

  // For a kernel whose parameters are TREE_PARAMETERS and then `more`.
  template <class... More>
  void launch(const Kernel& kernel, const Grid& grid, const More&... more) const {
    with_arguments([&](const auto&... tree) { kernel(grid, tree..., more...); });
  }

  // Builds the trees of the first `chunks` chunks of `points`.
  void build(const cl::Buffer& points, std::uint32_t chunks) const {
    const Grid tiles(std::size_t{chunks} * shape_.tiles, group_size);
    // finish_tiles must find the rows in the spare array, so the passes start from whichever leads to that.
    const cl::Buffer* rows = &spare_rows_;
    const cl::Buffer* moved_rows = &rows_;
    for (cl_uint run = shape_.root_slots; run > shape_.tile_slots; run = shape_.slab_slots(run)) {
      std::swap(rows, moved_rows);
    }
    for (cl_uint run = shape_.root_slots; run > shape_.tile_slots; run = shape_.slab_slots(run)) {
      const auto pass = [&](const Kernel& kernel, const Grid& grid, const auto&... more) {
        kernel(grid, shape_, run, points, *rows, axes_, splitters_, sizes_, places_, more...);
      };
      pass(choose_splitters_, Grid(std::size_t{chunks} * shape_.runs(run), group_size));
      pass(find_bins_, tiles);
      pass(move_to_bins_, tiles, *moved_rows);
      std::swap(rows, moved_rows);
    }
    launch(finish_tiles_, tiles, points, spare_rows_);
    if (shape_.tiles > 1) launch(join_tiles_, Grid(chunks, group_size));
  }

 private:
  static constexpr std::size_t group_size = 256;  // as in tree_build.cl

  static TreeShape checked(const TreeShape& shape, const gpulab::opencl::Workspace& gpu) {
    require_few_dims(shape.dims);
    gpu.require_group_size(group_size);
    return shape;
  }

  TreeShape shape_;
  cl::Buffer rows_;
  cl::Buffer coordinates_;
  cl::Buffer boxes_;
  cl::Buffer least_rows_;
  cl::Buffer spare_rows_;
  cl::Buffer axes_;
  cl::Buffer splitters_;
  cl::Buffer sizes_;
  cl::Buffer places_;
  Kernel choose_splitters_;
  Kernel find_bins_;
  Kernel move_to_bins_;
  Kernel finish_tiles_;
  Kernel join_tiles_;
};

}  // namespace knn::opencl
