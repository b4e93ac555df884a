// sums[v] is the sum of `values` over the targets of v's edges.

__global__ void neighbour_sums_kernel(const int* offsets, const int* targets, const int* values, int* sums, int n) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= n) return;
  int sum = 0;
  for (int e = offsets[v]; e < offsets[v + 1]; ++e) sum += values[targets[e]];
  sums[v] = sum;
}

void neighbour_sums(const int* offsets, const int* targets, const int* values, int* sums, int n) {
  const int threads = 256;
  neighbour_sums_kernel<<<(n + threads - 1) / threads, threads>>>(offsets, targets, values, sums, n);
}
