// Step 2 on one piece of the array at a time, with shares so small that the second read finds them in the core's cache.
//
// While a core scans its share of one piece, it adds up its share of the next, in the same loop. The memory is then
// reading and writing all the time, and the cores need to meet only once for each piece.
//
// What remains: the memory bus, and that every core waits for the slowest after each piece.
#include <algorithm>
#include <numeric>
#include <span>

#include "cpu/job.hpp"

namespace scan::cpu {
namespace {

// 256 KiB. A core works on two shares of the input and one of the answer, and its L2 cache has 1 or 2 MiB.
constexpr std::size_t largest_share = 1 << 16;

// A few cache lines. The two jobs take turns this often.
constexpr std::size_t turn_size = 64;

unsigned add_up(std::span<const unsigned> values) { return std::accumulate(values.begin(), values.end(), 0U); }

// Up to `count` elements from `first` on, and none if that is past the end.
std::span<const unsigned> part_of(std::span<const unsigned> values, std::size_t first, std::size_t count) {
  first = std::min(first, values.size());
  return values.subspan(first, std::min(count, values.size() - first));
}

// Scans `share` from `total` on, and returns the total of `next_share`, which is no longer.
unsigned scan_and_add_up(unsigned total, std::span<const unsigned> share, std::span<const unsigned> next_share,
                         bool exclusive, unsigned* sums) {
  unsigned next_total = 0;
  for (std::size_t first = 0; first < share.size(); first += turn_size) {
    next_total += add_up(part_of(next_share, first, turn_size));
    for (const unsigned value : part_of(share, first, turn_size)) {
      total += value;
      *sums++ = exclusive ? total - value : total;
    }
  }
  return next_total;
}

// With a static schedule, a thread gets the same `place` in every loop, and so scans the share that it added up.
void scan_in_pieces(const Job& job, unsigned threads, std::size_t share_size, unsigned* totals) {
  const std::span values(job.values, job.n);
  const auto share_at = [&](std::size_t share) { return part_of(values, share * share_size, share_size); };
  const std::size_t shares = gpulab::divide_up(job.n, share_size);

#pragma omp parallel num_threads(threads)
  {
#pragma omp for schedule(static)
    for (std::size_t place = 0; place < threads; ++place) totals[place] = add_up(share_at(place));

    unsigned carry = 0;  // each thread keeps its own copy
    for (std::size_t first_share = 0; first_share < shares; first_share += threads) {
#pragma omp for schedule(static)
      for (std::size_t place = 0; place < threads; ++place) {
        const std::size_t share = first_share + place;
        if (share >= shares) continue;
        const unsigned start = carry + add_up({totals + first_share, place});
        totals[share + threads] = scan_and_add_up(start, share_at(share), share_at(share + threads), job.exclusive,
                                                  job.sums + share * share_size);
      }
      carry += add_up({totals + first_share, threads});
    }
  }
}

}  // namespace

Plan pieces(const Job& job, Workspace& cpu) {
  const unsigned threads = cpu.threads();
  const std::size_t share_size = std::min(largest_share, gpulab::divide_up(job.n, threads));
  auto* totals = cpu.scratch<unsigned>(gpulab::divide_up(job.n, share_size) + threads);
  return {[=] { scan_in_pieces(job, threads, share_size, totals); }};
}

}  // namespace scan::cpu
