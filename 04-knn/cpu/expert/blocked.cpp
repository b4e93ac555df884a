// Many points side by side in vector registers, and each load used many times.
//
// A thread rearranges the points, a few dozen at a time, into a panel in which one vector holds the same coordinate of
// neighbouring points. Then there are two levels of reuse. A few queries meet a panel at once, so each vector that is
// loaded serves them all. And a block of queries meets the panel while it is in the cache. The loops are in panels.hpp.
// With few queries the threads split the points, as scan.hpp explains, so the points are read just once.
//
// Still slow because: every query meets every point, in full precision. See product.cpp and tree.cpp.
#include "cpu/job.hpp"
#include "scan.hpp"

namespace knn::cpu {

Plan blocked(const Job& job, Workspace& cpu) {
  const Scan scan(job, cpu);
  const auto meet = job.search.norm == Norm::euclidean ? &meet_plainly<Norm::euclidean> : &meet_plainly<Norm::max>;
  return {[=] {
    scan.run([&](unsigned worker, const Share& share) {
      for (std::size_t panel = share.first_panel; panel < share.end_panel; ++panel) {
        meet(job, share.collectors, share.chunk, panel, scan.panel_of(worker));
      }
    });
  }};
}

}  // namespace knn::cpu
