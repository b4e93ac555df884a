// Launches 1_distance_matrix.cl.
#include "gpu_shapes.hpp"
#include "job.hpp"

namespace knn::opencl {

Plan distance_matrix(const Job& job, Workspace& gpu) {
  const std::size_t pairs = matrix_pairs(job.search, gpu);
  const cl::Buffer matrix = gpu.scratch<float>(pairs);
  const Kernel score_pairs = gpu.kernel("1_distance_matrix.cl", "score_pairs", job.options);
  const Kernel select_best = gpu.kernel("1_distance_matrix.cl", "select_best", job.options);
  const std::size_t items = gpu.group_size();
  const Grid pair_grid(divide_up(pairs, items), items);
  const Grid query_grid(divide_up(job.search.query_count(), items), items);
  return {[=] {
    job.launch(score_pairs, pair_grid, matrix);
    job.launch(select_best, query_grid, matrix);
  }};
}

}  // namespace knn::opencl
