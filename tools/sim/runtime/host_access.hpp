// Watches what host code does with device, managed and pinned memory, and with what copies brought back.
#pragma once

#include <span>

#include "memory.hpp"

namespace gpulab::sim {

// The host's memory from `first` to `end` holds every byte that is under suspicion.
struct Suspected {
  std::uintptr_t first = 0;
  std::uintptr_t end = 0;
};
inline Suspected suspected;

inline bool is_watched_on_host(const void* address) {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  return region_near(address) != nullptr || any_memory_is_registered ||
         (number >= suspected.first && number < suspected.end);
}

// From a return address, a site is made only if there is something to report.
void check_host_access(const void* address, std::size_t bytes, Action action, const Site* site);
void check_host_access(const void* address, std::size_t bytes, Action action, const void* return_address);
// For memcpy and memset. Copying unwritten bytes is not yet reading them.
void check_host_range(const void* address, std::size_t bytes, Action action, const void* return_address);

// Copying back a buffer that is only partly written is common, and right. It is a mistake once the host reads the rest.
void suspect_unwritten_bytes(const std::byte* on_host, const Region& source, std::size_t offset, std::size_t bytes,
                             const Work& copy);
// So is copying only the start of a result, and then reading all of it.
void suspect_short_copy(const std::byte* on_host, const Region& source, std::size_t bytes, const Work& copy);
// A copy on the host, as of one vector to another, is as suspect as what it was made from.
void carry_suspicion(const void* to, const void* from, std::size_t bytes);
// These bytes have been written anew, or freed.
void forget_host_memory(const void* first, std::size_t bytes);

}  // namespace gpulab::sim
