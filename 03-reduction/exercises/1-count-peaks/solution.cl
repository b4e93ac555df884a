// Adds to count[0] the number of elements that are greater than both their neighbours.

kernel void count_peaks(global const int* heights, global int* count, int n) {
  const int i = get_global_id(0);
  if (i < 1 || i > n - 2) return;
  if (heights[i] > heights[i - 1] && heights[i] > heights[i + 1]) atomic_add(count, 1);
}
