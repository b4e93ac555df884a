// collectors.hpp again. The host defines COUNTS_ONLY as 1 or 0.
#include "search.cl"

#if COUNTS_ONLY

typedef struct {
  Candidates candidates;
  float threshold;
  uint count;
} Collector;

void start_collecting(Collector* collector, const Task* task, uint query) {
  *collector = (Collector){candidates_of(task->search, query), score_of(task->radii[query]), 0};
}

float threshold_of(const Collector* collector) { return collector->threshold; }

void collect(Collector* collector, uint point, float point_score) {
  if (point_score < collector->threshold && allow(collector->candidates, point)) ++collector->count;
}

void finish_collecting(Collector* collector, const Task* task, uint query) { task->counts[query] = collector->count; }

#else

typedef struct {
  Candidates candidates;
  List list;
} Collector;

void start_collecting(Collector* collector, const Task* task, uint query) {
  const ulong row = (ulong)query * task->search.k;
  collector->candidates = candidates_of(task->search, query);
  list_start(&collector->list, task->neighbours + row, task->distances + row, task->search.k);
}

float threshold_of(const Collector* collector) { return list_threshold(&collector->list); }

void collect(Collector* collector, uint point, float point_score) {
  if (point_score < threshold_of(collector) && allow(collector->candidates, point)) {
    list_offer(&collector->list, (Neighbour){point_score, point});
  }
}

void finish_collecting(Collector* collector, const Task* task, uint query) {
  list_sort(&collector->list);
  const uint spare = list_places(&collector->list) - task->search.k;
  for (uint place = 0; place < list_places(&collector->list); ++place) {
    if (place < spare) continue;
    const Neighbour neighbour = LIST_AT(&collector->list, place);
    const ulong at = (ulong)query * task->search.k + place - spare;
    task->neighbours[at] = neighbour.point;
    task->distances[at] = EUCLIDEAN ? sqrt(neighbour.score) : neighbour.score;
  }
}

#endif
