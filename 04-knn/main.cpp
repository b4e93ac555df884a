#include <fmt/format.h>

#include <algorithm>

#include "checking/accuracy.hpp"
#include "checking/float_range.hpp"
#include "harness/checking.hpp"
#include "harness/memory.hpp"
#include "harness/program.hpp"
#include "harness/random.hpp"
#include "harness/terminal.hpp"
#include "problem.hpp"

namespace {

using gpulab::InputError;
using gpulab::Table;

constexpr std::size_t default_size = 4096;
constexpr std::size_t default_dims = 8;
constexpr std::size_t default_k = 4;
constexpr std::size_t most_rows_or_dims = INT32_MAX;

struct Flags {
  std::optional<std::size_t> k;
  std::optional<std::size_t> dims;
  knn::Norm norm = knn::Norm::euclidean;
  std::size_t theiler = 0;
  std::optional<std::size_t> chunks;
  std::string queries;
  std::optional<std::size_t> query_count;
  std::optional<double> radius;
  std::string radii;
};

// Throws InputError unless a search of this shape has an answer, and the answer has room.
knn::Search plan_search(std::size_t n, std::size_t separate_queries, std::size_t dims, const Flags& flags,
                        const gpulab::Options& options) {
  const std::size_t k = flags.radius || !flags.radii.empty() ? 0 : flags.k.value_or(default_k);
  const std::size_t chunks = flags.chunks.value_or(1);
  for (const auto& [rows, what] : {std::pair(n, "points"), std::pair(separate_queries, "queries")}) {
    if (rows % chunks != 0)
      throw InputError(fmt::format("{} {} do not split into {} equal chunks", rows, what, chunks));
  }
  if (separate_queries > 0 && flags.theiler > 0) {
    throw InputError("--theiler leaves out a point's neighbours in time, so the points must be their own queries");
  }

  const auto narrow = [](std::size_t value) { return static_cast<std::uint32_t>(std::min(value, most_rows_or_dims)); };
  const knn::Search search{
      narrow(n),     narrow(dims), narrow(k), flags.norm, narrow(separate_queries), narrow(std::min(flags.theiler, n)),
      narrow(chunks)};
  const bool is_too_large = std::max({n, separate_queries, dims}) > most_rows_or_dims;
  if (!is_too_large && k > search.fewest_candidates()) {
    throw InputError(fmt::format("-k is {}, but a query has only {} of the {} points{} to choose from{}", k,
                                 search.fewest_candidates(), search.chunk_points(), chunks > 1 ? " of its chunk" : "",
                                 flags.theiler > 0 ? fmt::format(" with --theiler {}", flags.theiler) : ""));
  }
  const double coordinates =
      (static_cast<double>(n) + static_cast<double>(separate_queries)) * static_cast<double>(dims);
  const double answers = 2.0 * search.query_count() * std::max(search.k, 1U);
  gpulab::require_memory(sizeof(float) * (coordinates + answers), "the problem", options.max_memory);
  if (is_too_large)
    throw InputError(fmt::format("there can be at most {} points, queries or dimensions", most_rows_or_dims));
  return search;
}

std::vector<std::string> column_names(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.columns);
  for (const std::size_t position : table.positions) names.push_back(table.header[position]);
  return names;
}

void require_same_columns(const Table& points, const Table& queries) {
  if (points.columns != queries.columns) {
    throw InputError(
        fmt::format("the points have {} coordinates, but the queries have {}", points.columns, queries.columns));
  }
  const std::vector<std::string> ours = column_names(points);
  const std::vector<std::string> theirs = column_names(queries);
  if (ours != theirs && std::ranges::is_permutation(ours, theirs)) {
    throw InputError("the points and the queries have their columns in different orders; name them with --columns");
  }
}

std::vector<double> read_radii(const Flags& flags, std::size_t query_count, gpulab::TableOptions format) {
  if (flags.radii.empty()) return std::vector(query_count, flags.radius.value_or(0));
  format.columns.clear();
  const Table table = gpulab::read_table(flags.radii, format.as(gpulab::Layout::list));
  if (table.columns != 1 || table.rows != query_count) {
    throw InputError(fmt::format("{}: --radii takes one column with a row for each of the {} queries, not {} with {}",
                                 flags.radii, query_count, table.columns, table.rows));
  }
  const auto negative = std::ranges::find_if(table.values, [](float radius) { return radius < 0; });
  if (negative != table.values.end()) {
    throw InputError(
        fmt::format("{}: the radius of query {} is negative", flags.radii, negative - table.values.begin()));
  }
  std::vector<double> radii(query_count);
  for (std::size_t i = 0; i < query_count; ++i) radii[i] = table.unrounded(i);
  return radii;
}

