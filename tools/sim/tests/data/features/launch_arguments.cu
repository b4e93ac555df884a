// What a launch passes and how it is shaped: structs, references, null pointers, functors, three dimensions, and
// cudaLaunchKernel.
#include <cstddef>
#include <cstdio>

struct Range {
  char tag;
  double step;
  int bounds[2];
};

struct AddTo {
  int amount;
  __device__ int operator()(int x) const { return x + amount; }
};

__global__ void change_own_copy(Range range, int* out) {
  range.bounds[0] += static_cast<int>(threadIdx.x);
  atomicAdd(out, range.bounds[0] + range.bounds[1] + range.tag + static_cast<int>(range.step));
}

__global__ void by_reference(const int& in, int* out) { *out = in + 1; }
__global__ void optional(const int* in, int* out) { *out = in != nullptr ? *in : -1; }
__global__ void converted(float x, long long y, bool z, int* out) { *out = static_cast<int>(x * 2) + (z && y < 0); }

template <typename Function>
__global__ void __launch_bounds__(64, 2) apply(Function function, int* __restrict__ out) {
  atomicAdd(out, function(static_cast<int>(threadIdx.x)));
}

__global__ void weigh_coordinates(int scale, int* out) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned weight = threadIdx.x + 3 * threadIdx.y + 5 * threadIdx.z + 7 * blockIdx.y + 11 * blockIdx.z;
  atomicAdd(out, scale * static_cast<int>((block + thread) * weight + gridDim.z + blockDim.z));
}

int main() {
  int result[9] = {};
  int* out = nullptr;
  cudaMalloc(&out, sizeof(result));
  cudaMemset(out, 0, sizeof(result));

  Range range{'a', 2.0, {10, 20}};
  change_own_copy<<<1, 4>>>(range, out);
  range.bounds[1] = 1000;  // the launch above has already taken its copy
  change_own_copy<<<1, 1>>>(range, out + 1);
  by_reference<<<1, 1>>>(*out, out + 2);
  optional<<<1, 1>>>(NULL, out + 3);  // NOLINT(modernize-use-nullptr): NULL must convert as it does in a call
  optional<<<1, 1>>>(out + 2, out + 4);
  converted<<<1, 1>>>(21, -1, true, out + 5);
  apply<<<2, 64>>>(AddTo{5}, out + 6);
  weigh_coordinates<<<dim3(2, 3, 4), dim3(5, 3, 2)>>>(1, out + 7);

  int scale = -2;
  int* last = out + 8;
  void* arguments[] = {&scale, static_cast<void*>(&last)};
  const cudaError_t status = cudaLaunchKernel(reinterpret_cast<const void*>(weigh_coordinates), dim3(2, 3, 4),
                                              dim3(5, 3, 2), arguments, 0, nullptr);

  cudaMemcpy(result, out, sizeof(result), cudaMemcpyDeviceToHost);
  for (const int value : result) std::printf("%d ", value);
  std::printf("\n%s\n", cudaGetErrorName(status));
  cudaFree(out);
}
