// Seeded random numbers that are a function of their index. Any thread can make any of them, so an input is the same
// for every thread count and every standard library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace gpulab {

class Random {
 public:
  // Different streams of one seed are unrelated: one for each array of a problem.
  constexpr Random(std::uint64_t seed, std::uint64_t stream) : key_(mix(mix(seed) + stream)) {}

  constexpr std::uint64_t bits(std::uint64_t index) const { return mix(key_ + index * golden_ratio); }
  // In [0, 1), and exact as a float.
  float uniform(std::uint64_t index) const { return static_cast<float>(bits(index) >> 40) * 0x1p-24F; }
  // Mean 0, variance 1.
  float normal(std::uint64_t index) const;

  std::vector<float> uniform_array(std::size_t count) const;
  std::vector<float> normal_array(std::size_t count) const;

 private:
  static constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;

  // SplitMix64's finaliser: each bit of the input changes about half the bits of the output.
  static constexpr std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
    return x ^ (x >> 31);
  }

  std::uint64_t key_;
};

}  // namespace gpulab
