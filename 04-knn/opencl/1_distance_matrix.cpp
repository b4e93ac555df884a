// Launches 1_distance_matrix.cl.
#include "job.hpp"

namespace knn::opencl {

Plan distance_matrix(const Job& job, Workspace& gpu) {
  const Kernel score_pairs = gpu.kernel("1_distance_matrix.cl", "score_pairs", job.options);
  const Kernel select_best = gpu.kernel("1_distance_matrix.cl", "select_best", job.options);
  const Search search = job.search;
  const std::size_t pairs = std::size_t{search.n} * search.n;
  const cl::Buffer matrix = gpu.scratch<float>(pairs);
  const std::size_t items = gpu.group_size();
  const Grid pair_grid(gpulab::divide_up(pairs, items), items);
  const Grid query_grid(gpulab::divide_up(search.n, items), items);
  return {[=] {
    score_pairs(pair_grid, search.n, search.dims, job.points, matrix);
    select_best(query_grid, search.n, search.k, matrix, job.neighbours, job.distances);
  }};
}

}  // namespace knn::opencl
