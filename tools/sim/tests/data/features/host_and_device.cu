// C++ on the device: functions compiled for both sides, recursion, virtual functions, function pointers and lambdas.
#include <cstdio>

__managed__ int results[7];

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
  return 1;
#else
  return 2;
#endif
}

__host__ __device__ int popcount(unsigned x) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 500
  return __popc(x);
#else
  int count = 0;
  for (; x != 0; x &= x - 1) ++count;
  return count;
#endif
}

__host__ __device__ __forceinline__ int through_both(unsigned x) { return 100 * side() + popcount(x); }
__host__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ int twice(int x) { return 2 * x; }

struct Shape {
  __device__ virtual ~Shape() { atomicAdd(&results[6], 1); }
  __device__ virtual int area() const = 0;
};

struct Square : Shape {
  int length;
  __device__ explicit Square(int size) : length(size) {}
  __device__ int area() const override { return length * length; }
};

struct Triangle : Shape {
  int base, height;
  __device__ Triangle(int width, int rise) : base(width), height(rise) {}
  __device__ int area() const override { return base * height / 2; }
};

__device__ Shape* shapes[8];

__global__ void functions() {
  const int t = static_cast<int>(threadIdx.x);
  if (t == 0) results[0] = through_both(0xf0f1);
  atomicAdd(&results[1], fibonacci(t));
  int (*const function)(int) = t % 2 == 0 ? twice : fibonacci;
  atomicAdd(&results[2], function(t));
  const auto shifted = [t](int x) { return x + t; };
  atomicAdd(&results[3], shifted(10));
  const Square on_stack(t);
  const Shape& shape = on_stack;
  atomicAdd(&results[4], shape.area());
}

__global__ void make_shapes() {
  const int t = static_cast<int>(threadIdx.x);
  if (t % 2 == 0) {
    shapes[t] = new Square(t);
  } else {
    shapes[t] = new Triangle(t, 4);
  }
}

__global__ void measure_and_delete_shapes() {
  const Shape* shape = shapes[7 - threadIdx.x];
  atomicAdd(&results[5], shape->area());
  delete shape;
}

int main() {
  functions<<<1, 8>>>();
  make_shapes<<<1, 8>>>();
  measure_and_delete_shapes<<<1, 8>>>();
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  std::printf("device %d, host %d\n", results[0], through_both(0xf0f1));
  std::printf("recursion %d, on the host %d\n", results[1], fibonacci(10));
  std::printf("pointers %d, lambda %d\n", results[2], results[3]);
  std::printf("areas %d %d, destroyed %d\n", results[4], results[5], results[6]);
}
