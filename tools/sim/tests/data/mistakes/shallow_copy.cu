// Copying a struct to the device copies the pointer inside it, not the array: it still points into host memory.
#include <cstdio>
#include <vector>

struct List {
  int* items;
  unsigned size;
};

__global__ void sum(const List* list, int* total) {
  if (threadIdx.x >= list->size) return;
  const int item = list->items[threadIdx.x];  // finding: host-pointer
  atomicAdd(total, item);
}

int main() {
  constexpr unsigned n = 50;
  std::vector<int> items(n, 3);
  List list{items.data(), n};
#ifdef MENDED
  cudaMalloc(&list.items, n * sizeof(int));
  cudaMemcpy(list.items, items.data(), n * sizeof(int), cudaMemcpyHostToDevice);
#endif
  List* device_list = nullptr;
  int* total = nullptr;
  cudaMalloc(&device_list, sizeof(List));
  cudaMalloc(&total, sizeof(int));
  cudaMemcpy(device_list, &list, sizeof(List), cudaMemcpyHostToDevice);
  cudaMemset(total, 0, sizeof(int));
  sum<<<1, 64>>>(device_list, total);
  int result = 0;
  cudaMemcpy(&result, total, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%d\n", result);
#ifdef MENDED
  cudaFree(list.items);
#endif
  cudaFree(device_list);
  cudaFree(total);
}
