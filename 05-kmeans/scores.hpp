// Ranking centroids by a product, without ever trusting it too far.
//
// |x - c|^2 is |x|^2 + 2 (|c|^2 / 2 - x.c), and |x|^2 is the same for every centroid. So the nearest has the least
// score |c|^2 / 2 - x.c. That costs one multiply-add a coordinate, and no subtraction. But its rounding error grows
// with |x| and |c|, however small the distance is. So x and c are measured from a centre within the data, and a score
// decides only where it wins by a margin that rounding cannot explain. Closer calls are settled by exact distances.
//
// Data that defeats the bound, such as tight clusters far apart, costs time and never a label.
#pragma once

#include <cstdint>
#include <limits>

namespace kmeans {

inline constexpr float infinity = std::numeric_limits<float>::infinity();

// The most that a score loses for each of its terms, as a share of their sizes.
inline constexpr float float_term_error = 0x1p-24F;
inline constexpr std::uint32_t most_scored_dims = 1 << 16;  // past this, errors of errors would count

// The 8 is for centring, for |c|^2 and for adding the margin.
constexpr float sum_error(std::uint32_t dims, float term_error) { return static_cast<float>(dims + 8) * term_error; }

// Of one point, or the greatest of several.
struct Lengths {
  float length;
  float moved = 0;  // by being copied in a lower precision
};

// Two scores that differ by more than this are in the right order.
constexpr float margin(Lengths point, Lengths centroids, float summing) {
  const float longest = centroids.length + centroids.moved;
  const float from_copying = point.moved * longest + point.length * centroids.moved;
  const float from_summing = summing * longest * (point.length + point.moved + longest);
  const float from_underflow = summing * 0x1p-100F;
  return 2.1F * (from_copying + from_summing + from_underflow);  // both can be off, and so can these lengths
}

// The two least scores so far, and whose the least is. `Score` is a float, or a vector of them.
template <class Score, class Index>
struct Podium {
  constexpr void offer(Score score, Index index) {
    const Score loser = score < best ? best : score;
    second = loser < second ? loser : second;
    winner = score < best ? index : winner;
    best = score < best ? score : best;
  }

  Score best = Score{} + infinity;
  Score second = Score{} + infinity;
  Index winner{};
};

}  // namespace kmeans
