// Step 1: store every distance, then select.
//
// One kernel has a work-item for each pair of points. The next has one for each query, which walks down its column.
//
// Still slow because: n * n floats go out to memory and come back, only to be used once. They also have to fit there.
#include "global_index.cl"
#include "search.cl"

kernel void score_pairs(uint n, uint dims, global const float* points, global float* matrix) {
  const ulong pair = global_index();
  const ulong point = pair / n;
  const ulong query = pair - point * n;
  if (point < n) matrix[pair] = score(points, dims, query, point);
}

kernel void select_best(uint n, uint k, global const float* matrix, global uint* neighbours, global float* distances) {
  const ulong query = global_index();
  if (query >= n) return;
  BestList best = {neighbours + query * k, distances + query * k, k, 0};
  for (uint point = 0; point < n; ++point) {
    if (point != query) offer(&best, point, matrix[(ulong)point * n + query]);
  }
  if (!EUCLIDEAN) return;
  for (uint rank = 0; rank < k; ++rank) best.scores[rank] = sqrt(best.scores[rank]);
}
