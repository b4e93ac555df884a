#include "expert/forecasts.hpp"

#include <algorithm>
#include <cmath>

#include "expert/cell_tree.hpp"
#include "expert/widths.hpp"

namespace kmeans {
namespace {

// What these kernels were seen to reach, in a microsecond. An instruction is one thread's.
constexpr double bytes_per_us = 2.5e6;
constexpr double instructions_per_us = 24e6;
constexpr double lone_instructions_per_us = 700;  // by a warp that has a multiprocessor to itself
constexpr double threads_to_fill = 60e3;

// A run that goes on until it converges is guessed to take this many.
double assignments(Stopping stopping) {
  constexpr std::uint32_t usual_iterations = 30;
  return 1.0 + (stopping.is_exact ? stopping.limit : std::min(stopping.limit, usual_iterations));
}

double width(Shape shape) {
  return for_width(shape.dims, []<unsigned chosen>() { return chosen; });
}

// The time for so many instructions in all, when so many threads share them.
double computing_us(double instructions, double threads) {
  return instructions / instructions_per_us * std::max(1.0, threads_to_fill / threads);
}

double reading_us(Shape shape) { return sizeof(float) * width(shape) * shape.n / bytes_per_us; }

// The whole passes over the points that a run comes to, if it skips those whose labels are sure to last. They last
// longer as the centroids settle, and longest among a few clusters.
double passes_with_skipping(Shape shape, Stopping stopping) {
  const double half_last = 12 * std::sqrt(shape.k * width(shape) / 256);  // from this iteration on
  return 0.6 + half_last * std::log1p(assignments(stopping) / half_last);
}

double finding_candidates_us(Shape shape, std::size_t bundles) {
  const auto boxes = static_cast<double>(bundles);
  return computing_us(boxes * shape.k * (12 * width(shape) + 10), boxes * sharers_for(shape, bundles));
}

// A small bundle keeps only some of its block's threads busy, and long points leave room for fewer blocks. In many
// dimensions a box reaches much farther than a ball around the same points, and so has more candidates than the probe
// finds. And where bundles are few, everyone waits for the one that has the most.
double visiting_us(Shape shape, unsigned levels, std::size_t bundles, double candidates) {
  const double resident_blocks = shape.dims <= 3 ? 1600 : shape.dims <= 8 ? 950 : 630;
  const double busy_threads = std::clamp((shape.n >> levels) / 4.0, 32.0, 1.0 * bundle_threads);
  const auto blocks = static_cast<double>(bundles);
  const double pair = 2 * width(shape) + 8;
  const double tried = std::min(candidates * std::max(shape.dims / 5.0, 1.0), 1.0 * shape.k);
  const double all =
      computing_us(shape.n * (tried * pair + 35 * width(shape)), std::min(blocks, resident_blocks) * busy_threads);
  const double slowest = 4 * std::min(3 * tried, 1.0 * shape.k) * pair / lone_instructions_per_us;
  const double searching = std::max(all, slowest);
  const double share_visited = std::clamp((candidates - 1) / 2, 0.02, 1.0);
  return share_visited * (blocks * 7e-4 + std::max(searching, reading_us(shape)));
}

}  // namespace

double plain_us(Shape shape, Stopping stopping, BackendTraits traits) {
  const double pair = std::max(2 * width(shape) + 3.5, 8.0);
  const double computing = computing_us(shape.n * (shape.k * pair + 25 * width(shape) + 30), shape.n / 8.0);
  const double pass = std::max(computing, reading_us(shape) + 4.0 * shape.n / bytes_per_us);
  return reading_us(shape) + assignments(stopping) * (traits.plain_iteration_us + pass);
}

double movers_us(Shape shape, Stopping stopping, BackendTraits traits) {
  const double pass = computing_us(shape.n * (shape.k * (width(shape) + 6.3) + 150 + 20 * width(shape)), shape.n / 4.0);
  const double iteration = 9 + 2 * traits.launch_us + 8.0 * shape.n / bytes_per_us + shape.k * width(shape) / 600;
  return reading_us(shape) + assignments(stopping) * iteration + passes_with_skipping(shape, stopping) * pass;
}

double product_us(Shape shape, Stopping stopping, BackendTraits traits) {
  const double pair = traits.has_tensor_cores ? 5.5 : shape.dims <= 8 ? 13 : 21;
  const double pass = computing_us(shape.n * (shape.k * pair + 900), shape.n);
  const double iteration = 18 + 5 * traits.launch_us + computing_us(300.0 * shape.n, shape.n);
  return 40 + assignments(stopping) * iteration + passes_with_skipping(shape, stopping) * pass;
}

double cells_us(Shape shape, Stopping stopping, BackendTraits traits, unsigned levels, double candidates) {
  const double stage = 20 + 4 * traits.launch_us + 3.3 * reading_us(shape);
  const double labelling = computing_us(200.0 * shape.n, shape.n);
  const double once = 10 + static_cast<double>(stages_for(levels).size()) * stage + reading_us(shape) + labelling;
  const std::size_t bundles = most_pieces(shape, 1U << levels, bundle_size);
  const double iteration = 12 + 3 * traits.launch_us + finding_candidates_us(shape, bundles) +
                           visiting_us(shape, levels, bundles, candidates);
  return once + assignments(stopping) * iteration;
}

// Measured in clusters, the side of a cell is the d-th root of its volume. A few sides' worth of clusters reach into
// it.
double candidates_when_filled(Shape shape, unsigned levels) {
  const double side = std::pow(std::ldexp(shape.k, -static_cast<int>(levels)), 1.0 / shape.dims);
  return std::min<double>(std::pow(1 + 3 * side, shape.dims), shape.k);
}

// The tree is of use only where the points fill a few dimensions, so it is chosen for that.
unsigned best_levels(Shape shape, Stopping stopping) {
  constexpr std::uint32_t smallest_cell = 64;
  const Shape filled{shape.n, std::min(shape.dims, 4U), shape.k};
  const auto time_with = [&](unsigned levels) {
    return cells_us(shape, stopping, {}, levels, candidates_when_filled(filled, levels));
  };
  unsigned best = 0;
  for (unsigned levels = 1; levels <= 2 * Stage::most_levels && shape.n >> levels >= smallest_cell; ++levels) {
    if (time_with(levels) < time_with(best)) best = levels;
  }
  return best;
}

}  // namespace kmeans
