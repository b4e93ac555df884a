// All the regions: making them, finding them and freeing them.
#pragma once

#include "region.hpp"

namespace gpulab::sim {

// Null if there is no room. It starts unwritten, unless it is pinned: that is host memory, and not our concern.
Region* allocate(Space space, std::size_t bytes, int device, const Work& by);
// Its addresses stay reserved for a long while, so that a later use can be named.
void release(Region& region, const Site* site);
std::size_t bytes_in_use(int device);
// Oldest first.
std::vector<Region*> live_allocations();

// The program's own memory, after cudaHostRegister.
Region& register_host_memory(void* first, std::size_t bytes, const Work& by);
void unregister_host_memory(Region& region);
Region* registered_region_at(const void* address);
inline bool any_memory_is_registered = false;

inline Region* find_region(const void* address) {
  Region* region = region_near(address);
  return region == nullptr && any_memory_is_registered ? registered_region_at(address) : region;
}

const std::vector<Region*>& variables();
// What all `extern __shared__` arrays name, sized for a new launch.
void resize_dynamic_shared(std::size_t bytes);

// String literals, constants and virtual tables. nvcc would have put a copy of them on the device.
bool is_constant_data(const void* address);
// Whether the process has any memory at this address.
bool is_mapped(const void* address);

}  // namespace gpulab::sim
