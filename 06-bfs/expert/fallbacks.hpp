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

// A workspace takes no memory back, so an option must not start to allocate unless it can finish.
template <class Job, class Workspace>
gpulab::Plan first_that_fits(const Job& job, Workspace& gpu, std::initializer_list<Option<Job, Workspace>> options) {
  for (const auto* option = options.begin();; ++option) {
    const bool is_last = option + 1 == options.end();
    if (!is_last && !gpu.has_room_for(option->bytes)) continue;
    try {
      gpulab::Plan plan = option->prepare(job, gpu);
      if (option->name != nullptr) gpu.say_picked(option->name);
      return plan;
    } catch (const gpulab::Skip&) {
      if (is_last) throw;
    }
  }
}

// What the options need: a queue of vertices, one that also counts their edges, and two of those with two bitmaps.
inline constexpr std::size_t counter_bytes = 256;
constexpr std::size_t queue_bytes(std::size_t n) { return 4 * n + counter_bytes; }
constexpr std::size_t balanced_bytes(std::size_t n) { return 12 * n + counter_bytes; }
constexpr std::size_t search_bytes(std::size_t n) { return 24 * n + n / 4 + counter_bytes; }

}  // namespace bfs
