// How the blocks of one launch tell each other their totals. Each tile has a notice, which only its own block writes.
#pragma once

#include <cstdint>
#include <cuda/atomic>

#include "warp_scan.cuh"

namespace scan::cuda {

// What a notice's number is the total of. A notice that has been set to zero bytes says nothing yet.
enum class Covers : std::uint8_t { nothing_yet, own_tile, all_so_far };

// The number and what it covers are one 64-bit word, so they arrive together, and no fence is needed.
// Hundreds of warps read the newest notices again and again, and accesses to one cache line take turns. So each notice
// has a line to itself.
struct alignas(128) Notice {
  std::uint64_t word;
};

struct Message {
  Covers covers;
  unsigned total;
};

// A plain load could be answered from a register or the L1 cache for ever, and would be a race.
using SharedWord = ::cuda::atomic_ref<std::uint64_t, ::cuda::thread_scope_device>;

inline __device__ void post(Notice& notice, Message message) {
  const std::uint64_t word = static_cast<std::uint64_t>(message.covers) << 32 | message.total;
  SharedWord(notice.word).store(word, ::cuda::memory_order_relaxed);
}

inline __device__ Message wait_for(Notice& notice) {
  std::uint64_t word = 0;
  while (word == 0) word = SharedWord(notice.word).load(::cuda::memory_order_relaxed);
  return {static_cast<Covers>(word >> 32), static_cast<unsigned>(word)};
}

// The total of the tiles before `tile`. A whole warp calls it, and reads 32 notices at a time, with the nearest in lane
// 0.
inline __device__ unsigned look_back_from(unsigned tile, Notice* notices) {
  unsigned start = 0;
  for (unsigned distance = lane() + 1;; distance += warp_size) {
    const Message message = distance <= tile ? wait_for(notices[tile - distance]) : Message{Covers::all_so_far, 0};
    const unsigned complete_lanes = __ballot_sync(all_lanes, message.covers == Covers::all_so_far);
    const unsigned nearer_lanes = (1U << lane()) - 1;
    const bool is_counted_already = (complete_lanes & nearer_lanes) != 0;
    start += add_up_warp(is_counted_already ? 0 : message.total);
    if (complete_lanes != 0) return start;
  }
}

}  // namespace scan::cuda
