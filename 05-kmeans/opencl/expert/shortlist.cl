// What a work-item keeps of one point's scores. cuda/expert/shortlist.cuh explains it.
#include "product.cl"

typedef struct {
  int8 columns;  // the least of each
  int first;     // the three least of the chunks' minima, each with its chunk's number in the lowest bits
  int second;
  int third;
} Shortlist;

void empty(Shortlist* list) {
  list->columns = INT_MAX;
  list->first = list->second = list->third = INT_MAX;
}

int least_of_four(int4 four) { return min(min(four.x, four.y), min(four.z, four.w)); }

void offer(Shortlist* list, float8 scores, uint chunk, int chunk_mask) {
  const int8 bits = as_int8(scores);
  const int packed = (least_of_four(min(bits.lo, bits.hi)) & ~chunk_mask) | chunk;
  list->columns = min(list->columns, bits);
  list->third = min(list->third, max(list->second, packed));
  list->second = min(list->second, max(list->first, packed));
  list->first = min(list->first, packed);
}

Candidates candidates_of(const Shortlist* list, int threshold, uint chunks, int chunk_mask) {
  const int8 eight = (list->columns <= threshold) & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
  const int4 four = eight.lo | eight.hi;
  const int chunk_count = list->third <= threshold ? chunks : (list->second <= threshold ? 2 : 1);
  return convert_ushort4(
      (int4)(four.x | four.y | four.z | four.w, chunk_count, list->first & chunk_mask, list->second & chunk_mask));
}

// If the point has one candidate, this is the least of the work-item's other scores.
int next_of(const Shortlist* list, int threshold, int chunk_mask) {
  const int8 above = select(list->columns, (int8)INT_MAX, list->columns <= threshold);
  return min(least_of_four(min(above.lo, above.hi)), list->second & ~chunk_mask);
}
