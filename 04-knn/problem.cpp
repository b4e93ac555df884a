#include "problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ostream>
#include <utility>

#include "io/print.hpp"

namespace knn {
namespace {

// The first `rows` rows of each of the first `chunks` chunks.
std::vector<float> cut(const std::vector<float>& table, std::size_t columns, std::size_t chunk_rows, std::size_t chunks,
                       std::size_t rows) {
  std::vector<float> part;
  for (std::size_t chunk = 0; chunk < chunks && !table.empty(); ++chunk) {
    const float* first = &table[chunk * chunk_rows * columns];
    part.insert(part.end(), first, first + rows * columns);
  }
  return part;
}

}  // namespace

Problem::Problem(const Search& question, std::vector<float> coordinates, std::uint64_t seed,
                 std::vector<float> query_coordinates, std::vector<float> query_radii, bool only_answer)
    : search(question),
      points(std::move(coordinates)),
      queries(std::move(query_coordinates)),
      radii(std::move(query_radii)),
      neighbours(std::size_t{search.query_count()} * search.k),
      distances(neighbours.size()),
      counts(radii.size()),
      seed_(seed),
      reference_(input(), seed, only_answer) {}

Task Problem::input() const {
  return {.search = search,
          .points = points.data(),
          .queries = queries.empty() ? points.data() : queries.data(),
          .radii = radii.data()};
}

void Problem::check() const {
  search.counts_only() ? reference_.check_counts(input(), counts)
                       : reference_.check_lists(input(), neighbours, distances);
}

std::vector<std::string> Problem::caveats() const {
  std::vector<std::string> caveats;
  if (reference_.queries_covered() < search.query_count()) {
    caveats.push_back(fmt::format("{} checked on a random sample of {} queries",
                                  search.counts_only() ? "the counts were" : "that no nearer point exists was",
                                  reference_.queries_covered()));
  }
  return caveats;
}

gpulab::Fields Problem::describe() const {
  gpulab::Fields fields{{"size", std::uint64_t{search.n}}, {"dims", std::uint64_t{search.dims}}};
  if (search.counts_only()) {
    fields.emplace_back(asked_radii.min == asked_radii.max ? "radius" : "greatest_radius", asked_radii.max);
  } else {
    fields.emplace_back("k", std::uint64_t{search.k});
  }
  fields.emplace_back("norm", search.norm == Norm::euclidean ? "euclidean" : "max");
  if (search.separate_queries > 0) fields.emplace_back("queries", std::uint64_t{search.separate_queries});
  if (search.theiler > 0) fields.emplace_back("theiler", std::uint64_t{search.theiler});
  if (search.chunks > 1) fields.emplace_back("chunks", std::uint64_t{search.chunks});
  return fields;
}

// Every query meets every point, for at least two operations a coordinate. Arithmetic sets the pace, and not memory.
gpulab::Work Problem::work() const {
  const double pairs = static_cast<double>(search.query_count()) * search.chunk_points();
  return {.items = pairs, .bytes = static_cast<double>(footprint()), .operations = 2 * pairs * search.dims};
}

gpulab::Rate Problem::rate(double milliseconds) const { return {work().items / milliseconds / 1e6, "Gpair/s"}; }

std::size_t Problem::footprint() const {
  return sizeof(float) * (points.size() + queries.size() + 2 * distances.size() + 2 * radii.size());
}

gpulab::Fields Problem::result(std::optional<double> /*compute_ms*/) const {
  if (search.counts_only()) return {{"sum_counts", std::accumulate(counts.begin(), counts.end(), std::uint64_t{0})}};
  double sum = 0;
  for (std::size_t last = search.k - 1; last < distances.size(); last += search.k) sum += distances[last];
  return {{"sum_kth_distance", sum}};
}

void Problem::print(std::ostream& out) const {
  gpulab::print_array<float>(out, "points", points, search.dims, origin);
  if (!queries.empty()) gpulab::print_array<float>(out, "queries", queries, search.dims, origin);
  if (search.counts_only()) {
    gpulab::print_array<float>(out, "radii", radii);
    gpulab::print_array<std::uint32_t>(out, "counts", counts);
  } else {
    gpulab::print_array<std::uint32_t>(out, "neighbours", neighbours, search.k);
    gpulab::print_array<float>(out, "distances", distances, search.k);
  }
}

void Problem::write_answer(std::ostream& out) const {
  if (search.counts_only()) {
    out << "count\n";
    for (const auto count : counts) out << count << '\n';
    return;
  }
  for (std::size_t rank = 0; rank < search.k; ++rank) out << "index_" << rank << ',';
  for (std::size_t rank = 0; rank < search.k; ++rank) out << "distance_" << rank << (rank + 1 < search.k ? ',' : '\n');
  for (std::size_t first = 0; first < distances.size(); first += search.k) {
    for (std::size_t rank = 0; rank < search.k; ++rank) out << neighbours[first + rank] << ',';
    for (std::size_t rank = 0; rank < search.k; ++rank) {
      out << fmt::format("{}", distances[first + rank]) << (rank + 1 < search.k ? ',' : '\n');
    }
  }
}

// It keeps whole chunks while it can, and at least two, so that their borders are tried too. Separate queries are cut
// only once they outnumber the points, as a GPU with fewer would be part idle and forecast a time too long.
std::unique_ptr<gpulab::Problem> Problem::smaller(std::size_t n) const {
  Search fewer = search;
  fewer.chunks = static_cast<std::uint32_t>(
      std::min<std::size_t>(std::max<std::size_t>(n / search.chunk_points(), 2), search.chunks));
  const auto rows = static_cast<std::uint32_t>(std::min<std::size_t>(n / fewer.chunks, search.chunk_points()));
  fewer.n = rows * fewer.chunks;
  fewer.separate_queries = std::min(search.separate_queries / search.chunks, rows) * fewer.chunks;
  if (rows == 0 || fewer.fewest_candidates() < search.k) return nullptr;

  const auto cut_for_queries = [&](const std::vector<float>& table, std::size_t columns) {
    return cut(table, columns, search.chunk_queries(), fewer.chunks, fewer.chunk_queries());
  };
  auto problem = std::make_unique<Problem>(fewer, cut(points, search.dims, search.chunk_points(), fewer.chunks, rows),
                                           seed_, cut_for_queries(queries, search.dims), cut_for_queries(radii, 1));
  problem->asked_radii = asked_radii;
  return problem;
}

}  // namespace knn
