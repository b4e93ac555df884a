// Step 2: every core takes a share, in three passes.
//
// A core can scan its share once it knows the total of all that comes before. So the cores first add up their shares,
// one core turns those totals into starts, and then every core runs step 1 from its start.
//
// Still slow because: the input is read from memory twice. See expert/pieces.cpp.
//
// Parent: 1_serial.cpp
#include <numeric>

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

void scan_in_shares(const Job& job, unsigned threads, unsigned* totals, unsigned* starts) {
  const auto first = [&](std::size_t share) { return job.n * share / threads; };

#pragma omp parallel for num_threads(threads)
  for (std::size_t share = 0; share < threads; ++share) {
    totals[share] = std::accumulate(job.values + first(share), job.values + first(share + 1), 0U);
  }

  scan_from(0, totals, threads, /*exclusive=*/true, starts);

#pragma omp parallel for num_threads(threads)
  for (std::size_t share = 0; share < threads; ++share) {
    const std::size_t i = first(share);
    scan_from(starts[share], job.values + i, first(share + 1) - i, job.exclusive, job.sums + i);
  }
}

}  // namespace

Plan openmp(const Job& job, Workspace& cpu) {
  const unsigned threads = cpu.threads();
  auto* totals = cpu.scratch<unsigned>(threads);
  auto* starts = cpu.scratch<unsigned>(threads);
  return {[=] { scan_in_shares(job, threads, totals, starts); }};
}

}  // namespace scan::cpu
