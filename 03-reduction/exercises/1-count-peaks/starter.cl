// Adds to count[0] the number of elements that are greater than both their neighbours.

kernel void count_peaks(global const int* heights, global int* count, int n) {
  // Your code goes here.
}
