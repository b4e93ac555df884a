// Launches 2_register_list.cl.
#include "job.hpp"

namespace knn::opencl {

Plan register_list(const Job& job, Workspace& gpu) {
  const Kernel kernel = gpu.kernel("2_register_list.cl", "search_all", job.options_with_registers());
  const std::size_t items = gpu.group_size(128);
  const Grid grid(divide_up(job.search.query_count(), items), items);
  return {[=] { job.launch(kernel, grid); }};
}

}  // namespace knn::opencl
