// Every atomic function on each of its integer and floating-point types. No result depends on the threads' order.
#include <cstdio>

template <typename T>
struct Cells {
  T sum = 0, low = 50, high = 50, ands = ~T{0}, ors = 0, xors = 0, swapped = 7, taken = 0, claimed = 0, winners = 0;
};

struct Others {
  int difference = 0;
  unsigned unsigned_difference = 0, up = 0, down = 0, scoped = 0, from_shared = 0;
  long long low = 0, high = 0;
  float sum = 0, swapped = 0.5f, taken = 0;
  double precise_sum = 0;
  unsigned long long largest = 0;
  unsigned short half_word = 0;
};

template <typename T>
__global__ void integers(Cells<T>* cells, T scale) {
  const T i = static_cast<T>(blockIdx.x) * 64 + static_cast<T>(threadIdx.x);
  const T value = (i - 20) * scale;
  atomicAdd(&cells->sum, value);
  atomicMin(&cells->low, value);
  atomicMax(&cells->high, value);
  atomicAnd(&cells->ands, ~(T{1} << (i % 10 * 2)));
  atomicOr(&cells->ors, i * scale);
  atomicXor(&cells->xors, i * i * i);
  atomicAdd(&cells->taken, atomicExch(&cells->swapped, i));
  if (atomicCAS(&cells->claimed, T{0}, i + 1) == 0) atomicAdd(&cells->winners, T{1});
}

// The usual way to build a missing atomic: the plain read is only a first guess, which atomicCAS checks.
__device__ void store_max(unsigned long long* bits, double value) {
  unsigned long long seen = *bits;
  unsigned long long assumed = 0;
  do {
    assumed = seen;
    const double larger = fmax(value, __longlong_as_double(static_cast<long long>(assumed)));
    seen = atomicCAS(bits, assumed, __double_as_longlong(larger));
  } while (seen != assumed);
}

__global__ void others(Others* cells) {
  __shared__ unsigned count;
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicSub(&cells->difference, i);
  atomicSub(&cells->unsigned_difference, 1U);
  atomicInc(&cells->up, 9);
  atomicDec(&cells->down, 9);
  atomicAdd_system(&cells->scoped, atomicAdd_block(&count, 1U));
  atomicMin(&cells->low, (i - 20) * (1LL << 33));
  atomicMax(&cells->high, (i - 20) * (1LL << 33));
  atomicAdd(&cells->sum, 0.25f * static_cast<float>(i));
  atomicAdd(&cells->taken, atomicExch(&cells->swapped, static_cast<float>(i)));
  atomicAdd(&cells->precise_sum, 1e9 + 0.125 * i);
  store_max(&cells->largest, i * 37 % 101);
  atomicCAS(&cells->half_word, static_cast<unsigned short>(0), static_cast<unsigned short>(60000));
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(&cells->from_shared, count);
}

template <typename State, typename... Arguments>
State run(void (*kernel)(State*, Arguments...), Arguments... arguments) {
  State state;
  State* on_device = nullptr;
  cudaMalloc(&on_device, sizeof(State));
  cudaMemcpy(on_device, &state, sizeof(State), cudaMemcpyHostToDevice);
  kernel<<<3, 64>>>(on_device, arguments...);
  cudaMemcpy(&state, on_device, sizeof(State), cudaMemcpyDeviceToHost);
  cudaFree(on_device);
  return state;
}

template <typename T>
void show_integers(const char* name, T scale) {
  const auto c = run(integers<T>, scale);
  const T values[] = {c.sum, c.low, c.high, c.ands, c.ors, c.xors, c.swapped + c.taken, c.winners};
  std::printf("%s:", name);
  for (const T value : values) std::printf(" %lld", static_cast<long long>(value));
  std::printf("\n");
}

int main() {
  show_integers("int", 3);
  show_integers("unsigned", 3U);
  show_integers("unsigned long long", 1ULL << 34);
  const Others o = run(others);
  std::printf("sub %d %u, inc %u, dec %u\n", o.difference, o.unsigned_difference, o.up, o.down);
  std::printf("scoped %u, shared %u, long long %lld %lld\n", o.scoped, o.from_shared, o.low, o.high);
  std::printf("float %.2f %.2f, double %.3f\n", o.sum, o.swapped + o.taken, o.precise_sum);
  std::printf("cas %llx %d\n", o.largest, o.half_word);
}
