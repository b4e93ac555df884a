#include "expert/few_dims.hpp"

#include <algorithm>
#include <optional>

namespace kmeans {
namespace {

struct Forecast {
  const Method* method;
  double us;
};

Forecast best_but_cells(const FewDimsMethods& methods, Shape shape, Stopping stopping) {
  Forecast best{&methods.movers, movers_us(shape, stopping, methods.traits)};
  const auto offer = [&](Forecast other) { best = other.us < best.us ? other : best; };
  offer({&methods.product, product_us(shape, stopping, methods.traits)});
  if (shape.dims <= most_known_dims) offer({&methods.plain, plain_us(shape, stopping, methods.traits)});
  return best;
}

// Where there are many centroids, their stand-ins and those of the cells are thinned out together.
Probe probe_for(Shape shape, unsigned levels) {
  constexpr std::uint32_t most_samples = 4096;
  const std::uint32_t centroids = std::min(shape.k, most_samples);
  return {centroids, std::clamp((centroids << levels) / shape.k, 1U, most_samples)};
}

}  // namespace

gpulab::Plan pick_among(const FewDimsMethods& methods, Shape shape, Stopping stopping, gpulab::GpuWorkspace& gpu) {
  const Forecast rival = best_but_cells(methods, shape, stopping);
  const unsigned levels = best_levels(shape, stopping);
  const auto cells_win = [=, traits = methods.traits](double candidates) {
    return cells_us(shape, stopping, traits, levels, candidates) < rival.us;
  };
  // The last two need no memory for a point.
  if (cells_win(candidates_when_filled(shape, levels))) {
    return first_that_fits(gpu, {methods.cells, *rival.method, methods.movers, methods.plain});
  }
  gpulab::Plan other = first_that_fits(gpu, {*rival.method, methods.movers, methods.plain});
  constexpr double fewest_candidates = 3;  // that it is worth a probe to hope for
  if (!cells_win(fewest_candidates)) return other;

  const Probe probe = probe_for(shape, levels);
  RunProbe run_probe;
  if (!gpu.try_set_up([&] { run_probe = methods.plan_probe(probe); })) return other;
  const std::optional<gpulab::Plan> cells = try_to_plan(gpu, methods.cells);
  if (!cells) return other;
  return {[=, cells = *cells] {
    const double candidates = 1.0 * run_probe() / Probe::queries * shape.k / probe.centroids;
    cells_win(candidates) ? cells.compute() : other.compute();
  }};
}

}  // namespace kmeans
