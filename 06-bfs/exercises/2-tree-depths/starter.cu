// depths[v] is the number of steps from v up to the root, which is its own parent.

struct Link {
  int ancestor;
  int distance;
};

__global__ void link_to_parents(const int* parents, Link* links, int n) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v < n) links[v] = {parents[v], parents[v] == v ? 0 : 1};
}

__global__ void jump(Link* links, int n) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= n) return;
  const Link mine = links[v];
  const Link above = links[mine.ancestor];
  links[v] = {above.ancestor, mine.distance + above.distance};
}

__global__ void take_distances(const Link* links, int* depths, int n) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v < n) depths[v] = links[v].distance;
}

void tree_depths(const int* parents, int* depths, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  Link* links = nullptr;
  cudaMalloc(&links, n * sizeof(Link));

  link_to_parents<<<blocks, threads>>>(parents, links, n);
  for (int reach = 1; reach < n; reach *= 2) {
    jump<<<blocks, threads>>>(links, n);
  }
  take_distances<<<blocks, threads>>>(links, depths, n);
  cudaFree(links);
}
