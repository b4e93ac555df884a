#include "expert/few_dims.hpp"

#include <cstdio>
#include <cstdlib>
#include <optional>

#include "expert/forecasts.hpp"

namespace kmeans {
namespace {

struct Planned {
  std::string name;
  gpulab::Plan plan;
};

// Empty if the method declines, as for want of memory.
std::optional<Planned> try_to_plan(const Method& method) try {
  return Planned{method.name, method.plan()};
} catch (const gpulab::Skip&) {
  return std::nullopt;
}

struct Forecast {
  const Method* method;
  double us;
};

Forecast best_but_cells(const FewDimsMethods& methods, Shape shape, Stopping stopping) {
  Forecast best{&methods.movers, movers_us(shape, stopping)};
  const auto offer = [&](Forecast other) { best = other.us < best.us ? other : best; };
  offer({&methods.product, product_us(shape, stopping, methods.has_tensor_cores)});
  if (shape.dims <= most_known_dims) offer({&methods.graph, graph_us(shape, stopping)});
  return best;
}

// Scaled down together where they are many, so that the probe stays quick.
Probe probe_for(Shape shape, unsigned levels) {
  constexpr std::uint32_t most_samples = 4096;
  const std::uint32_t centroids = std::min(shape.k, most_samples);
  return {centroids, std::clamp((centroids << levels) / shape.k, 1U, most_samples)};
}

}  // namespace

gpulab::Plan pick_among(const FewDimsMethods& methods, Shape shape, Stopping stopping,
                        const std::function<void(const std::string&)>& say) {
  // It needs next to no memory. But what a method has taken before it declines is not given back, so this comes first.
  const Planned fallback{methods.movers.name, methods.movers.plan()};
  const Forecast rival = best_but_cells(methods, shape, stopping);
  const auto plan_rival = [&] { return rival.method == &methods.movers ? fallback : try_to_plan(*rival.method).value_or(fallback); };
  const auto settle_on = [&](const Planned& chosen) {
    say(chosen.name);
    return chosen.plan;
  };

  const unsigned levels = best_levels(shape, stopping);
  const auto cells_win = [=](double candidates) { return cells_us(shape, stopping, levels, candidates) < rival.us; };
  if (std::getenv("SAY")) std::printf("[L%u]", levels);
  if (cells_win(candidates_when_filled(shape, levels))) return settle_on(try_to_plan(methods.cells).value_or(fallback));
  constexpr double fewest_candidates = 3;  // that it is worth hoping for
  if (!std::getenv("SAY") && !cells_win(fewest_candidates)) return settle_on(plan_rival());

  const Probe probe = probe_for(shape, levels);
  const auto count_candidates = methods.plan_probe(probe);
  const Planned other = plan_rival();
  const std::optional<Planned> cells = try_to_plan(methods.cells);
  if (!cells) return settle_on(other);
  return {[=] {
    const double candidates = 1.0 * count_candidates() / Probe::queries * shape.k / probe.centroids;
    const Planned& chosen = cells_win(candidates) ? *cells : other;
    say(chosen.name + (std::getenv("SAY") ? " m=" + std::to_string(candidates) : ""));
    chosen.plan.compute();
  }};
}

}  // namespace kmeans
