// The quantised copy that the product works on, and what a product of two such copies proves about the true distance.
//
// A point is clamped to a cube, and then moved to the nearest point of a grid in that cube. Clamping never moves two
// points farther apart, and we measure how far the rounding moves each. So, in steps of the grid,
//
//   the distance between the copies  <=  the true distance + how far the query moved + how far the point moved.
//
// That holds for any cube. One that fits most points closely has a fine grid, and an outlier does not spoil it.
#pragma once

#include <cmath>

#include "panels.hpp"
#include "sampling.hpp"
#include "words.hpp"

namespace knn::cpu {

// One word of all the points of a panel.
using WordRow = std::array<Words, panel_vectors>;

struct Grid {
  const float* centre;
  float scale;  // steps in a unit of distance
};

// Looks at a sample. The centre, which it writes to `centre`, is the sample's median, and the cube holds nine in ten.
inline Grid fit_grid(const Task& task, float* centre) {
  constexpr std::size_t most_samples = 64;
  constexpr float least_reach = 1e-30F;  // keeps the scale finite
  const std::size_t samples = std::min<std::size_t>(task.search.n, most_samples);
  std::array<const float*, most_samples> sample;
  for (std::size_t i = 0; i < samples; ++i) sample[i] = task.point(scattered(i, samples, task.search.n));

  std::array<float, most_samples> reaches{};
  for (std::size_t first = 0; first < task.search.dims; first += lanes) {
    const std::size_t count = std::min<std::size_t>(task.search.dims - first, lanes);
    std::array<Floats, most_samples> values{};
    for (std::size_t i = 0; i < samples; ++i) values[i] = load_up_to(sample[i] + first, count);
    // A bubble sort has no branches, so it sorts every lane at once. Half its rounds settle the middle.
    for (std::size_t end = samples; end > samples / 2; --end) {
      for (std::size_t i = 1; i < end; ++i) {
        const Floats least = lesser(values[i - 1], values[i]);
        values[i] = greater(values[i - 1], values[i]);
        values[i - 1] = least;
      }
    }
    const Floats medians = values[samples / 2];
    for (std::size_t lane = 0; lane < count; ++lane) centre[first + lane] = medians[lane];
    for (std::size_t i = 0; i < samples; ++i) {
      reaches[i] = std::max(reaches[i], greatest_lane(absolute(load_up_to(sample[i] + first, count) - medians)));
    }
  }
  float* ninth_tenth = &reaches[samples * 9 / 10];
  std::nth_element(reaches.data(), ninth_tenth, reaches.data() + samples);
  return {centre, top_level / std::max(*ninth_tenth, least_reach)};
}

// What is known of each quantised point of a panel, besides its words.
struct Measures {
  WordRow squared_length;
  WordRow coordinate_sum;
  PanelRow squared_move;
};

inline Measures quantise_panel(const Grid& grid, const PanelRow* rows, std::size_t dims, WordRow* words,
                               Prefetcher& ahead) {
  constexpr float rounder = 0x1.8p23F;  // a float this large has no fraction, so adding it rounds
  Measures measures{};
  for (std::size_t word = 0; word < words_for(dims); ++word) {
    ahead.ask_for(gpulab::divide_up(std::size_t{word_coordinates} * panel_points, 32));
    WordRow packed{};
    for (std::size_t place = 0, d = word * word_coordinates; place < word_coordinates && d < dims; ++place, ++d) {
      for (unsigned v = 0; v < panel_vectors; ++v) {
        const Floats steps = (rows[d][v] - grid.centre[d]) * grid.scale;
        const Floats clamped = lesser(greater(steps, broadcast(-top_level)), broadcast(top_level));
        const Floats rounded = clamped + rounder - rounder;
        const Words levels = __builtin_convertvector(rounded, Words);
        packed[v] = put_in_words(packed[v], levels, place);
        measures.squared_length[v] += levels * levels;
        measures.coordinate_sum[v] += levels;
        measures.squared_move[v] += (clamped - rounded) * (clamped - rounded);
      }
    }
    words[word] = packed;
  }
  return measures;
}

// The product's sum for a pair is q.p - |p|^2 / 2, which is (|q|^2 - |q - p|^2) / 2: the nearer, the greater. It starts
// from this value, which also takes off what the query's offset will add.
inline Words first_sums(const Measures& measures, unsigned v) {
  return -(measures.squared_length[v] / 2) - query_offset * measures.coordinate_sum[v];
}

// For one query: turns a threshold for the score into a limit, which the sum of every point that beats it must pass.
class Bound {
 public:
  Bound() = default;
  Bound(const Grid& grid, std::size_t dims, double squared_length, double squared_move, double points_squared_move) {
    const auto terms = static_cast<double>(dims);
    // A float32 score is rounded dims + 2 times, and so is a squared move. Each coordinate was rounded twice before it.
    const double widened = 1 + (terms + 4) * 0x1p-23;
    scale_ = grid.scale * widened;
    moved_ = (std::sqrt(squared_move) + std::sqrt(points_squared_move)) * widened +
             std::sqrt(terms) * (top_level * 0x1p-21 + grid.scale * 0x1p-62);
    length_ = std::sqrt(squared_length);
    summing_ = 2 * (terms + 4) * word_roundoff;
  }

  Word limit(float threshold) const {
    constexpr double most = std::numeric_limits<Word>::max();
    if (threshold == 0) return static_cast<Word>(most);  // nothing beats that, however many twins the query has
    const double reach = std::min(std::sqrt(double{threshold}) * scale_ + moved_, most);
    // Sums of floats are off by a share of (|q| + |p|)^2, and a point within reach has |p| <= |q| + reach.
    const double doubt = summing_ * (2 * length_ + reach) * (2 * length_ + reach) + 4;
    return static_cast<Word>(std::max((length_ * length_ - reach * reach - doubt) / 2, -most));
  }

 private:
  double scale_ = 0;
  double moved_ = 0;
  double length_ = 0;
  double summing_ = 0;
};

}  // namespace knn::cpu
