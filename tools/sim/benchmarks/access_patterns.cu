// Kernels with the sectors and bank conflicts that the first three lessons lack, for compare-with-nsight.
#include <iostream>
#include <numeric>
#include <vector>

constexpr unsigned side = 128;
constexpr unsigned n = side * side;
constexpr unsigned threads = 256;

__device__ size_t global_index() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

__global__ void off_by_one(const float* in, float* out) { out[global_index()] = in[global_index() + 1]; }

__global__ void stride_of_two(const float* in, float* out) { out[global_index()] = in[2 * global_index()]; }

__global__ void structs_of_three(const float3* in, float3* out) { out[global_index()] = in[global_index()]; }

__global__ void fields_of_float4(const float4* in, float* out) {
  const size_t i = global_index();
  out[i] = in[i].x + in[i].y + in[i].z + in[i].w;
}

// The lanes of a warp take the branch in different rounds.
__global__ void ragged_loop(const float* in, float* out) {
  const size_t i = global_index();
  float sum = 0;
#pragma unroll 1
  for (unsigned round = 0; round < threadIdx.x % 7; ++round) {
    if ((threadIdx.x + round) % 3 == 0) sum += in[i + size_t{round} * 64];
  }
  out[i] = sum;
}

template <unsigned padding>
__device__ void transpose(const float* in, float* out) {
  __shared__ float tile[32][32 + padding];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 32 + threadIdx.y) * side + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * 32 + threadIdx.y) * side + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
__global__ void transpose_bare(const float* in, float* out) { transpose<0>(in, out); }
__global__ void transpose_padded(const float* in, float* out) { transpose<1>(in, out); }

__global__ void strided_tree(const float* in, float* out) {
  __shared__ float tile[threads];
  tile[threadIdx.x] = in[global_index()];
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();
    const unsigned i = 2 * stride * threadIdx.x;
    if (i < blockDim.x) tile[i] += tile[i + stride];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = tile[0];
}

template <class T>
__device__ void exchange(const T* in, T* out, unsigned stride) {
  __shared__ T tile[threads];
  tile[threadIdx.x] = in[global_index()];
  __syncthreads();
  out[global_index()] = tile[threadIdx.x * stride % threads];
}
__global__ void doubles_in_order(const double* in, double* out) { exchange(in, out, 1); }
__global__ void doubles_by_twos(const double* in, double* out) { exchange(in, out, 2); }
__global__ void float4s_by_fours(const float4* in, float4* out) { exchange(in, out, 4); }
__global__ void bytes_by_fours(const char* in, char* out) { exchange(in, out, 4); }

template <class In, class Out>
void launch(void (*kernel)(const In*, Out*), const void* in, void* out, dim3 grid = n / threads, dim3 block = threads) {
  kernel<<<grid, block>>>(static_cast<const In*>(in), static_cast<Out*>(out));
}

int main() {
  std::vector<float> host(size_t{4} * n);
  std::iota(host.begin(), host.end(), 0.0F);
  const size_t bytes = host.size() * sizeof(float);
  void* in = nullptr;
  void* out = nullptr;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemcpy(in, host.data(), bytes, cudaMemcpyHostToDevice);

  launch(off_by_one, in, out);
  launch(stride_of_two, in, out);
  launch(structs_of_three, in, out);
  launch(fields_of_float4, in, out);
  launch(ragged_loop, in, out);
  launch(transpose_bare, in, out, dim3(side / 32, side / 32), dim3(32, 32));
  launch(transpose_padded, in, out, dim3(side / 32, side / 32), dim3(32, 32));
  launch(strided_tree, in, out);
  launch(doubles_in_order, in, out);
  launch(doubles_by_twos, in, out);
  launch(float4s_by_fours, in, out);
  launch(bytes_by_fours, in, out);

  const cudaError_t status = cudaDeviceSynchronize();
  std::cout << cudaGetErrorString(status) << '\n';
  cudaFree(in);
  cudaFree(out);
  return status == cudaSuccess ? 0 : 1;
}
