// Adds to sizes[c] the number of labels that equal c. The labels are sorted, and below k.

__global__ void cluster_sizes_kernel(const int* labels, int* sizes, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int c = labels[i];
  // A run from `first` to `last` has last + 1 - first points. The threads at its two ends each add their part of that.
  if (i == 0 || labels[i - 1] != c) atomicAdd(&sizes[c], -i);
  if (i == n - 1 || labels[i + 1] != c) atomicAdd(&sizes[c], i + 1);
}

void cluster_sizes(const int* labels, int* sizes, int n, [[maybe_unused]] int k) {
  const int threads = 256;
  cluster_sizes_kernel<<<(n + threads - 1) / threads, threads>>>(labels, sizes, n);
}
