// The threads of an expert step's run.
#pragma once

#include <algorithm>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "cpu/job.hpp"

namespace kmeans::cpu {

// All the cores, or only one if waking the others would take longer than a pass over the points.
class Team {
 public:
  Team([[maybe_unused]] Shape shape, [[maybe_unused]] Workspace& cpu) {
#ifdef _OPENMP
    constexpr double least_shared_work = 2e6;
    const unsigned threads = cpu.threads();
    if (shape.n * (shape.k + 16.0) * (shape.dims + 5.0) > least_shared_work) size_ = threads;
#endif
  }

  unsigned size() const { return size_; }

  // Calls `body(item, thread)` for each item below `count`. A thread takes the next item whenever it is free.
  template <class Body>
  void for_each(std::size_t count, const Body& body) const {
#ifdef _OPENMP
    if (size_ > 1 && count > 1) {
#pragma omp parallel for num_threads(size_) schedule(dynamic)
      for (std::size_t item = 0; item < count; ++item) body(item, static_cast<unsigned>(omp_get_thread_num()));
      return;
    }
#endif
    for (std::size_t item = 0; item < count; ++item) body(item, 0U);
  }

  // Calls `body(first, end, thread)` for each stretch of `length` items.
  template <class Body>
  void for_stretches(std::size_t count, std::size_t length, const Body& body) const {
    for_each(gpulab::divide_up(count, length), [&](std::size_t stretch, unsigned thread) {
      body(stretch * length, std::min(count, (stretch + 1) * length), thread);
    });
  }

 private:
  unsigned size_ = 1;
};

}  // namespace kmeans::cpu
