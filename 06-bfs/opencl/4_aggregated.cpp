// Launches 4_aggregated.cl.
#include "queue.hpp"

namespace bfs::opencl {

Plan aggregated(const Job& job, Workspace& gpu) { return level_by_level(job, gpu, "4_aggregated.cl", job.n); }

}  // namespace bfs::opencl
