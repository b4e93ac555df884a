// Step 1: one running total.
//
// Still slow because: it uses one core, and each total seems to need the one before. See step 2.
#include "job.hpp"

namespace scan::cpu {
namespace {

void scan_from(unsigned total, const unsigned* values, std::size_t n, bool exclusive, unsigned* sums) {
  for (std::size_t i = 0; i < n; ++i) {
    const unsigned value = values[i];
    total += value;
    sums[i] = exclusive ? total - value : total;
  }
}

}  // namespace

Plan serial(const Job& job, Workspace& /*cpu*/) {
  return {[=] { scan_from(0, job.values, job.n, job.exclusive, job.sums); }};
}

}  // namespace scan::cpu
