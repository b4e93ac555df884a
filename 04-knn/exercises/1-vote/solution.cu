// winners[q] is the commonest label among the k points in row q of `neighbours`. Of labels that tie, the lowest wins.
// support[q] is how many of the k have that label.

constexpr int classes = 4;

__global__ void vote_kernel(const int* neighbours, const int* labels, int* winners, int* support, int queries, int k) {
  const int q = blockIdx.x * blockDim.x + threadIdx.x;
  if (q >= queries) return;

  int votes[classes] = {};
  for (int j = 0; j < k; ++j) ++votes[labels[neighbours[q * k + j]]];
  int winner = 0;
  for (int label = 1; label < classes; ++label) {
    if (votes[label] > votes[winner]) winner = label;
  }
  winners[q] = winner;
  support[q] = votes[winner];
}

void vote(const int* neighbours, const int* labels, int* winners, int* support, int queries, int k) {
  const int threads = 256;
  vote_kernel<<<(queries + threads - 1) / threads, threads>>>(neighbours, labels, winners, support, queries, k);
}
