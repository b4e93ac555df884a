// Ranking centroids by a product, without ever trusting it too far.
//
// |x - c|^2 is |x|^2 + 2 (|c|^2 / 2 - x.c), and |x|^2 is the same for every centroid. So the nearest has the least
// score |c|^2 / 2 - x.c. That costs one multiply-add a coordinate, and no subtraction. But its rounding error grows
// with |x| and |c|, however small the distance is. So x and c are measured from a centre within the data, and a score
// decides only where it wins by a margin that rounding cannot explain. Closer calls are settled by exact distances.
//
// If the bound is too loose to decide, as for tight clusters far apart, that is slower but the label is still right.
#pragma once

#include <cstdint>
#include <limits>

namespace kmeans {

inline constexpr float infinity = std::numeric_limits<float>::infinity();

inline constexpr std::uint32_t most_scored_dims = 1 << 16;  // past this, errors of errors would count

// A score is off by at most point_slack(x) + centroid_slack(c).
//
// A sum is off by at most the share `summing` of its terms. Since ab <= (a^2 + b^2) / 2, that splits into a term for
// the point and one for the centroid, and so a far outlier blurs no scores but its own:
//
//   summing |c| (|x| + |c|)  <=  summing |x|^2 / 2 + 2 summing |c|^2
struct ErrorBound {
  // Each term loses at most 2^-24. The further ones are for centring, |c|^2 and adding the margin.
  explicit constexpr ErrorBound(std::uint32_t dims) : summing(static_cast<float>(dims + 9) * 0x1p-24F) {}

  // `squared` is a row's squared length.
  constexpr float point_slack(float squared) const { return slack(squared) / 2; }
  constexpr float centroid_slack(float squared) const { return slack(squared) * 2; }

  float summing;

 private:
  // The twentieth is for errors of errors, and the tiny number for products that underflow.
  constexpr float slack(float squared) const { return 1.05F * summing * (squared + 0x1p-98F); }
};

// The two least scores so far, and whose the least is. `Score` is a float, or a vector of them.
template <class Score, class Index>
struct TopTwo {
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
