// Counts the points of each cluster and class. The table has a row for each cluster, and starts as zeros.

kernel void confusion(global const int* found, global const int* truth, global int* table, int n, int clusters,
                      int classes) {
  const int i = get_global_id(0);
  if (i < n) atomic_inc(&table[found[i] * classes + truth[i]]);
}
