// The built-in vector types and the user's own structs: layout, loads and stores, and passing by value.
#include <cstdio>
#include <numeric>
#include <vector>

struct __align__(16) Particle {
  float3 position;
  short2 cell;
  double mass;
  uchar4 colour;
};

__host__ __device__ float3 operator+(float3 a, float3 b) { return make_float3(a.x + b.x, a.y + b.y, a.z + b.z); }

__global__ void reverse_components(float4* data) {
  __shared__ float4 tile[16];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  const float4 v = tile[15 - threadIdx.x];
  data[threadIdx.x] = {v.w, v.z, v.y, v.x};
}

__global__ void make_particles(Particle* out, Particle model, float3 shift, int2 cell, double2 mass) {
  for (unsigned i = 0; i < threadIdx.x; ++i) model.position = model.position + shift;
  const uint3 index = threadIdx;
  const dim3 shape = blockDim;
  model.cell = make_short2(static_cast<short>(cell.x * index.x), static_cast<short>(cell.y * shape.x));
  model.mass = mass.x + mass.y * index.x;
  model.colour.w = static_cast<unsigned char>(model.colour.x + 100 * index.x);
  out[index.x] = model;
}

template <typename... Types>
void show_layouts(const char* names) {
  std::printf("%s:", names);
  (std::printf(" %zu/%zu", sizeof(Types), alignof(Types)), ...);
  std::printf("\n");
}

int main() {
  show_layouts<char1, char2, char3, uchar4>("char");
  show_layouts<short1, ushort2, short3, short4>("short");
  show_layouts<int1, int2, uint3, uint4, dim3>("int");
  show_layouts<float1, float2, float3, float4>("float");
  show_layouts<longlong1, ulonglong2, double1, double2, double3, Particle>("wide");

  std::vector<float> values(64);
  std::iota(values.begin(), values.end(), 0.5f);
  float* data = nullptr;
  cudaMalloc(&data, values.size() * sizeof(float));
  cudaMemcpy(data, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
  reverse_components<<<1, 16>>>(reinterpret_cast<float4*>(data));
  cudaMemcpy(values.data(), data, values.size() * sizeof(float), cudaMemcpyDeviceToHost);
  std::printf("%.1f %.1f %.1f\n", values[0], values[5], values[63]);

  Particle result[3] = {};
  Particle* particles = nullptr;
  cudaMalloc(&particles, sizeof(result));
  const Particle model{make_float3(1, 2, 3) + float3{1, 1, 1}, {0, 0}, 0, make_uchar4(200, 1, 2, 3)};
  make_particles<<<1, 3>>>(particles, model, {0.5f, -1, 2}, make_int2(-4, 5), make_double2(1, 0.25));
  cudaMemcpy(result, particles, sizeof(result), cudaMemcpyDeviceToHost);
  for (const Particle& p : result) {
    std::printf("(%.1f %.1f %.1f) (%d %d) %.2f %d\n", p.position.x, p.position.y, p.position.z, p.cell.x, p.cell.y,
                p.mass, p.colour.w);
  }
  cudaFree(data);
  cudaFree(particles);
}
