// output[i] is the sum of the `width` elements that start at input[i]. There are n outputs.

void moving_sum(const float* input, float* output, int n, int width) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    float sum = 0;
    for (int j = 0; j < width; ++j) sum += input[i + j];
    output[i] = sum;
  }
}