// Extents of the points and the queries together.
std::vector<double> joint_extents(const Table& points, const Table& queries, std::size_t dims) {
  if (queries.values.empty()) return gpulab::extents(points.values, dims);
  std::vector<float> both = points.values;
  both.insert(both.end(), queries.values.begin(), queries.values.end());
  return gpulab::extents(both, dims);
}

std::unique_ptr<knn::Problem> make_problem(const Flags& flags, const gpulab::Options& options) {
  const bool reads_points = !options.inputs.empty();
  const bool reads_queries = !flags.queries.empty();
  Table points = reads_points ? gpulab::read_points(options.only_input(), options.table) : Table{};
  Table queries;
  if (reads_queries) {
    queries = reads_points ? gpulab::read_points(flags.queries, options.table, points.origin)
                           : gpulab::read_table(flags.queries, options.table);
  }
  if (reads_points && reads_queries) require_same_columns(points, queries);

  const std::size_t dims_read = std::max(points.columns, queries.columns);
  const std::size_t dims = dims_read > 0 ? dims_read : flags.dims.value_or(default_dims);
  const knn::Search search = plan_search(reads_points ? points.rows : options.size.value_or(default_size),
                                         flags.query_count.value_or(queries.rows), dims, flags, options);
  if (!reads_points) points.values = gpulab::Random(options.seed, 0).normal_array(search.n * dims);
  if (!reads_queries) queries.values = gpulab::Random(options.seed, 2).normal_array(search.separate_queries * dims);
  if (reads_points && flags.query_count) {
    gpulab::print_note("the queries are drawn from the standard normal; --queries reads your own");
    for (std::size_t i = 0; i < queries.values.size(); ++i)
      queries.values[i] -= static_cast<float>(points.origin[i % dims]);
  }
  if (dims_read > 0)
    knn::require_scores_fit_float(joint_extents(points, queries, dims), flags.norm == knn::Norm::euclidean);

  const Table& askers = search.separate_queries > 0 ? queries : points;
  std::vector<double> radii;
  std::vector<float> rounded_radii;
  if (search.counts_only()) {
    radii = read_radii(flags, search.query_count(), options.table);
    rounded_radii = knn::accurate_radii(search, points, askers, radii);
  } else if (dims_read > 0) {
    knn::require_accurate_distances(search, points, askers);
  }
  auto problem = std::make_unique<knn::Problem>(search, std::move(points.values), options.seed,
                                                std::move(queries.values), std::move(rounded_radii), options.answer);
  problem->origin = std::move(points.origin);
  if (!radii.empty()) problem->asked_radii = std::ranges::minmax(radii);
  return problem;
}

}  // namespace

int main(int argc, char** argv) {
  gpulab::Program program("knn", "Lesson 04: the k nearest points to each query. --size counts points.");
  Flags flags;
  gpulab::CommandLine& line = program.flags();
  line.count("-k", flags.k, "Neighbours of each query (default 4)");
  line.count("--dims", flags.dims, "Coordinates of each generated point (default 8)");
  line.choice("--norm", flags.norm, {"euclidean", "max"}, "The distance (default euclidean)");
  program.further_input("--queries", flags.queries, "Your own queries (default: each point, leaving itself out)");
  line.count("--query-count", flags.query_count, "This many generated queries");
  const auto store_theiler = [&flags](const std::string& text) { flags.theiler = gpulab::parse_count(text, 0); };
  line.option("--theiler", "W", store_theiler, "Also leave out the points up to W rows before and after each");
  line.count("--chunks", flags.chunks, "Split the rows into this many equal, independent problems");
  line.amount("--radius", "R", flags.radius, "Count the points strictly closer than R, and ignore -k");
  program.further_input("--radii", flags.radii, "The same, with a radius for each query");
  line.exclude("--dims", "--input");
  line.exclude("--dims", "--queries");
  line.exclude("--query-count", "--queries");
  line.exclude("--radius", "--radii");
  program.simulate_at(300);
  return program.run(argc, argv, [&](const gpulab::Options& options) { return make_problem(flags, options); });
}
