// labels[v] is the smallest vertex that v is connected to. Edge e joins from[e] and to[e].

constexpr int threads = 256;

__global__ void label_with_own_number(int* labels, int n) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v < n) labels[v] = v;
}

// It reads only `before`, so no thread reads what another is lowering.
__global__ void spread(const int* from, const int* to, const int* before, int* labels, int* has_changed, int edges) {
  const int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e >= edges) return;
  const int a = from[e];
  const int b = to[e];
  if (before[a] == before[b]) return;
  atomicMin(&labels[a], before[b]);
  atomicMin(&labels[b], before[a]);
  *has_changed = 1;
}

void components(const int* from, const int* to, int* labels, int n, int edges) {
  int* before = nullptr;
  int* has_changed = nullptr;
  cudaMalloc(&before, n * sizeof(int));
  cudaMalloc(&has_changed, sizeof(int));

  label_with_own_number<<<(n + threads - 1) / threads, threads>>>(labels, n);
  int is_unsettled = 0;
  do {
    cudaMemcpy(before, labels, n * sizeof(int), cudaMemcpyDeviceToDevice);
    cudaMemset(has_changed, 0, sizeof(int));
    spread<<<(edges + threads - 1) / threads, threads>>>(from, to, before, labels, has_changed, edges);
    cudaMemcpy(&is_unsettled, has_changed, sizeof(int), cudaMemcpyDeviceToHost);
  } while (is_unsettled != 0);

  cudaFree(before);
  cudaFree(has_changed);
}
