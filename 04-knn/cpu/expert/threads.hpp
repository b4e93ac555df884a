// How the CPU's expert steps share their work out.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

namespace knn::cpu {

// What it costs to start the other threads on a loop and to wait for them. A job of a few times that is quicker on one.
inline constexpr double waking_cycles = 10'000;
inline unsigned threads_for(double cycles, unsigned threads) { return cycles < 4 * waking_cycles ? 1 : threads; }

// Calls work(worker, item) for each item. A worker is one of `threads`, so it can have scratch memory of its own. Each
// takes the next item when it is free, as items differ in cost, and cores in speed.
template <class Work>
void share_out(unsigned threads, std::size_t items, const Work& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_items = [&](unsigned worker) {
    for (std::size_t item = next++; item < items; item = next++) work(worker, item);
  };
  if (threads == 1 || items == 1) return take_items(0);
#pragma omp parallel for num_threads(threads)
  for (unsigned worker = 0; worker < threads; ++worker) take_items(worker);
}

// The same for items that are too small to take one at a time: work(worker, first, end) gets a run of them. Each thread
// gets a few runs, or more if they would be longer than `longest_run`.
template <class Work>
void share_out_runs(unsigned threads, std::size_t items, std::size_t longest_run, const Work& work) {
  const std::size_t runs = std::max(std::min(items, std::size_t{3} * threads), items / longest_run);
  share_out(threads, runs,
            [&](unsigned worker, std::size_t run) { work(worker, run * items / runs, (run + 1) * items / runs); });
}

// Inside a parallel region: calls work(item) for each item, in this many OpenMP tasks, and waits for them.
template <class Work>
void for_each_in_tasks(std::size_t items, std::size_t tasks, const Work& work) {
  const auto run_task = [&](std::size_t task) {
    for (std::size_t item = task * items / tasks, end = (task + 1) * items / tasks; item < end; ++item) work(item);
  };
  if (tasks == 1) return run_task(0);
#pragma omp taskgroup
  for (std::size_t task = 0; task < tasks; ++task) {
#pragma omp task default(shared) firstprivate(task)
    run_task(task);
  }
}

}  // namespace knn::cpu
