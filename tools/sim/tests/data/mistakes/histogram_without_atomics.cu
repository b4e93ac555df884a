// Threads whose letters are equal increment the same bin at the same time, and overwrite each other's counts.
#include <cstdio>

__global__ void count_letters(const char* text, int* bins) {
  const int bin = text[threadIdx.x] - 'a';
#ifdef MENDED
  atomicAdd(&bins[bin], 1);
#else
  ++bins[bin];  // finding: race
#endif
}

int main() {
  const char letters[] = "manythreadscountthesamelettersatthesametime";
  int result[26] = {};
  char* text = nullptr;
  int* bins = nullptr;
  cudaMalloc(&text, sizeof(letters));
  cudaMalloc(&bins, sizeof(result));
  cudaMemcpy(text, letters, sizeof(letters), cudaMemcpyHostToDevice);
  cudaMemset(bins, 0, sizeof(result));
  count_letters<<<1, sizeof(letters) - 1>>>(text, bins);
  cudaMemcpy(result, bins, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("a %d, e %d, t %d\n", result[0], result['e' - 'a'], result['t' - 'a']);
  cudaFree(text);
  cudaFree(bins);
}
