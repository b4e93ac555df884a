#include "shadow.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace gpulab::sim {
namespace {

constexpr std::array pattern{std::byte{0xB7}, std::byte{0xD3}, std::byte{0xFA}, std::byte{0xFF}};

std::byte pattern_at(const std::byte* byte) { return pattern[reinterpret_cast<std::uintptr_t>(byte) % pattern.size()]; }

}  // namespace

void Shadow::clear() {
  std::memset(written(), 0, bytes_);
  for (const Array<Access>& plane : planes_) {
    if (plane) std::memset(plane.get(), 0, cell_count() * sizeof(Access));
  }
}

void Shadow::run_out_of_memory() {
  std::fputs("gpulab sim: out of memory; checking takes several times the size of the arrays, so try smaller ones\n",
             stderr);
  std::_Exit(1);
}

void Shadow::add_plane(unsigned witness) {
  planes_[witness] = zeroed<Access>(cell_count());
  witnesses_ |= 1U << witness;
}

void Shadow::split_cells() {
  const std::size_t words = cell_count();
  cell_shift_ = 0;
  for (Array<Access>& plane : planes_) {
    if (!plane) continue;
    Array<Access> bytes = zeroed<Access>(cell_count());
    for (std::size_t word = 0; word < words; ++word) {
      if (const Access& access = plane.get()[word]; access.time != 0) std::fill_n(bytes.get() + 4 * word, 4, access);
    }
    plane = std::move(bytes);
  }
}

void fill_as_unwritten(std::byte* first, std::size_t size) {
  const std::size_t start = std::min(size, pattern.size());
  for (std::size_t i = 0; i < start; ++i) first[i] = pattern_at(first + i);
  for (std::size_t done = start; done < size; done *= 2) std::memcpy(first + done, first, std::min(done, size - done));
}

bool holds_unwritten_pattern(const std::byte* byte) { return *byte == pattern_at(byte); }

}  // namespace gpulab::sim
