#include "cpu/expert/cell_sort.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "expert/known_dims.hpp"
#include "expert/scores.hpp"

namespace kmeans::cpu {
namespace {

constexpr std::size_t samples_a_cell = 4;
constexpr std::size_t spare_floats = 32;  // after the sorted copy, where a wide load or a prefetch may land

struct Spread {
  double mean;
  double squares;  // of the distances from the mean
};

// Some dozens of the points are enough to judge by.
Spread spread_of(std::span<const float* const> points, std::size_t axis) {
  const double origin = points[0][axis];
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < points.size(); i += points.size() / 64 + 1) {
    const double offset = points[i][axis] - origin;
    ++count;
    sum += offset;
    squares += offset * offset;
  }
  return {origin + sum / count, squares - sum * sum / count};
}

}  // namespace

CellSort::CellSort(const Job& job, Team team, Workspace& cpu)
    : shape_(job.shape),
      team_(team),
      sorted_(cpu.scratch<float>(std::size_t{shape_.n} * shape_.dims + spare_floats)),
      cuts_(choose_cell_count(shape_)),
      copies_(samples_a_cell * cell_count() * shape_.dims),
      sample_(samples_a_cell * cell_count()),
      parts_(2 * cell_count()),
      starts_(cell_count() + 1),
      next_places_(team.size() * cell_count()),
      boxes_(4 * cell_count() * shape_.dims) {}

void CellSort::draw_sample(const float* points) {
  const std::size_t dims = shape_.dims;
  team_.for_stretches(sample_.size(), 512, [&](std::size_t first, std::size_t end, unsigned) {
    for (std::size_t i = first; i < end; ++i) {
      // At even steps it would see only one kind of point, where the kinds take turns.
      const std::size_t scrambled = (i * 2654435761U >> 8) % shape_.n;
      std::copy_n(points + (i * shape_.n + scrambled) / sample_.size() * dims, dims, &copies_[i * dims]);
      sample_[i] = &copies_[i * dims];
    }
  });
}

// A node cuts its part of the sample at the mean of the axis along which that spreads most.
void CellSort::cut(std::size_t node) {
  const std::span<const float*> part = parts_[node];
  Cut best{0, infinity};
  double widest = 0;
  for (std::uint32_t axis = 0; axis < shape_.dims && !part.empty(); ++axis) {
    const Spread spread = spread_of(part, axis);
    if (spread.squares <= widest) continue;
    widest = spread.squares;
    best = {axis, static_cast<float>(spread.mean)};
  }
  cuts_[node] = best;
  std::size_t below = 0;
  for (const float*& point : part) {  // std::partition, with no branch to guess
    const bool is_below = point[best.axis] <= best.value;
    std::swap(point, part[below]);
    below += is_below;
  }
  parts_[2 * node] = part.first(below);
  parts_[2 * node + 1] = part.subspan(below);
}

// The top of the tree is cut by one thread, and each subtree below it by any.
void CellSort::choose_cuts(const float* points) {
  draw_sample(points);
  parts_[1] = sample_;
  const std::size_t subtrees = std::min<std::size_t>(cell_count(), 32);
  for (std::size_t node = 1; node < subtrees; ++node) cut(node);
  team_.for_each(subtrees, [&](std::size_t subtree, unsigned) {
    for (std::size_t first = subtrees + subtree, count = 1; first < cell_count(); first *= 2, count *= 2) {
      for (std::size_t node = first; node < first + count; ++node) cut(node);
    }
  });
}

