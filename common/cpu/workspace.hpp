// What a CPU variant can ask of the harness. It works on the problem's own arrays, so nothing is copied.
#pragma once

#include <atomic>
#include <memory>

#include "harness/errors.hpp"
#include "harness/workspace.hpp"

namespace gpulab::cpu {

class Workspace final : public gpulab::Workspace {
 public:
  using gpulab::Workspace::Workspace;

  // For `#pragma omp parallel num_threads(threads)`: --threads, or else OpenMP's own choice.
  unsigned threads();

  // An array that lives as long as the variant does. It is poisoned before each run.
  template <class T>
  T* scratch(std::size_t count) {
    require_room(static_cast<double>(count) * sizeof(T));
    auto array = std::make_shared<std::vector<T>>(count);
    scratch_.push_back(array);
    return host_output(*array);
  }

  void flush_cache() override;
  double time_ms(const Action& action) override { return host_time_ms(action); }

 private:
  void require_room(double bytes) const;

  std::vector<std::shared_ptr<void>> scratch_;
};

// Keeps the compiler from vectorising the loop around it, so that a step which says "one element at a time" does that.
// It costs no instruction: it only forbids moving memory accesses across it.
inline void keep_loop_scalar() { std::atomic_signal_fence(std::memory_order_seq_cst); }

}  // namespace gpulab::cpu
