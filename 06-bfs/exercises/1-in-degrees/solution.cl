// Adds to degrees[v] the number of edges that lead to v.

kernel void in_degrees(global const int* offsets, global const int* targets, global int* degrees, int n) {
  const int v = get_global_id(0);
  if (v >= n) return;
  for (int e = offsets[v]; e < offsets[v + 1]; ++e) atomic_inc(&degrees[targets[e]]);
}
