#include "memory.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <span>

#include "forever.hpp"
#include "model.hpp"

namespace gpulab::sim {

Place<char[most_dynamic_shared_bytes]> dynamic_shared;

namespace {

// A margin is address space only. It takes memory where a stray thread writes to it.
constexpr std::size_t margin = 4 * granule;
constexpr std::size_t freed_regions_kept = 4096;

struct Memory {
  std::map<Time, std::unique_ptr<Region>> live;  // by the time of allocation
  std::deque<std::unique_ptr<Region>> freed;
  std::map<int, std::size_t> bytes_by_device;
  std::vector<std::unique_ptr<Region>> registered;
  std::vector<Region*> variables;
};

std::size_t with_margins(std::size_t bytes) { return margin + bytes + margin; }

Region* add_variable(Space space, const char* name, void* place, std::size_t bytes) {
  auto* region = new Region(space, static_cast<std::byte*>(place), bytes);
  region->name = name;
  assign_addresses(region->base - variable_margin, variable_margin + bytes + variable_margin, region);
  return region;
}

std::vector<std::span<const std::byte>> find_constant_data() {
  std::vector<std::span<const std::byte>> ranges;
  const auto visit = [](dl_phdr_info* binary, std::size_t /*size*/, void* found) {
    for (const auto& segment : std::span(binary->dlpi_phdr, binary->dlpi_phnum)) {
      if (segment.p_type != PT_GNU_RELRO && (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) != 0)) continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      const auto* first = reinterpret_cast<const std::byte*>(binary->dlpi_addr + segment.p_vaddr);
      static_cast<decltype(ranges)*>(found)->emplace_back(first, segment.p_memsz);
    }
    return 0;
  };
  dl_iterate_phdr(visit, &ranges);
  return ranges;
}

}  // namespace

Region* allocate(Space space, std::size_t bytes, int device, const Work& by) {
  auto& memory = forever<Memory>();
  const int account = space == Space::pinned ? -1 : device;
  if (bytes > model::memory_bytes - memory.bytes_by_device[account]) return nullptr;
  void* mapping =
      mmap(nullptr, with_margins(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;

  auto region = std::make_unique<Region>(space, static_cast<std::byte*>(mapping) + margin, bytes);
  region->device = account;
  region->allocated = {0, tick(), by.site, by.name};
  space == Space::pinned ? region->mark_written(0, bytes) : fill_as_unwritten(region->base, bytes);
  assign_addresses(region->base - margin, with_margins(bytes), region.get());
  memory.bytes_by_device[account] += bytes;
  return (memory.live[now] = std::move(region)).get();
}

void release(Region& region, const Site* site) {
  auto& memory = forever<Memory>();
  region.freed_at = site;
  region.shadow = Shadow(0);
  madvise(region.base - margin, with_margins(region.size), MADV_DONTNEED);
  memory.bytes_by_device[region.device] -= region.size;
  memory.freed.push_back(std::move(memory.live.extract(region.allocated.time).mapped()));
  if (memory.freed.size() <= freed_regions_kept) return;

  const Region& oldest = *memory.freed.front();
  assign_addresses(oldest.base - margin, with_margins(oldest.size), nullptr);
  munmap(oldest.base - margin, with_margins(oldest.size));
  memory.freed.pop_front();
}

std::size_t bytes_in_use(int device) { return forever<Memory>().bytes_by_device[device]; }

std::vector<Region*> live_allocations() {
  std::vector<Region*> regions;
  for (const auto& [time, region] : forever<Memory>().live) regions.push_back(region.get());
  return regions;
}

Region& register_host_memory(void* first, std::size_t bytes, const Work& by) {
  Region& region = *forever<Memory>().registered.emplace_back(
      std::make_unique<Region>(Space::pinned, static_cast<std::byte*>(first), bytes));
  region.allocated = by;
  region.mark_written(0, bytes);
  any_memory_is_registered = true;
  return region;
}

void unregister_host_memory(Region& region) {
  auto& registered = forever<Memory>().registered;
  std::erase_if(registered, [&](const auto& held) { return held.get() == &region; });
  any_memory_is_registered = !registered.empty();
}

Region* registered_region_at(const void* address) {
  for (const auto& region : forever<Memory>().registered) {
    if (region->holds(address, 1)) return region.get();
  }
  return nullptr;
}

bool declare(const Declaration& declaration, const Layout& layout, void* place) {
  Region* region = add_variable(declaration.space, declaration.name, place, layout.bytes);
  region->element_bytes = layout.element_bytes;
  std::ranges::copy(layout.extents, region->extents.begin());
  region->is_const = layout.is_const;
  region->initial_value = const_cast<const void*>(declaration.initial_value);
  if (region->space != Space::shared) region->move_in(0);
  forever<Memory>().variables.push_back(region);
  return true;
}

const std::vector<Region*>& variables() { return forever<Memory>().variables; }

void resize_dynamic_shared(std::size_t bytes) {
  static Region* const region = add_variable(Space::shared, "", dynamic_shared.value, most_dynamic_shared_bytes);
  if (region->size == bytes) return;
  region->size = bytes;
  region->shadow = Shadow(bytes);
}

bool is_constant_data(const void* address) {
  static const auto* const ranges = new std::vector(find_constant_data());
  return std::ranges::any_of(*ranges, [&](std::span<const std::byte> range) {
    return address >= range.data() && address < range.data() + range.size();
  });
}

bool is_mapped(const void* address) {
  const auto* byte = static_cast<const char*>(address);
  const std::size_t into_page = reinterpret_cast<std::uintptr_t>(address) % static_cast<std::size_t>(getpagesize());
  return msync(const_cast<char*>(byte - into_page), 1, MS_ASYNC) == 0;
}

}  // namespace gpulab::sim
