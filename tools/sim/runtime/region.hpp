// A region is one allocation or one variable that kernels can reach. Around each lies a wide margin that belongs to
// nothing else, so any address near it can be told as an index into it.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpulab_sim/translated.hpp"
#include "shadow.hpp"

namespace gpulab::sim {

// Work that touches a region, and that the host has not waited for.
struct Use {
  Work work;
  bool is_kernel = false;  // then the shadow says where; the rest is for copies
  std::size_t begin = 0;
  std::size_t end = 0;
  bool is_write = false;
  std::size_t width = 1;  // of each row, which starts `pitch` bytes after the last
  std::size_t pitch = 1;
};

// Who touched some bytes, with nothing to order them before the one who asks.
struct Clash {
  const Site* site;
  std::string who;  // "kernel add, block (0,0,0), thread (0,0,0) writes"
};

class Region {
 public:
  Region(Space memory_space, std::byte* first, std::size_t bytes)
      : space(memory_space), base(first), size(bytes), shadow(bytes) {}

  // Negative before the start.
  std::ptrdiff_t offset_of(const void* address) const {
    return static_cast<std::ptrdiff_t>(reinterpret_cast<std::uintptr_t>(address) -
                                       reinterpret_cast<std::uintptr_t>(base));
  }
  bool holds(const void* address, std::size_t bytes) const {
    const auto offset = static_cast<std::size_t>(offset_of(address));
    return offset <= size && bytes <= size - offset;
  }
  bool is_variable() const { return name != nullptr; }
  bool host_can_reach() const { return space == Space::managed || space == Space::pinned; }

  // True only if all the bytes are. A struct's padding is never written, and copying it is no mistake.
  bool is_unwritten(std::size_t offset, std::size_t bytes) const {
    return shadow.written()[offset] == 0 && is_all_unwritten(offset, bytes);
  }
  void mark_written(std::size_t offset, std::size_t bytes) const;
  void mark_unwritten(std::size_t offset, std::size_t bytes) const;

  // A variable has one address, but a copy for each tenant: each block in shared memory, or else each device. The copy
  // of the one that is running lies at that address.
  void move_in(std::uint64_t tenant) {
    if (tenant_ != tenant) change_tenant(tenant);
  }
  void move_out(std::uint64_t tenant);

  void add_use(const Use& use);
  // With a copy or a kernel that `finished` does not cover.
  std::optional<Clash> find_clash(std::size_t offset, std::size_t bytes, bool is_write, const Clock& finished);

  // "the 4000 bytes from cudaMalloc at add.cu:20", "the shared array tile"
  std::string describe() const;
  // "element 12 of ...", with elements of the declared type, or else of the size of the access.
  std::string describe(const void* address, std::size_t bytes) const;

  const Space space;
  std::byte* const base;
  std::size_t size;
  Shadow shadow;
  std::vector<Use> uses;

  // Of an allocation.
  int device = 0;
  Work allocated;
  const Site* freed_at = nullptr;
  bool was_reset = false;  // freed by cudaDeviceReset
  Use first_copy_in;       // kept to explain what a short copy left unwritten
  const void* copied_from = nullptr;
  std::string label;  // what findings call it, if the program has said

  // Of a variable.
  const char* name = nullptr;
  const void* initial_value = nullptr;
  std::array<std::size_t, 3> extents{};
  bool is_const = false;
  bool host_knows_address = false;  // from CUDA; the host's own `&variable` is not the device's

  std::size_t element_bytes = 0;  // as declared, or as kernels last used it

  // Worked out when a launch first touches it.
  Time last_launch = 0;
  std::vector<Use> unordered_copies;

 private:
  struct Contents {
    std::vector<std::byte> bytes;
    Shadow shadow;
  };

  bool is_all_unwritten(std::size_t offset, std::size_t bytes) const;
  void change_tenant(std::uint64_t tenant);

  std::optional<std::uint64_t> tenant_;
  std::map<std::uint64_t, Contents> away_;
};

std::optional<Clash> find_clash_with_copies(const std::vector<Use>& uses, std::size_t offset, std::size_t bytes,
                                            bool is_write, const Clock& finished);

// "reads", "writes", "atomically updates"
const char* verb_for(Action action);

// Every access of the program asks which region its address is in or near, so that is two table look-ups.
inline constexpr std::size_t granule = 1 << 16;
using RegionTable = std::array<Region*, 1 << 16>;
inline std::array<RegionTable*, 1 << 16> region_tables;

inline Region* region_near(const void* address) {
  const std::uintptr_t index = reinterpret_cast<std::uintptr_t>(address) / granule;
  const RegionTable* table = region_tables[index >> 16 & 0xFFFF];
  return table == nullptr || index >> 32 != 0 ? nullptr : (*table)[index & 0xFFFF];
}

// Assigns the whole granules in [first, first + size). Null gives them up.
void assign_addresses(const std::byte* first, std::size_t size, Region* region);

}  // namespace gpulab::sim
