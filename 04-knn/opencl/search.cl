// search.hpp again, since OpenCL C cannot include C++. The host defines EUCLIDEAN as 1 or 0.

// Orders points as their distance does. For the Euclidean norm it is the square: only the k winners need a root.
float score(global const float* points, uint dims, ulong a, ulong b) {
  float total = 0;
  for (uint d = 0; d < dims; ++d) {
    const float gap = points[a * dims + d] - points[b * dims + d];
    total = EUCLIDEAN ? total + gap * gap : fmax(total, fabs(gap));
  }
  return total;
}

// One query's best points so far, nearest first. It lives in that query's rows of the answer.
typedef struct {
  global uint* points;
  global float* scores;
  uint k;
  uint count;
} BestList;

// One step of insertion sort. Once the list is full, nearly every point fails the first test.
void offer(BestList* best, uint point, float point_score) {
  if (best->count == best->k && point_score >= best->scores[best->k - 1]) return;
  uint place = best->count < best->k ? best->count++ : best->k - 1;
  for (; place > 0 && best->scores[place - 1] > point_score; --place) {
    best->scores[place] = best->scores[place - 1];
    best->points[place] = best->points[place - 1];
  }
  best->scores[place] = point_score;
  best->points[place] = point;
}
