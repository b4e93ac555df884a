// distances[i] is the sum of |signal[i + j] - pattern[j]| over the pattern, for each window that fits in the signal.

kernel void pattern_search(global const float* signal, global const float* pattern, global float* distances, int n,
                           int width) {
  // Your code goes here.
}
