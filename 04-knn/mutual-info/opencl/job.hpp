// What every OpenCL variant is given.
#pragma once

#include <string>

#include "batch.hpp"
#include "opencl/workspace.hpp"
#include "problem.hpp"

namespace mutual_info::opencl {

using gpulab::divide_up;
using gpulab::Plan;
using gpulab::opencl::define;
using gpulab::opencl::Grid;
using gpulab::opencl::Kernel;
using gpulab::opencl::Workspace;

// Batch of batch.hpp, with buffers for its pointers.
struct BufferBatch {
  BufferBatch(const Estimator& estimator, Workspace& gpu)
      : chunks(affordable_chunks(estimator)),
        most_slots(std::size_t{chunks} * estimator.n),
        rows(gpu.scratch<float>(most_slots * 2 * estimator.width())),
        list_rows(gpu.scratch<cl_uint>(most_slots * gpu_list_places(estimator))),
        list_scores(gpu.scratch<float>(most_slots * gpu_list_places(estimator))) {}

  cl_uint first_chunk = 0;
  cl_uint chunks;
  std::size_t most_slots;
  cl::Buffer rows;
  cl::Buffer list_rows;
  cl::Buffer list_scores;
};

struct Job {
  Job(Problem& whole, Workspace& gpu)
      : estimator(whole.estimator),
        options(define("EUCLIDEAN", estimator.squares_gaps()) + define("WIDTH", estimator.width()) +
                define("CAPACITY", register_capacity(estimator.k))),
        x(gpu.input(whole.x)),
        y(gpu.input(whole.y)),
        counts(gpu.output(whole.counts)),
        sums(gpu.output(whole.sums)) {}

  // Gives each slot a work-item, in a kernel whose parameters are TASK_PARAMETERS and then `more`.
  template <class... More>
  void launch(const Kernel& kernel, std::size_t items, const BufferBatch& batch, const More&... more) const {
    kernel(Grid(divide_up(std::size_t{batch.chunks} * estimator.n, items), items), estimator, x, y, counts, sums,
           batch.first_chunk, batch.chunks, batch.rows, batch.list_rows, batch.list_scores, more...);
  }

  Estimator estimator;
  std::string options;  // for the kernel's compiler
  cl::Buffer x;
  cl::Buffer y;
  cl::Buffer counts;
  cl::Buffer sums;
};

}  // namespace mutual_info::opencl
