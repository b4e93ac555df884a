// Step 3: a grid of cells lets a query skip nearly all the points.
//
// Square cells are laid over the first two coordinates, and each cell gets a chain of the points that lie in it. A
// query visits its own cell, then the ring of cells around that, then the next ring, and so on. It stops when every
// cell that is left is farther away than its threshold. Scores still use all the coordinates, so the answer is exact.
//
// Parent: 2_openmp.cpp
// Still slow because: a chain leads all over memory, a cluster crowds a few cells, and the grid ignores every
// coordinate after the second. See expert/tree.cpp.
#include <algorithm>
#include <utility>

#include "cell_grid.hpp"
#include "job.hpp"

namespace knn::cpu {
namespace {

struct Chains {
  CellGrid grid;
  std::uint32_t* first;  // for each cell, its first point
  std::uint32_t* next;   // for each point, the next of its cell
};

// A point becomes the first of its cell, and links to the one that was first before it.
void chain_points(Task task, Chains chains) {
  std::fill_n(chains.first, chains.grid.side * chains.grid.side, end_of_chain);
  for (std::uint32_t point = 0; point < task.search.n; ++point) {
    const Cell cell = cell_of(chains.grid, task.point(point), task.search.dims);
    chains.next[point] = std::exchange(chains.first[cell.y * chains.grid.side + cell.x], point);
  }
}

// Points now come in any order. So that ties end as in step 2, `<` lets the earlier of two equals win.
// NOLINTBEGIN(clang-analyzer-security.ArrayBound): grid() has made sure that k is from 1 to list_places
void offer(Neighbour* best, std::uint32_t k, Neighbour newcomer) {
  if (best[k - 1] < newcomer) return;
  std::uint32_t place = k - 1;  // one step of insertion sort
  for (; place > 0 && newcomer < best[place - 1]; --place) best[place] = best[place - 1];
  best[place] = newcomer;
}

void find_nearest(Task task, Chains chains, std::size_t query) {
  const Search search = task.search;
  Neighbour best[list_places];
  std::fill_n(best, search.k, Neighbour{infinity, 0});

  const Candidates candidates = search.candidates(query);  // every point but the query itself
  const CellGrid grid = chains.grid;
  const Cell home = cell_of(grid, task.query(query), search.dims);
  for (int ring = 0; ring < grid.side && least_score(grid, ring) <= best[search.k - 1].score; ++ring) {
    for (int y = std::max(home.y - ring, 0); y <= std::min(home.y + ring, grid.side - 1); ++y) {
      const int step = std::abs(y - home.y) == ring ? 1 : 2 * ring;  // the top and bottom rows whole, the others' ends
      for (int x = home.x - ring; x <= home.x + ring; x += step) {
        if (x < 0 || x >= grid.side) continue;
        for (std::uint32_t point = chains.first[y * grid.side + x]; point != end_of_chain; point = chains.next[point]) {
          const float point_score = score(Norm::euclidean, task.query(query), task.point(point), search.dims);
          if (candidates.allow(point)) offer(best, search.k, {point_score, point});
        }
      }
    }
  }
  for (std::uint32_t place = 0; place < search.k; ++place) {
    task.neighbours[query * search.k + place] = best[place].point;
    task.distances[query * search.k + place] = std::sqrt(best[place].score);
  }
}

// NOLINTEND(clang-analyzer-security.ArrayBound)

}  // namespace

Plan grid(const Job& job, Workspace& cpu) {
  const Sizes sizes = plain_sizes(job.search);
  require_list_fits(sizes);
  const int side = grid_side(sizes, cpu);
  auto* first = cpu.scratch<std::uint32_t>(static_cast<std::size_t>(side) * static_cast<std::size_t>(side));
  auto* next = cpu.scratch<std::uint32_t>(sizes.points);
  const unsigned threads = cpu.threads();
  return {[=] {
    const Chains chains{grid_over(box_around(sizes, job.points, 0, 1), side), first, next};
    chain_points(job, chains);
#pragma omp parallel for num_threads(threads)
    for (std::size_t query = 0; query < job.search.query_count(); ++query) find_nearest(job, chains, query);
  }};
}

}  // namespace knn::cpu
