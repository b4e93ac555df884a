// radii[c] is the largest squared distance from centre c to a point with label c, or 0 if it has none.

__global__ void cluster_radius_kernel(const int* points, const int* labels, const int* centres, int* radii, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int c = labels[i];
  const int dx = points[2 * i] - centres[2 * c];
  const int dy = points[2 * i + 1] - centres[2 * c + 1];
  atomicMax(&radii[c], dx * dx + dy * dy);
}

void cluster_radius(const int* points, const int* labels, const int* centres, int* radii, int n, int k) {
  const int threads = 256;
  cudaMemset(radii, 0, k * sizeof(int));
  cluster_radius_kernel<<<(n + threads - 1) / threads, threads>>>(points, labels, centres, radii, n);
}
