// The sizes of the program's own arrays on the host. Copies are checked against them. So is host code that runs off the
// end of one, since `malloc(n)` for n floats would otherwise wreck the simulator, which shares the heap.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "site.hpp"

namespace gpulab::sim {

// Each object on the heap is followed by some of these. Only an access that meets one needs a closer look.
inline constexpr std::byte heap_guard_byte{0xF5};

std::size_t with_heap_guard(std::size_t bytes);
// For a new object, which may be null. Returns it.
void* guard_heap_object(void* first, std::size_t bytes);
void forget_heap_object(const void* first);
// For free and delete. True if it takes the object over: the last few are kept from reuse, so that a copy from or to
// one can be told.
bool retire_heap_object(void* first, const void* return_address);
// Null unless the address is in one of those.
const Site* where_host_freed(const void* address);
// Ends the program if the access starts in an object or its guard, and ends past that object.
void check_heap_guard(const void* address, std::size_t bytes, Action action, const void* return_address);

std::optional<std::span<const std::byte>> host_object_at(const void* address);
// Those from note_extent(), which hold for one call.
void forget_extents();

// Whether these bytes of the stack hold the return address of a running call. Then they are more than one array.
bool runs_over_a_call(std::span<const std::byte> bytes);

}  // namespace gpulab::sim
