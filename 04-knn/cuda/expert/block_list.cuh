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

// For no more keys than threads, all different. A key's place is the number of keys below it.
inline __device__ void sort_by_counting(Key* keys, std::uint32_t count) {
  __syncthreads();  // other threads wrote the keys that this one reads
  const bool has_key = threadIdx.x < count;
  const Key own = has_key ? keys[threadIdx.x] : no_key;
  std::uint32_t below = 0;
#pragma unroll 4
  for (std::uint32_t other = 0; has_key && other < count; ++other) below += keys[other] < own ? 1 : 0;
  __syncthreads();  // everyone has read them
  if (has_key) keys[below] = own;
}

// As in warp_list.cuh. It pads the keys to a power of two.
inline __device__ void sort_bitonic(Key* keys, std::uint32_t given) {
  const std::uint32_t count = 1U << (32 - __clz(static_cast<int>(given - 1)));
  for (std::uint32_t place = given + threadIdx.x; place < count; place += blockDim.x) keys[place] = no_key;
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
}

inline __device__ void sort_keys(Key* keys, std::uint32_t count) {
  count <= min(blockDim.x, 128U) ? sort_by_counting(keys, count) : sort_bitonic(keys, count);
  __syncthreads();  // they are in place before the caller reads them
}

// All threads make every call, and a barrier must come before the first. `capacity` is a power of two, and holds k and
// a key from each thread. It takes only keys below `limit`.
class BlockList {
 public:
  __device__ BlockList(Key* keys, std::uint32_t capacity, std::uint32_t k, Key limit)
      : keys_(keys), capacity_(capacity), k_(k), worst_(limit) {
    if (threadIdx.x == 0) next_place() = 0;
  }

  __device__ void offer(Key own) {
    const bool beats_threshold = own < worst_;
    if (beats_threshold) keys_[atomicAdd(&next_place(), 1U)] = own;
    size_ += static_cast<std::uint32_t>(__syncthreads_count(beats_threshold));
    if (size_ + blockDim.x > capacity_) settle();
  }

  // Leaves the list sorted, and returns whether it has k keys.
  __device__ bool settle() {
    if (threadIdx.x == 0) next_place() = min(size_, k_);
    sort_keys(keys_, size_);
    size_ = min(size_, k_);
    if (size_ == k_) worst_ = keys_[k_ - 1];
    return size_ == k_;
  }

 private:
  __device__ static std::uint32_t& next_place() {
    __shared__ std::uint32_t place;
    return place;
  }

  Key* keys_;
  std::uint32_t capacity_;
  std::uint32_t k_;
  Key worst_;
  std::uint32_t size_ = 0;
};

}  // namespace knn::cuda
