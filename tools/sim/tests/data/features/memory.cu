// Each kind of memory that a kernel can use, and what cudaPointerGetAttributes says about it.
#include <cstdio>
#include <cstdlib>
#include <numeric>

constexpr int n = 64;
constexpr size_t bytes = n * sizeof(int);

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }

__global__ void add_row_number(char* base, size_t pitch) {
  reinterpret_cast<int*>(base + threadIdx.y * pitch)[threadIdx.x] += static_cast<int>(100 * threadIdx.y);
}

// Memory from the device's heap outlives the kernel that allocated it.
__device__ int* lists[n];

__global__ void build_lists() {
  const int length = static_cast<int>(threadIdx.x) + 1;
  auto* list = static_cast<int*>(malloc(length * sizeof(int)));
  lists[threadIdx.x] = list;
  for (int i = 0; list != nullptr && i < length; ++i) list[i] = i * length;
}

__global__ void consume_lists(int* out) {
  const unsigned other = n - 1 - threadIdx.x;
  out[threadIdx.x] = lists[other] != nullptr ? lists[other][other] : -1;
  free(lists[other]);
}

void show(const char* name, const int* values, const void* pointer) {
  cudaPointerAttributes attributes{};
  const cudaError_t status = cudaPointerGetAttributes(&attributes, pointer);
  std::printf("%s: sum %d, type %d, %s\n", name, std::accumulate(values, values + n, 0),
              static_cast<int>(attributes.type), cudaGetErrorName(status));
}

void add_through_mapping(const char* name, int* host) {
  std::iota(host, host + n, 0);
  int* mapped = nullptr;
  cudaHostGetDevicePointer(&mapped, host, 0);
  add<<<1, n>>>(mapped, 2);
  cudaDeviceSynchronize();
  show(name, host, host);
}

void pitched() {
  int table[8][8] = {};
  int result[n] = {};
  for (auto& row : table) std::iota(row, row + 8, 1);
  constexpr size_t width = sizeof(table[0]);
  char* base = nullptr;
  size_t pitch = 0;
  cudaMallocPitch(&base, &pitch, width, 8);
  cudaMemcpy2D(base, pitch, table, width, width, 8, cudaMemcpyHostToDevice);
  cudaMemset2D(base + pitch, pitch, 0, 2 * sizeof(int), 3);
  add_row_number<<<1, dim3(8, 8)>>>(base, pitch);
  cudaMemcpy2D(result, width, base, pitch, width, 8, cudaMemcpyDeviceToHost);
  show("pitched", result, base + pitch);
  cudaFree(base);
}

int main() {
  int* pinned = nullptr;
  int* device = nullptr;
  cudaMallocHost(&pinned, bytes);
  cudaMallocAsync(&device, bytes, nullptr);
  std::iota(pinned, pinned + n, 0);
  cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyHostToDevice);
  add<<<1, n>>>(device, 1);
  cudaMemcpyAsync(pinned, device, bytes, cudaMemcpyDefault);
  cudaFreeAsync(device, nullptr);
  cudaStreamSynchronize(nullptr);
  show("pinned", pinned, pinned + 5);
  cudaFreeHost(pinned);

  int* mapped = nullptr;
  cudaHostAlloc(&mapped, bytes, cudaHostAllocMapped);
  add_through_mapping("mapped", mapped);
  cudaFreeHost(mapped);

  alignas(4096) static int page[1024];
  cudaHostRegister(page, sizeof(page), cudaHostRegisterMapped);
  add_through_mapping("registered", page);
  cudaHostUnregister(page);
  show("unregistered", page, page);

  int* managed = nullptr;
  cudaMallocManaged(&managed, bytes);
  build_lists<<<1, n>>>();
  consume_lists<<<1, n>>>(managed);
  cudaDeviceSynchronize();
  show("managed, filled from the heap", managed, managed);
  cudaFree(managed);

  pitched();
  std::printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
