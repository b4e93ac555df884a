// What every OpenCL variant is given.
#pragma once

#include <string>

#include "collectors.hpp"
#include "opencl/workspace.hpp"
#include "problem.hpp"

namespace knn::opencl {

using gpulab::divide_up;
using gpulab::Plan;
using gpulab::opencl::define;
using gpulab::opencl::Grid;
using gpulab::opencl::Kernel;
using gpulab::opencl::Workspace;

struct Job {
  Job(Problem& whole, Workspace& gpu)
      : search(whole.search),
        options(define("EUCLIDEAN", search.norm == Norm::euclidean) + define("COUNTS_ONLY", search.counts_only())),
        points(gpu.input(whole.points)),
        queries(search.separate_queries > 0 ? gpu.input(whole.queries) : points),
        neighbours(gpu.output(whole.neighbours)),
        distances(gpu.output(whole.distances)),
        radii(gpu.input(whole.radii)),
        counts(gpu.output(whole.counts)) {}

  std::string options_with_registers() const { return options + define("CAPACITY", register_capacity(search.k)); }

  // For a kernel whose parameters are TASK_PARAMETERS and then `more`.
  template <class... More>
  void launch(const Kernel& kernel, const Grid& grid, const More&... more) const {
    kernel(grid, search, points, queries, neighbours, distances, radii, counts, more...);
  }

  Search search;
  std::string options;  // for the kernel's compiler
  cl::Buffer points;
  cl::Buffer queries;
  cl::Buffer neighbours;
  cl::Buffer distances;
  cl::Buffer radii;
  cl::Buffer counts;
};

}  // namespace knn::opencl
