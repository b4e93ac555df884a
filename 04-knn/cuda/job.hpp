// What every CUDA variant is given.
#pragma once

#include "collectors.hpp"
#include "cuda/workspace.hpp"
#include "problem.hpp"

namespace knn::cuda {

using gpulab::Plan;
using gpulab::cuda::warp_size;
using gpulab::cuda::Workspace;

struct Job : Task {
  Job(Problem& whole, Workspace& gpu) {
    search = whole.search;
    points = gpu.input(whole.points);
    queries = search.separate_queries > 0 ? gpu.input(whole.queries) : points;
    neighbours = gpu.output(whole.neighbours);
    distances = gpu.output(whole.distances);
    radii = gpu.input(whole.radii);
    counts = gpu.output(whole.counts);
  }
};

}  // namespace knn::cuda
