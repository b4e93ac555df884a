#include "checking/reference.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checking/sample.hpp"
#include "harness/checking.hpp"
#include "harness/problem.hpp"

namespace knn {
namespace {

// The rule once more, and plainly: a mistake in Search::candidates() must not be in the reference too.
struct Rule {
  Rule(const Search& search, std::size_t own_row)
      : query(own_row),
        first(own_row / search.chunk_queries() * search.chunk_points()),
        end(first + search.chunk_points()),
        has_window(search.separate_queries == 0),
        window(search.theiler) {}

  bool allows(std::size_t point) const {
    const std::size_t rows_apart = std::max(point, query) - std::min(point, query);
    return first <= point && point < end && (!has_window || rows_apart > window);
  }

  std::string in_words() const {
    std::string chunk = fmt::format("an index from {} to {}", first, end - 1);
    if (!has_window) return chunk;
    return chunk + (window == 0 ? ", other than its own" : fmt::format(", more than {} from its own", window));
  }

  std::size_t query;
  std::size_t first;
  std::size_t end;
  bool has_window;
  std::size_t window;
};

double true_distance(const Task& task, std::size_t query, std::size_t point) {
  const float* a = task.query(query);
  const float* b = task.point(point);
  if (task.search.norm == Norm::euclidean) return std::sqrt(gpulab::squared_distance(a, b, task.search.dims));
  double widest = 0;
  for (std::size_t d = 0; d < task.search.dims; ++d) widest = std::max(widest, std::abs(double{a[d]} - b[d]));
  return widest;
}

// A squared distance is rounded dims + 2 times, and its root halves that error. OpenCL allows the root 6 of its own,
// and allows squares below the normal floats to become zero. The max norm rounds once.
double tolerance(const Search& search, double distance) {
  if (search.norm == Norm::max) return gpulab::unit_roundoff * distance + gpulab::smallest_normal;
  return (search.dims / 2.0 + 7) * gpulab::unit_roundoff * distance + std::sqrt(search.dims * gpulab::smallest_normal);
}

// Fills `least` with the least distances, in order. Until then it is a heap, with the greatest of them in front.
void find_least_distances(const Task& task, std::size_t query, std::span<double> least) {
  const Rule rule(task.search, query);
  std::ranges::fill(least, std::numeric_limits<double>::infinity());
  for (std::size_t point = rule.first; point < rule.end; ++point) {
    const double distance = true_distance(task, query, point);
    if (distance >= least.front() || !rule.allows(point)) continue;
    std::ranges::pop_heap(least);
    least.back() = distance;
    std::ranges::push_heap(least);
  }
  std::ranges::sort_heap(least);
}

// Whether float32 gives this pair's score with no rounding at all, in whatever order it adds. It does if every gap is
// a multiple of one power of two, and the squared distance is within 24 bits of that unit's square.
bool is_exact_in_float(const Task& task, std::size_t query, std::size_t point, double distance) {
  if (task.search.norm == Norm::max || distance == 0) return static_cast<float>(distance) == distance;
  const double unit = std::ldexp(1.0, std::ilogb(distance) - 11);
  for (std::size_t d = 0; d < task.search.dims; ++d) {
    if (std::fmod(double{task.query(query)[d]} - task.point(point)[d], unit) != 0) return false;
  }
  return unit * unit >= gpulab::smallest_normal;
}

Reference::CountRange count_within(const Task& task, std::size_t query) {
  const Rule rule(task.search, query);
  const double radius = task.radii[query];
  const double doubt = tolerance(task.search, radius);
  Reference::CountRange range;
  for (std::size_t point = rule.first; point < rule.end; ++point) {
    const double distance = true_distance(task, query, point);
    if (distance > radius + doubt || !rule.allows(point)) continue;
    // Whole numbers often lie exactly on the radius. They are what tells "closer than" from "no farther than".
    if (distance == radius && is_exact_in_float(task, query, point, distance)) continue;
    ++range.most;
    if (distance < radius - doubt || distance == 0) ++range.least;
  }
  return range;
}

// All that can be told from one query's list alone: k different candidates, in order, at their true distances.
std::optional<std::string> fault_in_list(const Task& task, std::size_t query, std::span<const std::uint32_t> list,
                                         std::span<const float> claimed) {
  const Rule rule(task.search, query);
  for (std::size_t rank = 0; rank < list.size(); ++rank) {
    const auto where = [&](const char* array) { return fmt::format("{}[{}][{}]", array, query, rank); };
    if (!rule.allows(list[rank]))
      return gpulab::index_mismatch(where("neighbours"), rule.in_words(), list[rank]).what();
    const double distance = true_distance(task, query, list[rank]);
    const double allowed = tolerance(task.search, distance);
    if (!gpulab::is_within(claimed[rank], distance, allowed)) {
      return gpulab::mismatch(where("distances"), distance, claimed[rank], allowed).what();
    }
    if (rank > 0 && claimed[rank] < claimed[rank - 1] - 2 * allowed) {
      return fmt::format("{} is {}, less than the {} before it", where("distances"), claimed[rank], claimed[rank - 1]);
    }
  }
  std::vector sorted(list.begin(), list.end());
  std::ranges::sort(sorted);
  const auto repeat = std::ranges::adjacent_find(sorted);
  if (repeat != sorted.end()) return fmt::format("neighbours[{}] holds point {} twice", query, *repeat);
  return std::nullopt;
}

std::vector<std::size_t> queries_to_cover(const Search& search, const gpulab::Random& random, bool is_brief) {
  constexpr std::size_t brief_sample = 16;
  if (is_brief) return spread_sample(search.query_count(), brief_sample, random);
  return affordable_sample(search.query_count(), std::size_t{search.chunk_points()} * search.dims, random);
}

}  // namespace

Reference::Reference(const Task& task, std::uint64_t seed, bool is_brief)
    : queries_(queries_to_cover(task.search, gpulab::Random(seed, 1), is_brief)),
      distances_(queries_.size() * task.search.k),
      counts_(task.search.counts_only() ? queries_.size() : 0) {
#pragma omp parallel for
  for (std::size_t i = 0; i < queries_.size(); ++i) {
    if (task.search.counts_only()) {
      counts_[i] = count_within(task, queries_[i]);
    } else {
      find_least_distances(task, queries_[i], std::span(distances_).subspan(i * task.search.k, task.search.k));
    }
  }
}

void Reference::check_lists(const Task& task, std::span<const std::uint32_t> neighbours,
                            std::span<const float> distances) const {
  const std::size_t k = task.search.k;
  const auto fault_of = [&](std::size_t query) {
    return fault_in_list(task, query, neighbours.subspan(query * k, k), distances.subspan(query * k, k));
  };
  const auto is_right = [&](std::size_t query) { return !fault_of(query); };
  if (const auto query = gpulab::first_failure(task.search.query_count(), is_right, k * task.search.dims)) {
    throw gpulab::WrongAnswer(fault_of(*query).value_or(""));
  }
  for (std::size_t i = 0; i < distances_.size(); ++i) {
    const std::size_t query = queries_[i / k];
    const float found = distances[query * k + i % k];
    if (gpulab::is_within(found, distances_[i], tolerance(task.search, distances_[i]))) continue;
    throw gpulab::mismatch(fmt::format("a nearer point was missed: distances[{}][{}]", query, i % k), distances_[i],
                           found);
  }
}

void Reference::check_counts(const Task& task, std::span<const std::uint32_t> counts) const {
  std::size_t covered = 0;
  for (std::size_t query = 0; query < counts.size(); ++query) {
    const bool is_covered = covered < queries_.size() && queries_[covered] == query;
    const auto [least, most] = is_covered ? counts_[covered++] : CountRange{0, task.search.chunk_points()};
    if (least <= counts[query] && counts[query] <= most) continue;
    const std::string expected = least == most ? std::to_string(least) : fmt::format("{} to {}", least, most);
    throw gpulab::index_mismatch(fmt::format("counts[{}]", query), expected, counts[query]);
  }
}

}  // namespace knn
