// What the source pass turns CUDA's own syntax into. No program names any of this itself.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "gpulab_sim/runtime_types.hpp"
#include "gpulab_sim/vector_types.hpp"

namespace gpulab::sim {

// `add<<<grid, block>>>(a, b)` becomes `(configure(grid, block), add(a, b))`, so C++ itself picks the overload and
// converts the arguments, once and on the host.
void configure(dim3 blocks, dim3 threads, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr);

struct Kernel {
  const char* name;
  int max_threads;
  void (*run_thread)(const void* arguments);
  const void* arguments;
  std::size_t argument_bytes;
  const void* code;  // any address inside the __global__ function
};

void launch(const Kernel& kernel);

// CUDA gives each thread the bytes of the arguments, and runs no constructor or destructor for them. Copying them is
// the simulator's work and not the program's, so it is not watched.
void copy_arguments(void* to, const void* from, std::size_t bytes);

// GCC shows no access for a struct that is passed by value, unless the call is inlined. Hence `flatten`.
template <class Body>
[[gnu::flatten]] void run_thread(const void* arguments) {
  alignas(Body) char own[sizeof(Body)];
  copy_arguments(own, arguments, sizeof(Body));
  (*reinterpret_cast<Body*>(own))();
}

// The body of a __global__ function becomes a lambda that holds its arguments, and is handed to this.
template <class Body>
[[gnu::noinline]] void launch(const char* name, int max_threads, Body body) {
  launch({name, max_threads, run_thread<Body>, &body, sizeof(Body), __builtin_return_address(0)});
}

constexpr int launch_bounds(int max_threads = 1024, int /*least_blocks*/ = 0, int /*cluster*/ = 0) {
  return max_threads;
}

// Stands before a kernel's closing brace. It tells a thread that went past a barrier from one that returned early.
void reach_end();

// Chooses between the two forms that __CUDA_ARCH__ gives a __host__ __device__ function.
bool is_on_device();

// cudaLaunchKernel takes a kernel as void*. Its parameter types are noted before the cast loses them.
using Caller = void (*)(const void* kernel, void** arguments);
void remember(const void* kernel, Caller caller);

template <class... Parameters, std::size_t... index>
void call(void (*kernel)(Parameters...), void** arguments, std::index_sequence<index...> /*indexes*/) {
  kernel(*static_cast<std::remove_reference_t<Parameters>*>(arguments[index])...);
}

template <class... Parameters>
const void* address_of(void (*kernel)(Parameters...)) {
  remember(reinterpret_cast<const void*>(kernel), [](const void* untyped, void** arguments) {
    call(reinterpret_cast<void (*)(Parameters...)>(const_cast<void*>(untyped)), arguments,
         std::index_sequence_for<Parameters...>());
  });
  return reinterpret_cast<const void*>(kernel);
}

template <class Pointer>
Pointer remembered(Pointer kernel) {
  if constexpr (std::is_function_v<std::remove_pointer_t<Pointer>>) address_of(kernel);
  return kernel;
}

// Comes before a plain variable that is given to cudaMemcpy, so that the copy knows how large it is.
void note_extent(const volatile void* object, std::size_t bytes);

enum class Space : unsigned char { global, managed, pinned, constant, shared };

// Each __shared__, __device__, __constant__ or __managed__ variable gets a place with nothing near it, so that an index
// out of bounds can be traced to it. Its name becomes a reference to that place.
inline constexpr std::size_t variable_margin = 1 << 18;

template <class T>
struct Place {
  constexpr Place() : none() {}
  ~Place() {}  // NOLINT(modernize-use-equals-default): that would be deleted if T has a destructor

  char before[variable_margin]{};
  union {
    alignas(256) char none;
    T value;
  };
  char after[variable_margin]{};
};

struct Declaration {
  Space space;
  const char* name;
  const volatile void* initial_value;
};

struct Layout {
  std::size_t bytes;
  std::size_t element_bytes;
  std::size_t extents[3];  // 0 for those that it lacks
  bool is_const;
};

template <class T>
inline constexpr Layout layout_of{sizeof(T),
                                  sizeof(std::remove_all_extents_t<T>),
                                  {std::extent_v<T, 0>, std::extent_v<T, 1>, std::extent_v<T, 2>},
                                  std::is_const_v<T>};

bool declare(const Declaration& declaration, const Layout& layout, void* place);

template <class T, class Tag>
struct Variable {
  static inline Place<std::remove_cv_t<T>> place;
  static inline const bool is_declared = declare(Tag::declaration(), layout_of<T>, &place.none);
};

template <class T, class Tag>
constexpr T& variable() {
  static_cast<void>(&Variable<T, Tag>::is_declared);  // a member of a template exists only if it is used
  return Variable<T, Tag>::place.value;
}

// All `extern __shared__` arrays start here.
inline constexpr std::size_t most_dynamic_shared_bytes = std::size_t{227} * 1024;
extern Place<char[most_dynamic_shared_bytes]> dynamic_shared;

}  // namespace gpulab::sim
