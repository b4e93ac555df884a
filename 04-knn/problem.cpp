#include "problem.hpp"

#include <fmt/format.h>

#include <ostream>
#include <utility>

#include "harness/checking.hpp"
#include "harness/random.hpp"
#include "harness/terminal.hpp"
#include "harness/workspace.hpp"
#include "io/print.hpp"

namespace knn {
namespace {

// The reference may compare this many coordinates, which takes seconds. Beyond that it covers a sample of the queries.
constexpr std::size_t reference_budget = std::size_t{1} << 32;
constexpr std::size_t smallest_sample = 256;

// One query at random from each of `count` equal stretches. The last is always among them, as it is most often lost.
std::vector<std::size_t> spread_sample(std::size_t n, std::size_t count, const gpulab::Random& random) {
  std::vector<std::size_t> queries(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t first = n * i / count;
    queries[i] = first + random.bits(i) % (n * (i + 1) / count - first);
  }
  queries.back() = n - 1;
  return queries;
}

}  // namespace

Problem::Problem(const Search& question, std::vector<float> coordinates, std::uint64_t seed)
    : search(question),
      points(std::move(coordinates)),
      neighbours(std::size_t{search.n} * search.k),
      distances(neighbours.size()),
      seed_(seed) {
  const std::size_t affordable = std::max(smallest_sample, reference_budget / points.size());
  reference_queries_ = spread_sample(size(), std::min(size(), affordable), gpulab::Random(seed, 1));
  find_reference_distances();
}

double Problem::true_distance(std::size_t a, std::size_t b) const {
  const float* x = &points[a * search.dims];
  const float* y = &points[b * search.dims];
  if (search.norm == Norm::euclidean) return std::sqrt(gpulab::squared_distance(x, y, search.dims));
  double widest = 0;
  for (std::size_t d = 0; d < search.dims; ++d) widest = std::max(widest, std::abs(double{x[d]} - y[d]));
  return widest;
}

// A squared distance is rounded dims + 2 times, and its root halves that error. OpenCL allows the root 6 of its own,
// and allows squares below the normal floats to become zero. The max norm rounds once.
double Problem::tolerance(double distance) const {
  if (search.norm == Norm::max) return gpulab::unit_roundoff * distance + gpulab::smallest_normal;
  return (search.dims / 2.0 + 7) * gpulab::unit_roundoff * distance + std::sqrt(search.dims * gpulab::smallest_normal);
}

void Problem::find_reference_distances() {
  reference_distances_.resize(reference_queries_.size() * search.k);
#pragma omp parallel for
  for (std::size_t i = 0; i < reference_queries_.size(); ++i) {
    // A heap of the k least, with the greatest of them in front.
    const std::span heap(&reference_distances_[i * search.k], search.k);
    std::ranges::fill(heap, std::numeric_limits<double>::infinity());
    for (std::size_t point = 0; point < size(); ++point) {
      const double distance = true_distance(reference_queries_[i], point);
      if (point == reference_queries_[i] || distance >= heap.front()) continue;
      std::ranges::pop_heap(heap);
      heap.back() = distance;
      std::ranges::push_heap(heap);
    }
    std::ranges::sort_heap(heap);
  }
}

// All that can be told from one query's list alone: k different other points, in order, at their true distances.
std::optional<std::string> Problem::fault_in_list(std::size_t query) const {
  const std::span list(&neighbours[query * search.k], search.k);
  const std::span claimed(&distances[query * search.k], search.k);
  for (std::size_t rank = 0; rank < search.k; ++rank) {
    const auto where = [&](const char* array) { return fmt::format("{}[{}][{}]", array, query, rank); };
    if (list[rank] >= search.n || list[rank] == query) {
      return gpulab::index_mismatch(where("neighbours"), "another point's index", list[rank]).what();
    }
    const double distance = true_distance(query, list[rank]);
    if (!gpulab::is_within(claimed[rank], distance, tolerance(distance))) {
      return gpulab::mismatch(where("distances"), distance, claimed[rank], tolerance(distance)).what();
    }
    if (rank > 0 && claimed[rank] < claimed[rank - 1] - 2 * tolerance(distance)) {
      return fmt::format("{} is {}, less than the {} before it", where("distances"), claimed[rank], claimed[rank - 1]);
    }
  }
  std::vector sorted(list.begin(), list.end());
  std::ranges::sort(sorted);
  const auto repeat = std::ranges::adjacent_find(sorted);
  if (repeat != sorted.end()) return fmt::format("neighbours[{}] holds point {} twice", query, *repeat);
  return std::nullopt;
}

// Points at one distance may come in any order, so distances are held against the reference, and indexes never are.
void Problem::check() const {
  if (const auto query = gpulab::first_failure(size(), [&](std::size_t at) { return !fault_in_list(at); })) {
    throw gpulab::WrongAnswer(fault_in_list(*query).value_or(""));
  }
  for (std::size_t i = 0; i < reference_distances_.size(); ++i) {
    const std::size_t query = reference_queries_[i / search.k];
    const std::size_t rank = i % search.k;
    const double expected = reference_distances_[i];
    const float found = distances[query * search.k + rank];
    if (gpulab::is_within(found, expected, tolerance(expected))) continue;
    throw gpulab::mismatch(fmt::format("a nearer point was missed: distances[{}][{}]", query, rank), expected, found);
  }
}

std::vector<std::string> Problem::caveats() const {
  if (reference_queries_.size() == size()) return {};
  return {fmt::format("that no nearer point exists was checked on a random sample of {} queries",
                      reference_queries_.size())};
}

gpulab::Fields Problem::describe() const {
  return {{"size", std::uint64_t{search.n}},
          {"dims", std::uint64_t{search.dims}},
          {"k", std::uint64_t{search.k}},
          {"norm", search.norm == Norm::euclidean ? "euclidean" : "max"}};
}

// Every query meets every point, for at least two operations a coordinate. Arithmetic sets the pace, and not memory.
gpulab::Work Problem::work() const {
  const double pairs = static_cast<double>(search.n) * (search.n - 1);
  return {.items = pairs, .bytes = static_cast<double>(footprint()), .operations = 2 * pairs * search.dims};
}

gpulab::Rate Problem::rate(double milliseconds) const { return {work().items / milliseconds / 1e6, "Gpair/s"}; }

gpulab::Fields Problem::result(std::optional<double> /*compute_ms*/) const {
  double sum = 0;
  for (std::size_t last = search.k - 1; last < distances.size(); last += search.k) sum += distances[last];
  return {{"sum_kth_distance", sum}};
}

void Problem::print(std::ostream& out) const {
  gpulab::print_array<float>(out, "points", points, search.dims);
  gpulab::print_array<std::uint32_t>(out, "neighbours", neighbours, search.k);
  gpulab::print_array<float>(out, "distances", distances, search.k);
}

void Problem::write_answer(std::ostream& out) const {
  for (std::size_t rank = 0; rank < search.k; ++rank) out << "index_" << rank << ',';
  for (std::size_t rank = 0; rank < search.k; ++rank) out << "distance_" << rank << (rank + 1 < search.k ? ',' : '\n');
  for (std::size_t first = 0; first < distances.size(); first += search.k) {
    out << fmt::format("{},{}\n", fmt::join(std::span(&neighbours[first], search.k), ","),
                       fmt::join(std::span(&distances[first], search.k), ","));
  }
}

std::unique_ptr<gpulab::Problem> Problem::smaller(std::size_t n) const {
  if (n <= search.k) return nullptr;
  Search fewer = search;
  fewer.n = static_cast<std::uint32_t>(n);
  return std::make_unique<Problem>(fewer, std::vector(points.data(), points.data() + n * search.dims), seed_);
}

}  // namespace knn
