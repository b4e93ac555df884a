// What `auto` does if the device lacks some of the memory, or a feature, that it would like.
#pragma once

#include <initializer_list>

#include "harness/errors.hpp"
#include "harness/workspace.hpp"

namespace bfs {

// For what only saves time. Returns what `make` does, or an empty value if that throws Skip.
template <class Make>
auto if_not_skipped(const Make& make) -> decltype(make()) {
  try {
    return make();
  } catch (const gpulab::Skip&) {
    return {};
  }
}

template <class Job, class Workspace>
struct Option {
  const char* name;   // null if it says for itself what it has picked
  std::size_t bytes;  // of scratch memory, at least
  gpulab::Plan (*prepare)(const Job&, Workspace&);
};

// A workspace takes scratch memory back, but not an input such as the reversed graph. So an option whose scratch cannot
// fit is not even tried.
template <class Job, class Workspace>
gpulab::Plan first_that_fits(const Job& job, Workspace& gpu, std::initializer_list<Option<Job, Workspace>> options) {
  gpulab::Plan plan;
  for (const auto& option : options) {
    const auto set_up = [&] {
      plan = option.prepare(job, gpu);
      if (option.name != nullptr) gpu.say_picked(option.name);
    };
    if (&option + 1 == options.end()) {
      set_up();  // its reason for declining is the one to report
    } else if (option.bytes <= gpu.spare_bytes() && gpu.try_set_up(set_up)) {
      break;
    }
  }
  return plan;
}

// What the options need: a queue of vertices, one that also counts their edges, and two of those with two bitmaps.
inline constexpr std::size_t counter_bytes = 256;
constexpr std::size_t queue_bytes(std::size_t n) { return 4 * n + counter_bytes; }
constexpr std::size_t balanced_bytes(std::size_t n) { return 12 * n + counter_bytes; }
constexpr std::size_t search_bytes(std::size_t n) { return 24 * n + n / 4 + counter_bytes; }

}  // namespace bfs
