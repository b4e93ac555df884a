// Adds to degrees[v] the number of edges that lead to v.

kernel void in_degrees(global const int* offsets, global const int* targets, global int* degrees, int n) {
  // Your code goes here.
}
