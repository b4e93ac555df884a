// The many ways to write a launch. Each one adds to a slot of its own.
#include <cstdio>

#define LAUNCH(kernel, threads, ...) kernel<<<1, threads>>>(__VA_ARGS__)
#define LAUNCH_FIXED add<<<2, 3>>>

constexpr int slot_count = 20;
__device__ int slots[slot_count];

template <typename T>
struct Box {
  T value;
};

__global__ void add(int slot, int amount) { atomicAdd(&slots[slot], amount); }
__global__ void with_default(int slot, int amount = 7) { slots[slot] = amount; }
__global__ void overloaded(int slot, int) { slots[slot] = 1; }
__global__ void overloaded(int slot, double) { slots[slot] = 2; }
__global__ void no_arguments() { slots[0] = 99; }

template <typename T>
__global__ void size_of(int slot, T) {
  slots[slot] = sizeof(T);
}

template <typename B>
__global__ void unbox(int slot, B box) {
  slots[slot] = box.value;
}

template <int Factor, typename T>
__global__ void multiply(int slot, T value) {
  slots[slot] = static_cast<int>(Factor * value);
}

namespace outer::inner {
__global__ void add(int slot, int amount) { atomicAdd(&slots[slot], -amount); }
}  // namespace outer::inner

template <typename... Arguments>
void launch(void (*kernel)(Arguments...), Arguments... arguments) {
  kernel<<<1, 5>>>(arguments...);
}

int main() {
  no_arguments<<<1, 1>>>();
  size_of<<<1, 1>>>(1, 'c');
  size_of<double><<<1, 1>>>(2, 1);
  unbox<Box<int>><<<1, 1>>>(3, {33});
  multiply<(8 >> 1)><<<1, 1>>>(4, 2.5);
  overloaded<<<1, 1>>>(5, 0);
  overloaded<<<1, 1>>>(6, 0.0f);
  with_default<<<1, 1>>>(7);
  with_default<<<1, 1>>>(8, 80);
  LAUNCH(add, 4, 9, 10);
  LAUNCH_FIXED(10, 1);
  void (*const table[])(int, int) = {add, outer::inner::add};
  table[1]<<<1, 2>>>(11, 3);
  (*table[0])<<<1, 2>>>(12, 3);
  ::outer::inner::add<<<1, 1>>>(13, 13);
  launch(add, 14, 2);
  const int n = 100;
  // clang-format off
  add <<< (n + 31) >> 5,  // blocks
          n > 64 ? 1 << 5 : 16, 0, nullptr >>>
      (15,  // slot
       1);
  // clang-format on
  for (int i = 1; i <= 3; ++i)
    if (i % 2 == 1)
      add<<<i, 1>>>(16, 1);
    else
      add<<<dim3{1, 2}, dim3(2, 2)>>>(17, 1);
  int next = 18;
  add<<<2, 8>>>(next++, 1);  // the argument is evaluated once, not once a thread
  [&] { add<<<1, 1>>>(next, next); }();

  int result[slot_count] = {};
  cudaMemcpyFromSymbol(result, slots, sizeof(result));
  std::printf("text is left alone: add<<<1, 1>>>(0, 1)\n");
  for (const int value : result) std::printf("%d ", value);
  std::printf("\n%s\n", cudaGetErrorName(cudaGetLastError()));
}
