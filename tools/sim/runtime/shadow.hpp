// What the simulator knows about each part of an allocation: whether it has been written, and who touched it last.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "timeline.hpp"

namespace gpulab::sim {

struct [[gnu::packed]] Access {
  Time time : 42;  // 0 for none
  std::uint64_t site_id : 22;
  std::uint32_t thread;  // numbered across the grid

  const Site* site() const { return all_sites()[site_id]; }
};

// Plain writes race with everything, so the last one speaks for all before it. Reads do not race with each other, nor
// do atomics, so each kind keeps two witnesses: the latest, and the earlier one that is hardest to be ordered after.
enum Witness : std::uint8_t {
  last_write,
  last_read,
  far_read,
  last_atomic,
  far_atomic,
  last_atomic_read,
  far_atomic_read,
  witness_count
};

constexpr Witness witness_for(Action action) {
  if (action == Action::read) return last_read;
  if (action == Action::write) return last_write;
  return action == Action::atomic_read ? last_atomic_read : last_atomic;
}

// The witnesses that an action races with, unless they are ordered before it, as a set of bits.
constexpr unsigned rivals_of(Action action) {
  if (action == Action::write) return (1U << witness_count) - 1;
  if (action == Action::read) return 1U << last_write | 1U << last_atomic | 1U << far_atomic;
  if (action == Action::atomic_read) return 1U << last_write;
  return 1U << last_write | 1U << last_read | 1U << far_read;
}

// Untouched pages of a calloc cost nothing, and most allocations use two or three kinds of witness.
class Shadow {
 public:
  explicit Shadow(std::size_t bytes) : bytes_(bytes), written_(zeroed<std::uint8_t>(bytes)) {}

  // One for each byte.
  std::uint8_t* written() const { return written_.get(); }

  // A cell is four bytes until the first access that is narrower, and one byte from then on.
  void fit_cells_to(std::size_t offset, std::size_t size) {
    if (cell_shift_ != 0 && (offset | size) % 4 != 0) split_cells();
  }
  std::size_t cell_at(std::size_t offset) const { return offset >> cell_shift_; }
  std::size_t offset_of(std::size_t cell) const { return cell << cell_shift_; }

  // The kinds of witness that any cell has, as a set of bits.
  unsigned witnesses() const { return witnesses_; }
  Access& at(unsigned witness, std::size_t cell) {
    if (!planes_[witness]) add_plane(witness);
    return planes_[witness].get()[cell];
  }

  // Back to the start, keeping the memory.
  void clear();

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };
  template <class T>
  using Array = std::unique_ptr<T, Free>;

  template <class T>
  static Array<T> zeroed(std::size_t count) {
    void* memory = std::calloc(count + 1, sizeof(T));
    if (memory == nullptr) run_out_of_memory();
    return Array<T>(static_cast<T*>(memory));
  }
  [[noreturn]] static void run_out_of_memory();

  std::size_t cell_count() const { return cell_at(bytes_ + 3); }
  void add_plane(unsigned witness);
  void split_cells();

  std::size_t bytes_;
  Array<std::uint8_t> written_;
  unsigned cell_shift_ = 2;
  unsigned witnesses_ = 0;
  std::array<Array<Access>, witness_count> planes_;
};

// Memory that nothing has written holds this pattern: NaN as a float or a double, and far out of range as an index. It
// also shows when code that we cannot watch, such as fread, has written there after all.
void fill_as_unwritten(std::byte* first, std::size_t size);
bool holds_unwritten_pattern(const std::byte* byte);

}  // namespace gpulab::sim
