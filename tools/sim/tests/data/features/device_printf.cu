// A kernel's printf goes to a buffer, which the host prints when it next waits for the device. So a line that the
// host prints straight after a launch comes first.
#include <cstdio>

__global__ void say(const char* text) { printf("device: %s\n", text); }

__global__ void formats(int number) {
  printf("[%d] [%5d] [%-5d] [%05d] [%+d]\n", number, number, number, number, number);
  printf("[%u] [%x] [%#X] [%o] [%c] [%%]\n", 4000000000U, number, number, number, 'A' + number % 26);
  printf("[%lld] [%llu] [%ld]\n", -(1LL << 40), 1ULL << 63, 123456789012L);
  printf("[%f] [%.2f] [%8.3f] [%e] [%g]\n", 1.5f, 0.25, -2.125, 1024.0, 0.5);
  printf("[%s] [%8s] [%.3s]\n", "text", "right", "truncated");
  const int arguments = printf("%d %d %d\n", 1, 2, 3);  // on the device, the count of arguments, not of characters
  printf("returned %d\n", arguments);
}

__global__ void in_turn() {
  for (unsigned turn = 0; turn < 4; ++turn) {
    if (threadIdx.x == 31 - 9 * turn) printf("turn %u is lane %u\n", turn, threadIdx.x);
    __syncwarp();
  }
}

__global__ void together() {
  if (threadIdx.x < 3) printf("the same line from three lanes\n");
}

int main() {
  const char greeting[] = "hello";
  char* text = nullptr;
  cudaMalloc(&text, sizeof(greeting));
  cudaMemcpy(text, greeting, sizeof(greeting), cudaMemcpyHostToDevice);

  std::printf("host: before the launch\n");
  say<<<1, 1>>>(text);
  std::printf("host: after the launch\n");
  cudaDeviceSynchronize();
  std::printf("host: after cudaDeviceSynchronize\n");

  formats<<<1, 1>>>(42);
  char copy[sizeof(greeting)] = {};
  cudaMemcpy(copy, text, sizeof(copy), cudaMemcpyDeviceToHost);
  std::printf("host: after cudaMemcpy of %s\n", copy);

  in_turn<<<1, 32>>>();
  cudaStreamSynchronize(nullptr);
  std::printf("host: after cudaStreamSynchronize\n");
  together<<<1, 32>>>();
  cudaDeviceSynchronize();
  cudaFree(text);
}
