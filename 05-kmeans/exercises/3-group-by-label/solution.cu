// Lists the points' indexes in `order`, cluster by cluster. cursors[c] is the next free place of cluster c.

__global__ void group_by_label_kernel(const int* labels, int* cursors, int* order, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int c = labels[i];
  const int place = atomicAdd(&cursors[c], 1);
  order[place] = i;
}

void group_by_label(const int* labels, int* cursors, int* order, int n) {
  const int threads = 256;
  group_by_label_kernel<<<(n + threads - 1) / threads, threads>>>(labels, cursors, order, n);
}
