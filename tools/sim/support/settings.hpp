// What `gpulab sim` tells the program that it starts. It goes through the environment, so it works for lessons too.
#pragma once

#include <cstdint>
#include <cstdlib>

namespace gpulab::sim {

// The file to which a standalone program adds the name of each finding. Lessons collect their findings themselves.
inline constexpr const char* report_variable = "GPULAB_SIM_REPORT";

// If this names a file, the findings and the counts go there as JSON, and not to standard error. See journal.hpp.
inline constexpr const char* journal_variable = "GPULAB_SIM_JOURNAL";

// The name of a profile in gpus/, or the path of one.
inline constexpr const char* gpu_variable = "GPULAB_SIM_GPU";

// The file to which a standalone program writes the page of `--explain`.
inline constexpr const char* explain_variable = "GPULAB_SIM_EXPLAIN";
inline constexpr const char* explain_title_variable = "GPULAB_SIM_EXPLAIN_TITLE";
// If this names a file, the page shows the text of no other.
inline constexpr const char* explain_source_variable = "GPULAB_SIM_EXPLAIN_SOURCE";

struct Setting {
  std::uint64_t value() const {
    const char* text = std::getenv(variable);
    return text == nullptr ? by_default : std::strtoull(text, nullptr, 10);
  }

  const char* variable;
  std::uint64_t by_default;
};

inline constexpr Setting device_count{"GPULAB_SIM_DEVICES", 2};
inline constexpr Setting peer_access{"GPULAB_SIM_PEER_ACCESS", 1};
inline constexpr Setting max_steps{"GPULAB_SIM_MAX_STEPS", 500'000'000};
inline constexpr Setting most_cores{"GPULAB_SIM_CORES", 1024};
inline constexpr Setting counts_by_line{"GPULAB_SIM_LINES", 0};

// For marking exercises: see runtime/measuring.cpp.
inline constexpr Setting step_budget{"GPULAB_SIM_BUDGET", 0};
inline constexpr Setting free_allocations{"GPULAB_SIM_FREE_ALLOCATIONS", 0};
// Blocks, warps and the lanes of an atomic take their turns in another order, as they may on a GPU.
inline constexpr Setting other_order{"GPULAB_SIM_OTHER_ORDER", 0};
// An answer that is right even so was not computed by a kernel. The journal shows what the kernels were given.
inline constexpr Setting skip_kernels{"GPULAB_SIM_SKIP_KERNELS", 0};

}  // namespace gpulab::sim
