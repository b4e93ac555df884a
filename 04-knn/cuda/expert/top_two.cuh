// The least two estimates among the runs of one group, each with its run's tag. See expert/groups.hpp.
//
// They are compared as ints, of which Hopper finds the least of three in one instruction. Rounding can make an estimate
// negative. Those then have the wrong order among themselves, but all stand for 0.
#pragma once

#include "rerank.hpp"

namespace knn::cuda {

template <unsigned run_size>
class TopTwo {
 public:
  // `estimates` are the group's next ones, in whole runs from that with `first_tag` on.
  template <unsigned count>
  __device__ void add(const float (&estimates)[count], int first_tag, int tag_mask) {
    const auto least_of = [&](unsigned run) {
      int least = __float_as_int(estimates[run * run_size]);
#pragma unroll
      for (unsigned i = 1; i < run_size; ++i) least = min(least, __float_as_int(estimates[run * run_size + i]));
      return (least & ~tag_mask) | (first_tag + static_cast<int>(run));
    };
#pragma unroll
    for (unsigned run = 0; run < count / run_size; run += 2) {
      const int one = least_of(run);
      const int other = run + 1 < count / run_size ? least_of(run + 1) : none;
      const int low = min(one, other);
      second_ = min(min(second_, max(one, other)), max(least_, low));
      least_ = min(least_, low);
    }
  }

  // Ends the group, and is then ready for the next.
  __device__ void store(const Estimates& estimates, std::size_t place, int tag_mask) {
    estimates.least[place] = max(least_, least_ & tag_mask);
    estimates.second[place] = second_;
    least_ = second_ = none;
  }

 private:
  static constexpr int none = std::numeric_limits<int>::max();

  int least_ = none;
  int second_ = none;
};

}  // namespace knn::cuda
