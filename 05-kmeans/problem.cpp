#include "problem.hpp"

#include <fmt/format.h>

#include <ostream>
#include <utility>

#include "checking/accuracy.hpp"
#include "checking/steps.hpp"
#include "harness/random.hpp"
#include "io/print.hpp"

namespace kmeans {

Problem::Problem(Shape sizes, const Settings& chosen, std::vector<float> coordinates)
    : shape(sizes),
      settings(chosen),
      points(std::move(coordinates)),
      start(choose_start(settings.init, shape, points, settings.seed)),
      answer{std::vector<std::uint32_t>(shape.n), start},
      checker_(shape, settings.stopping, points, start, settings.only_answer) {}

gpulab::Fields Problem::describe() const {
  return {{"size", std::uint64_t{shape.n}},
          {"dims", std::uint64_t{shape.dims}},
          {"k", std::uint64_t{shape.k}},
          {"init", settings.init == Init::first ? "first" : "kmeans++"},
          {settings.stopping.is_exact ? "iterations" : "max_iterations", std::uint64_t{settings.stopping.limit}}};
}

// The latest run's, since right runs can differ in it. Until one has finished, the reference's.
std::uint32_t Problem::iterations() const {
  const std::uint32_t latest = answer.iterations[0];
  return latest >= 1 && latest <= settings.stopping.limit ? latest : checker_.reference_iterations();
}

// Each iteration reads the points once, and spends at least two operations on each coordinate for each centroid.
gpulab::Work Problem::work() const {
  const double visits = static_cast<double>(shape.n) * iterations();
  return {.items = visits,
          .bytes = sizeof(float) * (visits * shape.dims + shape.n),
          .operations = 2 * visits * shape.dims * shape.k};
}

gpulab::Rate Problem::rate(double milliseconds) const { return {work().items / milliseconds / 1e3, "Mpoint/s"}; }

void Problem::check() const { is_cut_short_ ? checker_.check_labels(answer) : checker_.check(answer); }

void Problem::check_steps(const std::function<void()>& run_again) {
  steps_checked_.clear();
  if (!checker_.difference_from_reference(answer)) return;

  const Stopping whole = settings.stopping;
  const Centroids first = start;
  const Clustering end = answer;
  const auto restore = [&] {
    settings.stopping = whole;
    start = first;
    answer = end;
    is_cut_short_ = false;
  };
  const auto run_from = [&](const Centroids& centroids, std::uint32_t iterations) {
    start = centroids;
    settings.stopping.limit = iterations;
    is_cut_short_ = true;
    run_again();
    return answer.centroids;
  };
  try {
    steps_checked_ = kmeans::check_steps(shape, checker_, first, end, run_from);
  } catch (...) {
    restore();
    throw;
  }
  restore();
}

gpulab::Fields Problem::result(std::optional<double> /*compute_ms*/) const {
  std::vector<std::uint64_t> sizes(shape.k);
  for (const std::uint32_t label : answer.labels) ++sizes[label];
  return {{"inertia", checker_.inertia(answer)},
          {"iterations", std::uint64_t{answer.iterations[0]}},
          {"cluster_sizes", sizes}};
}

std::vector<std::string> Problem::caveats() const {
  std::vector<std::string> texts;
  if (!settings.stopping.is_exact && iterations() == settings.stopping.limit && !checker_.has_settled(answer)) {
    texts.push_back(fmt::format("warning: it had not converged at --max-iterations {}", settings.stopping.limit));
  }
  if (settings.only_answer) {
    texts.emplace_back(iterations() < settings.stopping.limit
                           ? "its labels and means were checked, but not the path that led to them"
                           : "its labels were checked, but not the path that led to its centroids");
  } else if (checker_.difference_from_reference(answer)) {
    texts.push_back("it left the reference's path after a close call, so it was checked by its properties" +
                    steps_checked_);
  }
  return texts;
}

void Problem::require_accurate_answer() const {
  if (unvetted) require_accurate(shape, points, *unvetted, answer.labels);
}

void Problem::print(std::ostream& out) const {
  gpulab::print_array<float>(out, "points", points, shape.dims, origin);
  gpulab::print_array<std::uint32_t>(out, "labels", answer.labels);
  gpulab::print_array<float>(out, "centroids", answer.centroids, shape.dims, origin);
}

void Problem::write_answer(std::ostream& out) const {
  for (const std::uint32_t label : answer.labels) out << label << '\n';
}

std::unique_ptr<gpulab::Problem> Problem::smaller(std::size_t n) const {
  if (n < shape.k) return nullptr;
  const Shape fewer{static_cast<std::uint32_t>(n), shape.dims, shape.k};
  return std::make_unique<Problem>(fewer, settings, std::vector(points.data(), points.data() + n * shape.dims));
}

// After a close call, the checks must allow for every path that rounding could take. So each variant also runs a few
// iterations on points that have no close call, where it must match the reference exactly.
std::vector<std::unique_ptr<gpulab::Problem>> Problem::traps() const {
  constexpr std::uint32_t most_clusters = 300;
  constexpr std::uint32_t most_iterations = 3;
  constexpr std::uint64_t most_tries = 50;
  const std::uint32_t k = std::min(shape.k, most_clusters);
  const Shape small{263 + 2 * k, shape.dims, k};
  const Stopping soon{std::min(settings.stopping.limit, most_iterations), settings.stopping.is_exact};

  std::vector<std::unique_ptr<gpulab::Problem>> problems;
  constexpr std::size_t most_coordinates = 1 << 24;  // or the trap could dwarf the problem
  if (std::size_t{small.n} * small.dims > most_coordinates) return problems;
  for (std::uint64_t seed = 0; seed < most_tries && problems.empty(); ++seed) {
    // In many dimensions all distances are nearly equal, unless the points lie along a line.
    const gpulab::Random random(seed, 0);
    std::vector<float> coordinates = gpulab::Random(seed, 1).normal_array(std::size_t{small.n} * small.dims);
    for (std::size_t i = 0; i < coordinates.size(); ++i) coordinates[i] += 10 * random.uniform(i / small.dims);
    auto problem = std::make_unique<Problem>(small, Settings{soon, Init::first}, std::move(coordinates));
    if (!problem->checker_.met_close_call()) problems.push_back(std::move(problem));
  }
  return problems;
}

}  // namespace kmeans
