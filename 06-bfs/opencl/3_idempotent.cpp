// Launches 3_idempotent.cl.
#include "queue.hpp"

namespace bfs::opencl {

Plan idempotent(const Job& job, Workspace& gpu) {
  job.log->is_idempotent = true;
  const cl::Buffer chosen_places = gpu.scratch<cl_uint>(job.n);
  return level_by_level(job, gpu, "3_idempotent.cl", room_for_repeats(job.problem->graph), chosen_places);
}

}  // namespace bfs::opencl
