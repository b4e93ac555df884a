// Launches 1_thread_per_vertex.cl, level after level, until one finds nothing.
#include <utility>

#include "job.hpp"

namespace bfs::opencl {

Plan thread_per_vertex(const Job& job, Workspace& gpu) {
  const Kernel start = gpu.kernel("1_thread_per_vertex.cl", "start", job.options);
  const Kernel expand = gpu.kernel("1_thread_per_vertex.cl", "expand", job.options);
  const cl::Buffer flags_a = gpu.scratch<cl_uchar>(job.n);
  const cl::Buffer flags_b = gpu.scratch<cl_uchar>(job.n);
  const cl::Buffer found = gpu.scratch<cl_uint>(1);
  const std::size_t items = gpu.group_size();
  const Grid grid(gpulab::divide_up(job.n, items), items);
  const cl::CommandQueue& queue = gpu.queue();
  return {[=] {
    cl::Buffer frontier = flags_a;
    cl::Buffer next = flags_b;
    job.log->start();
    job.launch(start, grid, job.current_source(), frontier, next);
    for (cl_uint level = 1, any = 1; any != 0; ++level) {
      CL_CHECK(queue.enqueueFillBuffer(found, cl_uint{0}, 0, sizeof(cl_uint)));
      job.launch(expand, grid, level, frontier, next, found);
      CL_CHECK(queue.enqueueReadBuffer(found, CL_TRUE, 0, sizeof(any), &any));
      job.log->level(std::nullopt);  // nobody counted the flags
      std::swap(frontier, next);
    }
  }};
}

}  // namespace bfs::opencl
