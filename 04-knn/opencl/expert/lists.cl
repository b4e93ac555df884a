// lists.hpp again, since OpenCL C cannot include C++. It has no templates either, so the host picks the List with a
// macro: CAPACITY places in registers, or a heap if that is 0 or not defined.

typedef struct {
  float score;
  uint point;
} Neighbour;

// With || and && the compiler makes branches, which are far slower.
bool is_nearer(Neighbour a, Neighbour b) { return (a.score < b.score) | ((a.score == b.score) & (a.point < b.point)); }

// After list_sort(), the k neighbours are the last k of list_places() places. LIST_AT is a macro because
// Oclgrind cannot run a function that reads global memory and returns a struct.
#if CAPACITY > 0

typedef struct {
  Neighbour best[CAPACITY];
} List;

// The spare places come first, and hold what nothing can beat. So the k-th best is always in the last place.
void list_start(List* list, global uint* points, global float* scores, uint k) {
#pragma unroll
  for (uint place = 0; place < CAPACITY; ++place)
    list->best[place] = (Neighbour){place + k < CAPACITY ? -INFINITY : INFINITY, 0};
}

void list_offer(List* list, Neighbour newcomer) {
#pragma unroll
  for (uint place = CAPACITY - 1; place > 0; --place) {
    if (is_nearer(newcomer, list->best[place])) list->best[place] = newcomer;
    if (is_nearer(newcomer, list->best[place - 1])) list->best[place] = list->best[place - 1];
  }
  if (is_nearer(newcomer, list->best[0])) list->best[0] = newcomer;
}

float list_threshold(const List* list) { return list->best[CAPACITY - 1].score; }
uint list_worst_point(const List* list) { return list->best[CAPACITY - 1].point; }
void list_sort(List* list) {}
uint list_places(const List* list) { return CAPACITY; }
#define LIST_AT(list, place) ((list)->best[place])

#else

typedef struct {
  global uint* points;
  global float* scores;
  uint k;
  float threshold;
} List;

float list_threshold(const List* list) { return list->threshold; }
uint list_worst_point(const List* list) { return list->points[0]; }
uint list_places(const List* list) { return list->k; }
#define LIST_AT(list, place) ((Neighbour){(list)->scores[place], (list)->points[place]})

void heap_put(List* list, uint place, Neighbour neighbour) {
  list->scores[place] = neighbour.score;
  list->points[place] = neighbour.point;
}

// Lets the newcomer sink until both its children are better than it is.
void heap_replace_top(List* list, Neighbour newcomer, uint size) {
  uint place = 0;
  for (uint child = 1; child < size; child = 2 * place + 1) {
    if (child + 1 < size && is_nearer(LIST_AT(list, child), LIST_AT(list, child + 1))) ++child;
    if (is_nearer(LIST_AT(list, child), newcomer)) break;
    heap_put(list, place, LIST_AT(list, child));
    place = child;
  }
  heap_put(list, place, newcomer);
}

void list_start(List* list, global uint* points, global float* scores, uint k) {
  *list = (List){points, scores, k, INFINITY};
  for (uint place = 0; place < k; ++place) heap_put(list, place, (Neighbour){INFINITY, 0});
}

void list_offer(List* list, Neighbour newcomer) {
  if (is_nearer(newcomer, LIST_AT(list, 0))) heap_replace_top(list, newcomer, list->k);
  list->threshold = list->scores[0];
}

void list_sort(List* list) {
  for (uint rank = list->k - 1; rank > 0; --rank) {
    const Neighbour worst = LIST_AT(list, 0);
    heap_replace_top(list, LIST_AT(list, rank), rank);
    heap_put(list, rank, worst);
  }
}

#endif
