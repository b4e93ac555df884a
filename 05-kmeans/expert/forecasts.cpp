#include "expert/forecasts.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "expert/cell_tree.hpp"
#include "expert/widths.hpp"

namespace kmeans {
namespace {

// What these kernels were seen to reach, in a microsecond. An instruction is one thread's.
constexpr double bytes_per_us = 2.5e6;
constexpr double instructions_per_us = 24e6;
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

}  // namespace

double graph_us(Shape shape, Stopping stopping) {
  const double pair = std::max(2 * width(shape) + 3.5, 8.0);
  const double pass = computing_us(shape.n * (shape.k * pair + 25 * width(shape) + 30), shape.n / 8.0);
  return reading_us(shape) + assignments(stopping) * (12 + std::max(pass, reading_us(shape) + 4 * shape.n / bytes_per_us));
}

// Labels last longer as the centroids settle, and longest among a few clusters.
double movers_us(Shape shape, Stopping stopping) {
  const double lasting = 12 * std::sqrt(shape.k * width(shape) / 256);  // iterations until half the labels last
  const double passes = 0.6 + lasting * std::log1p(assignments(stopping) / lasting);
  const double pass = computing_us(shape.n * (shape.k * (width(shape) + 6.3) + 150 + 20 * width(shape)), shape.n / 4.0);
  const double looking = 9 + 8 * shape.n / bytes_per_us + shape.k * width(shape) / 600;
  return reading_us(shape) + assignments(stopping) * looking + passes * pass;
}

double product_us(Shape shape, Stopping stopping, bool has_tensor_cores) {
  const double pair = has_tensor_cores ? 6.5 : shape.dims <= 8 ? 13 : 21;
  return 40 + assignments(stopping) * (20 + computing_us(shape.n * (shape.k * pair + 1200), shape.n));
}

double cells_us(Shape shape, Stopping stopping, unsigned levels, double candidates) {
  const auto stages = static_cast<double>(stages_for(levels).size());
  const double sorting = 10 + stages * (20 + 3.3 * reading_us(shape)) + reading_us(shape) + 8e-6 * shape.n;

  const auto bundles = static_cast<double>(most_pieces(shape, 1U << levels, bundle_size));
  const double finding = computing_us(bundles * shape.k * (12 * width(shape) + 10), bundles * sharers_for(shape, static_cast<std::size_t>(bundles)));
  const double visited = std::clamp((candidates - 1) / 2, 0.02, 1.0);
  const double searching = computing_us(shape.n * (candidates * (2.8 * width(shape) + 6) + 60), bundles * 64);
  const double visiting = visited * (bundles * 7e-4 + std::max(searching, reading_us(shape)));
  return sorting + assignments(stopping) * (14 + finding + visiting);
}

// Measured in clusters, the side of a cell is the d-th root of its volume. A few sides' worth of clusters reach into it.
double candidates_when_filled(Shape shape, unsigned levels) {
  const double side = std::pow(std::ldexp(shape.k, -static_cast<int>(levels)), 1.0 / shape.dims);
  return std::min<double>(std::pow(1 + 3 * side, shape.dims), shape.k);
}

// The tree is of use only where the points fill a few dimensions, so it is chosen for that.
unsigned best_levels(Shape shape, Stopping stopping) {
  if (const char* forced = std::getenv("LEVELS")) return static_cast<unsigned>(std::atoi(forced));
  constexpr std::uint32_t smallest_cell = 64;
  const Shape filled{shape.n, std::min(shape.dims, 4U), shape.k};
  const auto time_with = [&](unsigned levels) {
    return cells_us(shape, stopping, levels, candidates_when_filled(filled, levels));
  };
  unsigned best = 0;
  for (unsigned levels = 1; levels <= 2 * Stage::most_levels && shape.n >> levels >= smallest_cell; ++levels) {
    if (time_with(levels) < time_with(best)) best = levels;
  }
  return best;
}

}  // namespace kmeans
