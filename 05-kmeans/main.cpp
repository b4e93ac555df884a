#include <fmt/format.h>

#include "checking/accuracy.hpp"
#include "expert/task_graph.hpp"
#include "harness/checking.hpp"
#include "harness/memory.hpp"
#include "harness/program.hpp"
#include "harness/random.hpp"
#include "io/print.hpp"
#include "problem.hpp"

namespace {

using kmeans::Problem;

enum class Generator : std::uint8_t { blobs, normal };

constexpr std::size_t default_size = 100'000;
constexpr std::size_t default_dims = 2;
constexpr std::size_t default_k = 8;
constexpr std::uint32_t default_max_iterations = 300;
constexpr std::size_t largest_count = INT32_MAX;

struct Flags {
  std::optional<std::size_t> k;
  std::optional<std::size_t> dims;
  Generator generator = Generator::blobs;
  bool records_points = false;
  kmeans::Settings settings{.stopping = {default_max_iterations, false}};
};

// Throws InputError unless a problem of this shape has an answer, and has room.
kmeans::Shape plan_shape(std::size_t n, std::size_t dims, const Flags& flags, const gpulab::Options& options) {
  const std::size_t k = flags.k.value_or(default_k);
  if (k > n) throw gpulab::InputError(fmt::format("-k is {}, but there are only {} points to cluster", k, n));
  // Beside its coordinates a point has up to four labels. A centroid is held several times, also in float64.
  const double floats = static_cast<double>(n) * (static_cast<double>(dims) + 4) +
                        10 * static_cast<double>(k) * static_cast<double>(dims);
  gpulab::require_memory(sizeof(float) * floats, "the problem", options.max_memory);
  if (std::max(n, dims) > largest_count) {
    throw gpulab::InputError(fmt::format("there can be at most {} points, and as many dimensions", largest_count));
  }
  return {static_cast<std::uint32_t>(n), static_cast<std::uint32_t>(dims), static_cast<std::uint32_t>(k)};
}

std::unique_ptr<Problem> generate(const Flags& flags, const gpulab::Options& options) {
  const kmeans::Shape shape =
      plan_shape(options.size.value_or(default_size), flags.dims.value_or(default_dims), flags, options);
  std::vector<float> points = flags.generator == Generator::blobs
                                  ? kmeans::generate_blobs(shape, options.seed)
                                  : gpulab::Random(options.seed, 0).normal_array(std::size_t{shape.n} * shape.dims);
  return std::make_unique<Problem>(shape, flags.settings, std::move(points));
}

std::unique_ptr<Problem> load(const Flags& flags, const gpulab::Options& options) {
  gpulab::Table table = gpulab::read_points(options.only_input(), options.table);
  const kmeans::Shape shape = plan_shape(table.rows, table.columns, flags, options);
  gpulab::require_squares_fit_float(gpulab::extents(table.values, table.columns));
  auto problem = std::make_unique<Problem>(shape, flags.settings, std::move(table.values));
  if (options.answer) {
    problem->unvetted = std::move(table.before_rounding);
  } else {
    kmeans::require_accurate(shape, problem->points, table.before_rounding, problem->reference_labels());
  }
  problem->origin = std::move(table.origin);
  problem->is_private = !flags.records_points;
  return problem;
}

void declare_flags(gpulab::CommandLine& line, Flags& flags) {
  const auto store_stopping = [&flags](bool is_exact) {
    return [&flags, is_exact](const std::string& text) {
      flags.settings.stopping = {static_cast<std::uint32_t>(gpulab::parse_count(text, 1, largest_count)), is_exact};
    };
  };
  line.count("-k", flags.k, "Clusters (default 8)");
  line.count("--dims", flags.dims, "Coordinates of each generated point (default 2)");
  line.choice("--generate", flags.generator, {"blobs", "normal"}, "Generated input (default blobs)");
  line.choice("--init", flags.settings.init, {"first", "kmeans++"}, "The first centroids (default kmeans++)");
  line.option("--iterations", "M", store_stopping(true), "Run exactly M iterations");
  line.option("--max-iterations", "M", store_stopping(false), "Stop after M, converged or not (default 300)");
  line.flag("--record-points", flags.records_points, "Put a sample of --input's points in the record, for a report");
  line.exclude("--iterations", "--max-iterations");
  line.exclude("--dims", "--input");
  line.exclude("--generate", "--input");
}

void write_centroids(const gpulab::Problem& solved, std::ostream& out) {
  const auto& problem = static_cast<const Problem&>(solved);
  gpulab::write_rows(out, problem.answer.centroids, problem.shape.dims, problem.origin);
}

void write_graph(const gpulab::Problem& problem, std::ostream& out) {
  kmeans::write_dot(out, kmeans::TaskGraph(static_cast<const Problem&>(problem).settings.stopping));
}

}  // namespace

int main(int argc, char** argv) {
  gpulab::Program program("kmeans", "Lesson 05: sorts points into k clusters. --size counts points.");
  Flags flags;
  declare_flags(program.flags(), flags);
  using Needs = gpulab::Program::Needs;
  program.further_output("--centroids", Needs::a_right_answer, write_centroids, "Write the final centroids, as CSV");
  program.further_output("--dump-graph", Needs::only_the_problem, write_graph, "Write the graph step's tasks, as DOT");
  program.simulate_at(2060);  // `cells` needs many points in each cluster to show its idea
  return program.run(argc, argv, [&](const gpulab::Options& options) {
    flags.settings.seed = options.seed;
    flags.settings.only_answer = options.answer;
    return options.inputs.empty() ? generate(flags, options) : load(flags, options);
  });
}
