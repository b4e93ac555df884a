// Launches 2_queue.cl.
#include "queue.hpp"

namespace bfs::opencl {

Plan queue(const Job& job, Workspace& gpu) { return level_by_level(job, gpu, "2_queue.cl", job.n); }

}  // namespace bfs::opencl
