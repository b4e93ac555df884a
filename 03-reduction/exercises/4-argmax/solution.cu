// best[row] is the column of that row's highest score. Of equal scores, the first counts.

constexpr int threads = 256;

struct Candidate {
  float score;
  int col;
};

__device__ Candidate better_of(Candidate a, Candidate b) {
  return b.score > a.score || (b.score == a.score && b.col < a.col) ? b : a;
}

__global__ void argmax_kernel(const float* scores, int* best, int cols) {
  const int row = blockIdx.x;
  const int thread = threadIdx.x;
  Candidate mine{-INFINITY, cols};
  for (int col = thread; col < cols; col += threads) mine = better_of(mine, {scores[row * cols + col], col});

  __shared__ Candidate candidates[threads];
  candidates[thread] = mine;
  for (int half = threads / 2; half > 0; half /= 2) {
    __syncthreads();  // each round reads what other threads wrote
    if (thread < half) candidates[thread] = better_of(candidates[thread], candidates[thread + half]);
  }
  if (thread == 0) best[row] = candidates[0].col;
}

void argmax(const float* scores, int* best, int rows, int cols) {
  argmax_kernel<<<rows, threads>>>(scores, best, cols);
}