// Several points go down the tree together, since each step of one must wait for its step before.
void CellSort::find_cells(const float* points, std::size_t first, std::size_t end, std::uint32_t* cells) const {
  const auto descend = [&]<std::size_t together>() {
    for (; first + together <= end; first += together) {
      std::size_t nodes[together];
      std::ranges::fill(nodes, 1);
      for (std::size_t level = 1; level < cell_count(); level *= 2) {
#pragma GCC unroll 8
        for (std::size_t p = 0; p < together; ++p) {
          const Cut& cut = cuts_[nodes[p]];
          nodes[p] = 2 * nodes[p] + (points[(first + p) * shape_.dims + cut.axis] > cut.value);
        }
      }
      for (std::size_t p = 0; p < together; ++p) cells[first + p] = static_cast<std::uint32_t>(nodes[p] - cell_count());
    }
  };
  descend.operator()<8>();
  descend.operator()<1>();
}

// A counting sort. Count each cell's points; a running total of the counts gives each cell's first place; then each
// point takes the next free place of its cell. Each share of the points has counts of its own, so no thread need wait.
template <unsigned known_dims>
void CellSort::sort(const float* points, std::uint32_t* places) {
  const std::size_t dims = known_dims > 0 ? known_dims : shape_.dims;
  const std::size_t share_size = gpulab::divide_up(shape_.n, team_.size());
  const auto counts_from = [&](std::size_t first) { return &next_places_[first / share_size * cell_count()]; };
  std::ranges::fill(next_places_, 0);
  team_.for_stretches(shape_.n, share_size, [&](std::size_t first, std::size_t end, unsigned) {
    std::uint32_t* counts = counts_from(first);
    find_cells(points, first, end, places);
    for (std::size_t i = first; i < end; ++i) ++counts[places[i]];
  });
  std::uint32_t next = 0;
  for (std::size_t cell = 0; cell < cell_count(); ++cell) {
    starts_[cell] = next;
    for (std::size_t share = 0; share < team_.size(); ++share) {
      next += std::exchange(next_places_[share * cell_count() + cell], next);
    }
  }
  starts_.back() = next;
  team_.for_stretches(shape_.n, share_size, [&](std::size_t first, std::size_t end, unsigned) {
    std::uint32_t* next_places = counts_from(first);
    for (std::size_t i = first; i < end; ++i) {
      places[i] = next_places[places[i]]++;
      float* to = sorted_ + places[i] * dims;
      __builtin_prefetch(to + spare_floats - 1, 1, 2);  // the CPU cannot follow thousands of streams by itself
      for (std::size_t d = 0; d < dims; ++d) to[d] = points[i * dims + d];
    }
  });
}

void CellSort::measure_boxes() {
  using Four = float __attribute__((vector_size(4 * sizeof(float))));
  const std::size_t dims = shape_.dims;
  team_.for_stretches(cell_count(), 8, [&](std::size_t first, std::size_t end, unsigned) {
    for (std::size_t cell = first; cell < end; ++cell) {
      float* box = &boxes_[2 * (cell_count() + cell) * dims];
      for (std::size_t axis = 0; axis < dims; axis += 4) {
        Four least = Four{} + infinity;
        Four greatest = -least;
        for (std::size_t i = starts_[cell]; i < starts_[cell + 1]; ++i) {
          Four values;
          std::memcpy(&values, sorted_ + i * dims + axis, sizeof(values));
          least = values < least ? values : least;
          greatest = values > greatest ? values : greatest;
        }
        for (std::size_t d = axis; d < std::min(dims, axis + 4); ++d) {
          box[d] = least[d - axis];
          box[dims + d] = greatest[d - axis];
        }
      }
    }
  });
  for (std::size_t node = cell_count() - 1; node >= 1; --node) {
    float* box = &boxes_[2 * node * dims];
    for (std::size_t d = 0; d < dims; ++d) {
      box[d] = std::min(low(2 * node)[d], low(2 * node + 1)[d]);
      box[dims + d] = std::max(high(2 * node)[d], high(2 * node + 1)[d]);
    }
  }
}

void CellSort::build(const float* points, std::uint32_t* places) {
  for_dims(shape_.dims, [&]<unsigned dims>() { sort<dims>(points, places); });
  measure_boxes();
}

}  // namespace kmeans::cpu
