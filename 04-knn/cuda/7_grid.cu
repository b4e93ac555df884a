// Step 7: a grid of cells lets a query skip nearly all the points.
//
// Square cells are laid over the first two coordinates, and each cell gets a chain of the points that lie in it. A
// query visits its own cell, then the ring of cells around that, then the next ring, and so on. It stops when every
// cell that is left is farther away than its threshold. Scores still use all the coordinates, so the answer is exact.
//
// Parent: 4_register_query.cu
// Still slow because: a chain leads all over memory, a cluster crowds a few cells, and the grid ignores every
// coordinate after the second. See expert/tree.cu.
#include "block_size.cuh"
#include "cell_grid.hpp"
#include "job.hpp"
#include "plain.hpp"

namespace knn::cuda {
namespace {

// The square of the distance. It puts points in the same order, so only the k winners need a square root.
template <unsigned width>
__device__ float score_between(const float (&a)[width], const float* b, unsigned dims) {
  float score = 0;
#pragma unroll
  for (unsigned d = 0; d < width; ++d) {
    const float gap = a[d] - (d < dims ? b[d] : 0);
    score += gap * gap;
  }
  return score;
}

// A query's best k so far, nearest first. They lie in the last k places, so the threshold is always in the very last.
struct List {
  Neighbour best[list_places];
};

// The spare places in front hold a score that nothing can beat.
__device__ void start_list(List& list, unsigned k) {
#pragma unroll
  for (unsigned place = 0; place < list_places; ++place) {
    list.best[place] = {place + k < list_places ? -infinity : infinity, 0};
  }
}

// Points now come in any order. So that every run gives the same list, `<` lets the earlier of two equals win.
__device__ void offer(List& list, Neighbour newcomer) {
  if (list.best[list_places - 1] < newcomer) return;
  Neighbour carried = newcomer;
#pragma unroll
  // NOLINTNEXTLINE(modernize-loop-convert): the numbered places are the point, as in the OpenCL form
  for (unsigned place = 0; place < list_places; ++place) {
    const Neighbour held = list.best[place];
    if (newcomer < held) {
      list.best[place] = carried;
      carried = held;
    }
  }
}

__device__ void finish_list(List& list, unsigned k, unsigned* neighbours, float* distances) {
#pragma unroll
  for (unsigned place = 0; place < list_places; ++place) {
    if (place + k < list_places) continue;
    neighbours[place + k - list_places] = list.best[place].point;
    distances[place + k - list_places] = sqrtf(list.best[place].score);
  }
}

// The box around all the points is a reduction in two stages: a box for each thread, and then one thread joins those.
__global__ void find_boxes(Sizes sizes, const float* points, Box* boxes) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  boxes[thread] = box_around(sizes, points, thread, box_count);
}

__global__ void place_grid(const Box* boxes, int side, CellGrid* grid) {
  Box whole = boxes[0];
  for (unsigned i = 1; i < box_count; ++i) whole = joined(whole, boxes[i]);
  *grid = grid_over(whole, side);
}

// A point becomes the first of its cell, and links to the one that was first before it.
__global__ void chain_points(Sizes sizes, const float* points, const CellGrid* grid, unsigned* first, unsigned* next) {
  const std::size_t point = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (point >= sizes.points) return;
  const Cell cell = cell_of(*grid, points + point * sizes.dims, sizes.dims);
  next[point] = atomicExch(&first[cell.y * grid->side + cell.x], static_cast<unsigned>(point));
}

template <unsigned width>
__global__ void find_nearest(Sizes sizes, const float* points, const float* queries, const CellGrid* placed,
                             const unsigned* first, const unsigned* next, unsigned* neighbours, float* distances) {
  const std::size_t query = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (query >= sizes.queries) return;
  List list;
  start_list(list, sizes.k);
  float own[width];
#pragma unroll
  for (unsigned d = 0; d < width; ++d) own[d] = d < sizes.dims ? queries[query * sizes.dims + d] : 0;

  const unsigned self = sizes.skips_self ? query : sizes.points;  // the point to leave out, if there is one
  const CellGrid grid = *placed;
  const Cell home = cell_of(grid, queries + query * sizes.dims, sizes.dims);
  for (int ring = 0; ring < grid.side && least_score(grid, ring) <= list.best[list_places - 1].score; ++ring) {
    for (int y = max(home.y - ring, 0); y <= min(home.y + ring, grid.side - 1); ++y) {
      const int step = abs(y - home.y) == ring ? 1 : 2 * ring;  // the top and bottom rows whole, and the others' ends
      for (int x = home.x - ring; x <= home.x + ring; x += step) {
        if (x < 0 || x >= grid.side) continue;
        for (unsigned point = first[y * grid.side + x]; point != end_of_chain; point = next[point]) {
          const float score = score_between(own, points + std::size_t{point} * sizes.dims, sizes.dims);
          if (point != self) offer(list, {score, point});
        }
      }
    }
  }
  finish_list(list, sizes.k, neighbours + query * sizes.k, distances + query * sizes.k);
}

}  // namespace

Plan grid(const Job& job, Workspace& gpu) {
  const Sizes sizes = plain_sizes(job.search);
  require_list_fits(sizes);
  const auto kernel = for_width(query_width(sizes.dims), find_nearest<4>, find_nearest<8>, find_nearest<16>);
  const int side = grid_side(sizes, gpu);
  const std::size_t cells = static_cast<std::size_t>(side) * side;
  auto* boxes = gpu.scratch<Box>(box_count);
  auto* placed = gpu.scratch<CellGrid>(1);
  auto* first = gpu.scratch<unsigned>(cells);
  auto* next = gpu.scratch<unsigned>(sizes.points);
  const unsigned threads = block_size_for(kernel, gpu, 128);
  const unsigned point_blocks = gpu.blocks_for(sizes.points, threads);
  const unsigned blocks = gpu.blocks_for(sizes.queries, threads);
  return {[=] {
    CUDA_CHECK(cudaMemset(first, 0xFF, cells * sizeof(unsigned)));  // all ones is end_of_chain: every cell is empty
    find_boxes<<<box_count / warp_size, warp_size>>>(sizes, job.points, boxes);
    place_grid<<<1, 1>>>(boxes, side, placed);
    chain_points<<<point_blocks, threads>>>(sizes, job.points, placed, first, next);
    kernel<<<blocks, threads>>>(sizes, job.points, job.queries, placed, first, next, job.neighbours, job.distances);
  }};
}

}  // namespace knn::cuda
