// Stores in index[0] the index of the first value below 0, or n if there is none.

void first_negative(const float* values, int* index, int n) {
  int first = n;
#pragma omp parallel for reduction(min : first)
  for (int i = 0; i < n; ++i) {
    if (values[i] < 0 && i < first) first = i;
  }
  index[0] = first;
}
