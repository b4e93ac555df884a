// distances[i] is the sum of |signal[i + j] - pattern[j]| over the pattern, for each window that fits in the signal.

kernel void pattern_search(global const float* signal, global const float* pattern, global float* distances, int n,
                           int width) {
  const int i = get_global_id(0);
  if (i > n - width) return;
  float sum = 0;
  for (int j = 0; j < width; ++j) sum += fabs(signal[i + j] - pattern[j]);
  distances[i] = sum;
}
