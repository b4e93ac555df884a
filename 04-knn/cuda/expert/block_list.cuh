// The threads of a block keep one list together, for any k.
//
// Whatever beats the threshold is put at the end of the list. When that is nearly full, the block sorts it, and keeps
// the first k.
#pragma once

#include "cuda/job.hpp"

namespace knn::cuda {

// A score's bits, and then a number such as its point's. Floats that are not negative have the same order as their
// bits, so one comparison of keys orders by the score and breaks a tie.
using Key = unsigned long long;

constexpr Key key_of(int score_bits, std::uint32_t number) { return static_cast<Key>(score_bits) << 32 | number; }
constexpr int bits_in(Key key) { return static_cast<int>(key >> 32); }
constexpr std::uint32_t number_in(Key key) { return static_cast<std::uint32_t>(key); }

inline constexpr int infinity_bits = 0x7F800000;
inline constexpr Key no_key = key_of(infinity_bits, 0xFFFFFFFF);

// A bitonic sort, as in warp_list.cuh. `count` is a power of two.
inline __device__ void sort_keys(Key* keys, std::uint32_t count) {
  for (std::uint32_t run = 1; run < count; run *= 2) {
    for (std::uint32_t gap = run; gap > 0; gap /= 2) {
      __syncthreads();  // other threads wrote the keys that this one reads
      for (std::uint32_t pair = threadIdx.x; pair < count / 2; pair += blockDim.x) {
        const std::uint32_t low = 2 * pair - (pair & (gap - 1));
        const std::uint32_t high = low ^ (gap == run ? 2 * run - 1 : gap);
        const Key first = keys[low];
        const Key second = keys[high];
        if (second < first) {
          keys[low] = second;
          keys[high] = first;
        }
      }
    }
  }
  __syncthreads();  // and so for the caller
}

// All threads make every call, and a barrier must come before the first. `capacity` is a power of two, and holds k and
// a key from each thread.
class BlockList {
 public:
  __device__ BlockList(Key* keys, std::uint32_t capacity, std::uint32_t k) : keys_(keys), capacity_(capacity), k_(k) {
    if (threadIdx.x == 0) next_place() = 0;
  }

  __device__ void offer(Key own) {
    const bool beats_threshold = own < worst_;
    if (beats_threshold) keys_[atomicAdd(&next_place(), 1U)] = own;
    size_ += static_cast<std::uint32_t>(__syncthreads_count(beats_threshold));
    if (size_ + blockDim.x > capacity_) settle();
  }

  // Leaves the list sorted, and returns its k-th key. That is no_key if it has met fewer than k.
  __device__ Key settle() {
    if (size_ == sorted_) return worst_;
    const std::uint32_t padded = 1U << (32 - __clz(static_cast<int>(size_ - 1)));
    for (std::uint32_t place = size_ + threadIdx.x; place < padded; place += blockDim.x) keys_[place] = no_key;
    sorted_ = size_ = min(size_, k_);
    if (threadIdx.x == 0) next_place() = size_;
    sort_keys(keys_, padded);
    if (size_ == k_) worst_ = keys_[k_ - 1];
    return worst_;
  }

 private:
  __device__ static std::uint32_t& next_place() {
    __shared__ std::uint32_t place;
    return place;
  }

  Key* keys_;
  std::uint32_t capacity_;
  std::uint32_t k_;
  std::uint32_t size_ = 0;
  std::uint32_t sorted_ = 0;
  Key worst_ = no_key;
};

}  // namespace knn::cuda
