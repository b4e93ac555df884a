// Selecting and sorting keys, which must be distinct. To select is to rearrange them so that the first `nth` are the
// least, in any order. That is most of the work of building a k-d tree.
#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "key.hpp"
#include "sampling.hpp"
#include "threads.hpp"

namespace knn::cpu {

// Moves the keys below the pivot to the front, and returns their number. Unlike std::partition, it has no branch on the
// keys, which a core would guess wrong half the time.
inline std::size_t partition_keys(std::span<Key> keys, Key pivot) {
  std::size_t border = 0;
  for (Key& next : keys) {
    const Key key = std::exchange(next, keys[border]);
    keys[border] = key;
    border += key < pivot ? 1 : 0;
  }
  return border;
}

inline Key middle_of_three(std::span<const Key> keys) {
  return std::clamp(keys[keys.size() / 2], lesser(keys.front(), keys.back()), greater(keys.front(), keys.back()));
}

// Quicksort. The standard library takes the short runs, and any whose pivots are poor too often.
inline void sort_keys(std::span<Key> keys, unsigned rounds_left = 48) {
  if (keys.size() <= 6 || rounds_left == 0) return std::sort(keys.begin(), keys.end());
  const std::size_t border = partition_keys(keys, middle_of_three(keys));
  sort_keys(keys.first(border), rounds_left - 1);
  sort_keys(keys.subspan(border), rounds_left - 1);
}

inline void select_keys(std::span<Key> keys, std::size_t nth);

inline Key key_of_rank(std::span<Key> keys, std::size_t rank) {
  select_keys(keys, rank);
  return std::ranges::min(keys.subspan(rank));
}

// Quickselect. If its pivots are poor too often, the standard library finishes the job.
inline void select_keys(std::span<Key> keys, std::size_t nth) {
  constexpr std::size_t samples = 63;
  for (unsigned rounds_left = 48; keys.size() > 3 && nth > 0 && rounds_left > 0; --rounds_left) {
    Key pivot = middle_of_three(keys);
    if (keys.size() > 32 * samples) {
      // Aim a little past `nth`, toward the middle, so that it most likely ends up in the smaller part.
      std::array<Key, samples> sample;
      for (std::size_t i = 0; i < samples; ++i) sample[i] = keys[scattered(i, samples, keys.size())];
      pivot = key_of_rank(sample, 3 + nth * (samples - 6) / keys.size());
    }
    const std::size_t border = partition_keys(keys, pivot);
    keys = nth < border ? keys.first(border) : keys.subspan(border);
    nth -= nth < border ? 0 : border;
  }
  if (nth > 0) std::ranges::nth_element(keys, keys.begin() + static_cast<std::ptrdiff_t>(nth));
}

// The same in OpenMP tasks, after replacing each key with rekey(key). `spare` has room for as many keys.
//
// A sample gives two pivots that most likely have the nth key between them. The tasks sort pieces of the keys into
// three bins, which are below, between and above those. That leaves only one bin, usually the small one, to one thread.
template <class Rekey>
void select_keys_in_parallel(std::span<Key> keys, std::size_t nth, const Rekey& rekey, Key* spare, std::size_t pieces) {
  constexpr std::size_t samples = 1024;
  constexpr std::size_t margin = 40;  // two and a half standard deviations of a rank in the sample
  std::array<Key, samples> sample;
  for (std::size_t i = 0; i < samples; ++i) sample[i] = rekey(keys[scattered(i, samples, keys.size())]);
  const std::size_t aim = std::clamp(nth * samples / keys.size(), margin, samples - margin);
  const Key low = key_of_rank(sample, aim - margin);
  const Key high = key_of_rank(sample, aim + margin - 1);

  const auto first_of = [&](std::size_t piece) { return piece * keys.size() / pieces; };
  std::vector<std::size_t> starts(3 * pieces + 1);  // of each piece's part of each bin
  for_each_in_tasks(pieces, pieces, [&](std::size_t piece) {
    const std::span own(spare + first_of(piece), spare + first_of(piece + 1));
    std::ranges::transform(keys.subspan(first_of(piece), own.size()), own.begin(), rekey);
    const std::size_t below = partition_keys(own, low);
    const std::size_t between = partition_keys(own.subspan(below), high);
    starts[1 + piece] = below;
    starts[1 + pieces + piece] = between;
    starts[1 + 2 * pieces + piece] = own.size() - below - between;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for_each_in_tasks(pieces, pieces, [&](std::size_t piece) {
    const Key* next = spare + first_of(piece);
    for (std::size_t part = piece; part < 3 * pieces; part += pieces) {
      std::copy_n(next, starts[part + 1] - starts[part], keys.data() + starts[part]);
      next += starts[part + 1] - starts[part];
    }
  });

  std::size_t bin = 0;
  while (starts[bin + pieces] <= nth) bin += pieces;
  select_keys(keys.subspan(starts[bin], starts[bin + pieces] - starts[bin]), nth - starts[bin]);
}

}  // namespace knn::cpu
