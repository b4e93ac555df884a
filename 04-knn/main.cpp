#include <fmt/core.h>

#include "harness/checking.hpp"
#include "harness/memory.hpp"
#include "harness/program.hpp"
#include "harness/random.hpp"
#include "problem.hpp"

namespace {

constexpr std::size_t default_size = 4096;
constexpr std::size_t default_dims = 8;
constexpr std::size_t default_k = 4;
constexpr std::size_t most_points_or_dims = INT32_MAX;

struct Flags {
  std::optional<std::size_t> k;
  std::optional<std::size_t> dims;
  knn::Norm norm = knn::Norm::euclidean;
};

// Throws InputError unless a search of this shape has an answer, and the answer has room.
knn::Search plan_search(std::size_t n, std::size_t dims, const Flags& flags, const gpulab::Options& options) {
  const std::size_t k = flags.k.value_or(default_k);
  if (k >= n)
    throw gpulab::InputError(fmt::format("-k is {}, but each of the {} points has only {} others", k, n, n - 1));
  const double floats_a_point = static_cast<double>(dims) + 2 * static_cast<double>(k);
  gpulab::require_memory(sizeof(float) * floats_a_point * static_cast<double>(n), "the problem", options.max_memory);
  if (std::max(n, dims) > most_points_or_dims) {
    throw gpulab::InputError(
        fmt::format("there can be at most {} points, and as many dimensions", most_points_or_dims));
  }
  return {static_cast<std::uint32_t>(n), static_cast<std::uint32_t>(dims), static_cast<std::uint32_t>(k), flags.norm};
}

std::unique_ptr<knn::Problem> generate(const Flags& flags, const gpulab::Options& options) {
  const knn::Search search =
      plan_search(options.size.value_or(default_size), flags.dims.value_or(default_dims), flags, options);
  std::vector<float> points = gpulab::Random(options.seed, 0).normal_array(std::size_t{search.n} * search.dims);
  return std::make_unique<knn::Problem>(search, std::move(points), options.seed);
}

std::unique_ptr<knn::Problem> load(const Flags& flags, const gpulab::Options& options) {
  gpulab::Table table = gpulab::read_table(options.only_input(), options.table);
  const knn::Search search = plan_search(table.rows, table.columns, flags, options);
  gpulab::require_squares_fit_float(gpulab::extents(table.values, table.columns));
  return std::make_unique<knn::Problem>(search, std::move(table.values), options.seed);
}

}  // namespace

int main(int argc, char** argv) {
  gpulab::Program program("knn", "Lesson 04: the k nearest neighbours of every point. --size counts points.");
  Flags flags;
  program.flags().count("-k", flags.k, "Neighbours of each point (default 4)");
  program.flags().count("--dims", flags.dims, "Coordinates of each generated point (default 8)");
  program.flags().choice("--norm", flags.norm, {"euclidean", "max"}, "The distance (default euclidean)");
  program.flags().exclude("--dims", "--input");
  program.simulate_at(300);
  return program.run(argc, argv, [&](const gpulab::Options& options) {
    return options.inputs.empty() ? generate(flags, options) : load(flags, options);
  });
}
