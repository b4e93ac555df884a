// search.hpp again. The host defines EUCLIDEAN as 1 or 0.
#include "lists.cl"

// It arrives as one argument, so its fields must lie as they do in C++.
typedef struct {
  uint n;
  uint dims;
  uint k;
  uchar norm;
  uint separate_queries;
  uint theiler;
  uint chunks;
} Search;

uint query_count(Search search) { return search.separate_queries > 0 ? search.separate_queries : search.n; }
uint chunk_points(Search search) { return search.n / search.chunks; }
uint chunk_queries(Search search) { return query_count(search) / search.chunks; }

// The points that one query may be given: those of its chunk, less a run of excluded ones.
typedef struct {
  uint first;
  uint end;
  uint first_excluded;
  uint excluded;
} Candidates;

Candidates candidates_of(Search search, uint query) {
  const uint first = query / chunk_queries(search) * chunk_points(search);
  const uint first_excluded = query - first > search.theiler ? query - search.theiler : first;
  const uint excluded = search.separate_queries > 0 ? 0 : query + search.theiler + 1 - first_excluded;
  return (Candidates){first, first + chunk_points(search), first_excluded, excluded};
}

bool allow(Candidates candidates, uint point) { return point - candidates.first_excluded >= candidates.excluded; }

// A score orders points as their distance does. For the Euclidean norm it is the square: only the winners need a root.
float add_gap(float total, float gap) { return EUCLIDEAN ? total + gap * gap : fmax(total, fabs(gap)); }

float score_between(global const float* a, global const float* b, uint dims) {
  float total = 0;
  for (uint d = 0; d < dims; ++d) total = add_gap(total, a[d] - b[d]);
  return total;
}

// The test is on the bits, since a device may take the tiniest floats for zero.
float score_of(float radius) {
  return as_int(radius) > 0 ? fmax(EUCLIDEAN ? radius * nextafter(radius, 0) : radius, FLT_MIN) : 0;
}

// A search with its arrays. A struct that the host passes may hold no pointer, so a kernel takes TASK_PARAMETERS, and
// gathers them with `const Task task = TASK;`.
typedef struct {
  Search search;
  global const float* points;
  global const float* queries;
  global uint* neighbours;
  global float* distances;
  global const float* radii;
  global uint* counts;
} Task;

#define TASK_PARAMETERS                                                                            \
  Search search, global const float *points, global const float *queries, global uint *neighbours, \
      global float *distances, global const float *radii, global uint *counts
#define TASK {search, points, queries, neighbours, distances, radii, counts}

global const float* point_row(const Task* task, ulong row) { return task->points + row * task->search.dims; }
global const float* query_row(const Task* task, ulong row) { return task->queries + row * task->search.dims; }
