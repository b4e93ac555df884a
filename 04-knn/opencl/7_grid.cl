// Step 7: a grid of cells lets a query skip nearly all the points.
//
// Square cells are laid over the first two coordinates, and each cell gets a chain of the points that lie in it. A
// query visits its own cell, then the ring of cells around that, then the next ring, and so on. It stops when every
// cell that is left is farther away than its threshold. Scores still use all the coordinates, so the answer is exact.
//
// Parent: 4_register_query.cl
// Still slow because: a chain leads all over memory, a cluster crowds a few cells, and the grid ignores every
// coordinate after the second. See expert/tree.cl.
#include "cell_grid.cl"

// The square of the distance. It puts points in the same order, so only the k winners need a square root.
float score_between(const float* a, global const float* b, uint dims) {
  float score = 0;
#pragma unroll
  for (uint d = 0; d < WIDTH; ++d) {
    const float gap = a[d] - (d < dims ? b[d] : 0);
    score += gap * gap;
  }
  return score;
}

// A query's best k so far, nearest first. They lie in the last k places, so the threshold is always in the very last.
typedef struct {
  Neighbour best[LIST_PLACES];
} List;

// The spare places in front hold a score that nothing can beat.
void start_list(List* list, uint k) {
#pragma unroll
  for (uint place = 0; place < LIST_PLACES; ++place) {
    list->best[place] = (Neighbour){place + k < LIST_PLACES ? -INFINITY : INFINITY, 0};
  }
}

// Points now come in any order. So that every run gives the same list, the earlier of two equals wins.
bool beats(Neighbour a, Neighbour b) { return a.score < b.score || (a.score == b.score && a.point < b.point); }

void offer(List* list, Neighbour newcomer) {
  if (beats(list->best[LIST_PLACES - 1], newcomer)) return;
  Neighbour carried = newcomer;
#pragma unroll
  for (uint place = 0; place < LIST_PLACES; ++place) {
    const Neighbour held = list->best[place];
    if (beats(newcomer, held)) {
      list->best[place] = carried;
      carried = held;
    }
  }
}

void finish_list(List* list, uint k, global uint* neighbours, global float* distances) {
#pragma unroll
  for (uint place = 0; place < LIST_PLACES; ++place) {
    if (place + k < LIST_PLACES) continue;
    neighbours[place + k - LIST_PLACES] = list->best[place].point;
    distances[place + k - LIST_PLACES] = sqrt(list->best[place].score);
  }
}

// The box around all the points is a reduction in two stages: a box for each work-item, and then one joins those.
kernel void find_boxes(Sizes sizes, global const float* points, global Box* boxes) {
  boxes[global_index()] = box_around(sizes, points, global_index(), BOX_COUNT);
}

kernel void place_grid(global const Box* boxes, int side, global CellGrid* grid) {
  Box whole = boxes[0];
  for (uint i = 1; i < BOX_COUNT; ++i) whole = joined(whole, boxes[i]);
  *grid = grid_over(whole, side);
}

// A point becomes the first of its cell, and links to the one that was first before it.
kernel void chain_points(Sizes sizes, global const float* points, global const CellGrid* grid, global uint* first,
                         global uint* next) {
  const ulong point = global_index();
  if (point >= sizes.points) return;
  const int2 cell = cell_of(*grid, points + point * sizes.dims, sizes.dims);
  next[point] = atomic_xchg(&first[cell.y * grid->side + cell.x], (uint)point);
}

kernel void find_nearest(Sizes sizes, global const float* points, global const float* queries,
                         global const CellGrid* placed, global const uint* first, global const uint* next,
                         global uint* neighbours, global float* distances) {
  const ulong query = global_index();
  if (query >= sizes.queries) return;
  List list;
  start_list(&list, sizes.k);
  float own[WIDTH];
#pragma unroll
  for (uint d = 0; d < WIDTH; ++d) own[d] = d < sizes.dims ? queries[query * sizes.dims + d] : 0;

  const uint self = sizes.skips_self ? query : sizes.points;  // the point to leave out, if there is one
  const CellGrid grid = *placed;
  const int2 home = cell_of(grid, queries + query * sizes.dims, sizes.dims);
  for (int ring = 0; ring < grid.side && least_score(grid, ring) <= list.best[LIST_PLACES - 1].score; ++ring) {
    for (int y = max(home.y - ring, 0); y <= min(home.y + ring, grid.side - 1); ++y) {
      const int step = abs(y - home.y) == ring ? 1 : 2 * ring;  // the top and bottom rows whole, and the others' ends
      for (int x = home.x - ring; x <= home.x + ring; x += step) {
        if (x < 0 || x >= grid.side) continue;
        for (uint point = first[y * grid.side + x]; point != END_OF_CHAIN; point = next[point]) {
          const float score = score_between(own, points + (ulong)point * sizes.dims, sizes.dims);
          if (point != self) offer(&list, (Neighbour){score, point});
        }
      }
    }
  }
  finish_list(&list, sizes.k, neighbours + query * sizes.k, distances + query * sizes.k);
}
