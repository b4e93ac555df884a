// Launches 5_balanced.cl, level after level, until one finds nothing.
#include <utility>

#include "frontier.hpp"

namespace bfs::opencl {

Plan balanced(const Job& job, Workspace& gpu) {
  const Frontiers queues(job, gpu);
  const Kernel start = gpu.kernel("5_balanced.cl", "start", queues.options);
  const Kernel expand = gpu.kernel("5_balanced.cl", "expand", queues.options);
  const cl::Buffer found = gpu.scratch<Tally>(1);
  return {[=, &gpu] {
    job.log->start();
    job.launch(start, queues.up_to_full(job.n), job.current_source(), queues.vertices, queues.edges_before, found);
    auto size = read_back<Tally>(gpu, found);
    for (cl_uint level = 1; size != 0; ++level) {
      CL_CHECK(gpu.queue().enqueueFillBuffer(found, Tally{0}, 0, sizeof(Tally)));
      job.launch(expand, queues.up_to_full(edges_in(size)), queues.vertices, queues.edges_before, size, level, found);
      job.log->level(vertices_in(std::exchange(size, read_back<Tally>(gpu, found))));
    }
  }};
}

}  // namespace bfs::opencl
