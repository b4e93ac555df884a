// heaviest[c] is the largest weight among the points with label c. It starts as k zeros.

void heaviest_point(const int* labels, const int* weights, int* heaviest, int n, int k) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    const int c = labels[i];
#pragma omp critical
    if (weights[i] > heaviest[c]) heaviest[c] = weights[i];
  }
}
