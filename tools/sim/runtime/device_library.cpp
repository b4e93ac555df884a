#include "device_library.hpp"

#include <fmt/core.h>

#include <cstdarg>

#include "api_call.hpp"
#include "barriers.hpp"
#include "forever.hpp"
#include "host_access.hpp"
#include "kernel_access.hpp"
#include "races.hpp"
#include "standalone.hpp"
#include "warp_ops.hpp"

namespace gpulab::sim {
namespace {

struct DeviceOutput {
  std::string text;
  const Site* first_site = nullptr;
};

// A GPU's buffer is smaller still. Without a limit, a printf in an endless loop would take all the memory.
constexpr std::size_t most_output_bytes = std::size_t{64} << 20;
constexpr unsigned steps_per_printf = 200;

// A kernel's printf returns the number of its arguments.
int count_arguments(std::string_view format) {
  int count = 0;
  for (std::size_t i = format.find('%'); i != std::string_view::npos; i = format.find('%', i + 2))
    count += format.substr(i, 2) != "%%" ? 1 : 0;
  return count;
}

int print_in_kernel(const char* format, std::va_list arguments, const void* return_address) {
  // The lanes of a warp print each line together, in lane order.
  meet(State::at_warp_op, {.op = WarpOp::converge}, return_address);
  const Site* site = current_site(return_address);
  if (running->undefined.shuffle != nullptr && !running->undefined.offered)
    store_after_undefined_shuffle(*running, site);
  grid->steps += steps_per_printf;

  DeviceOutput& output = forever<DeviceOutput>();
  if (output.text.empty()) output.first_site = site;
  char* line = nullptr;
  if (const int length = vasprintf(&line, format, arguments); length >= 0) {
    if (output.text.size() < most_output_bytes) output.text.append(line, static_cast<std::size_t>(length));
    std::free(line);
  }
  return count_arguments(format);
}

// Clang copies and clears structs through these calls too, and does not say how they are aligned.
void check_range(const void* address, std::size_t bytes, Action action, const void* return_address) {
  if (bytes == 0) return;
  if (running == nullptr) {
    if (is_watched_on_host(address)) check_host_range(address, bytes, action, return_address);
  } else if (!Fiber::is_on_a_stack(address)) {
    const bool is_one_piece =
        bytes <= 16 && std::has_single_bit(bytes) && reinterpret_cast<std::uintptr_t>(address) % bytes == 0;
    // A copy is a read and a write, so it needs two sites. Any address inside the call instruction has the same line.
    Site* site = current_site(static_cast<const char*>(return_address) - (action == Action::read ? 1 : 0));
    check_kernel_access(*running, site, action, address, bytes, is_one_piece ? bytes : piece_of_struct(bytes));
  }
}

void* move_bytes(void* to, const void* from, std::size_t bytes, const void* return_address) {
  check_range(from, bytes, Action::read, return_address);
  check_range(to, bytes, Action::write, return_address);
  return std::memmove(to, from, bytes);
}

void* set_bytes(void* to, int value, std::size_t bytes, const void* return_address) {
  check_range(to, bytes, Action::write, return_address);
  return std::memset(to, value, bytes);
}

void* allocate_in_kernel(std::size_t bytes, const char* name, const void* return_address) {
  const Region* region =
      allocate(Space::global, bytes, grid->device, {.site = current_site(return_address), .name = name});
  return region == nullptr ? nullptr : region->base;
}

void* noted(void* object, std::size_t bytes) {
  note_heap_object(object, bytes);
  return object;
}

// True if it is the C library's to free.
bool begin_free(void* object, const void* return_address) {
  Region* region = region_near(object);
  if (region == nullptr && (running == nullptr || object == nullptr)) {
    forget_heap_object(object);
    return true;
  }
  const auto lock = lock_runtime();
  const Site* site = current_site(return_address);
  if (running == nullptr) {
    report(Kind::bad_free, site,
           {fmt::format("The host's free or delete is given {}.", region->describe()),
            "cudaFree goes with cudaMalloc and cudaMallocManaged, and cudaFreeHost with cudaMallocHost."});
    print_findings();
  } else if (region == nullptr || region->base != object || region->is_variable() || region->freed_at != nullptr ||
             !std::string_view(region->allocated.name).ends_with("in a kernel")) {
    report(Kind::bad_free, site,
           {fmt::format("In {} frees what no kernel allocated, or what has been freed already.", name_of(*running)),
            "free each allocation once, on the side that made it."});
  } else {
    settle_pending_store(*running);
    release(*region, site);
  }
  return false;
}

}  // namespace

void flush_device_output() {
  const std::string text = std::exchange(forever<DeviceOutput>().text, {});
  std::fwrite(text.data(), 1, text.size(), stdout);
}

void report_lost_output() {
  const DeviceOutput& output = forever<DeviceOutput>();
  if (output.text.empty() || has_faulted()) return;
  report(Kind::not_waited_for, output.first_site,
         {"A kernel prints here, but the program ends without waiting for it, so nothing appears.",
          "call cudaDeviceSynchronize() after the launch."});
}

}  // namespace gpulab::sim

using namespace gpulab::sim;

extern "C" {

// <cassert> hides it when NDEBUG is defined.
[[noreturn]] void __assert_fail(const char* condition, const char* file, unsigned line, const char* function) noexcept;

int __wrap_printf(const char* format, ...) {  // NOLINT(modernize-avoid-variadic-functions)
  std::va_list arguments;
  va_start(arguments, format);
  const int result = running != nullptr ? print_in_kernel(format, arguments, __builtin_return_address(0))
                                        : std::vprintf(format, arguments);
  va_end(arguments);
  return result;
}

void __wrap___assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
  if (running == nullptr) __assert_fail(condition, file, line, function);
  report(Kind::failed_assert, current_site(__builtin_return_address(0)),
         {fmt::format("In {} finds that `{}` is false.", name_of(*running), condition), ""});
  fault(cudaErrorAssert);
}

clock_t __wrap_clock() { return running != nullptr ? static_cast<clock_t>(clock64()) : clock(); }

void* __wrap_memcpy(void* to, const void* from, std::size_t bytes) {
  return move_bytes(to, from, bytes, __builtin_return_address(0));
}
void* __wrap_memset(void* to, int value, std::size_t bytes) {
  return set_bytes(to, value, bytes, __builtin_return_address(0));
}
[[gnu::alias("__wrap_memcpy")]] void* __wrap_memmove(void* to, const void* from, std::size_t bytes);
[[gnu::alias("__wrap_memcpy")]] void* __tsan_memcpy(void* to, const void* from, std::size_t bytes);
[[gnu::alias("__wrap_memcpy")]] void* __tsan_memmove(void* to, const void* from, std::size_t bytes);
[[gnu::alias("__wrap_memset")]] void* __tsan_memset(void* to, int value, std::size_t bytes);

void* __wrap_malloc(std::size_t bytes) {
  return running != nullptr ? allocate_in_kernel(bytes, "malloc in a kernel", __builtin_return_address(0))
                            : noted(std::malloc(bytes), bytes);
}
void* __wrap_calloc(std::size_t count, std::size_t bytes) { return noted(std::calloc(count, bytes), count * bytes); }
void* __wrap_realloc(void* object, std::size_t bytes) {
  forget_heap_object(object);
  return noted(std::realloc(object, bytes), bytes);
}
void __wrap_free(void* object) {
  if (begin_free(object, __builtin_return_address(0))) std::free(object);
}

// new, new[], delete and delete[]. The sized forms of delete pass a second argument, which is not needed.
void* __wrap__Znwm(std::size_t bytes) {
  return running != nullptr ? allocate_in_kernel(bytes, "new in a kernel", __builtin_return_address(0))
                            : noted(operator new(bytes), bytes);
}
void __wrap__ZdlPv(void* object) {
  if (begin_free(object, __builtin_return_address(0))) operator delete(object);
}
[[gnu::alias("__wrap__Znwm")]] void* __wrap__Znam(std::size_t bytes);
[[gnu::alias("__wrap__ZdlPv")]] void __wrap__ZdaPv(void* object);
[[gnu::alias("__wrap__ZdlPv")]] void __wrap__ZdlPvm(void* object);
[[gnu::alias("__wrap__ZdlPv")]] void __wrap__ZdaPvm(void* object);
}

// The device's clock counts the simulator's steps. It serves a loop that waits, and measures nothing.
long long clock64() {
  running_thread(__builtin_return_address(0));
  constexpr long long cycles_per_look = 1000;
  static long long looks = 0;
  report(Kind::no_time, current_site(__builtin_return_address(0)), nullptr,
         [] { return Explanation{"The device's clock only counts how often it is read.", ""}; });
  return ++looks * cycles_per_look;
}

void __nanosleep(unsigned /*nanoseconds*/) {
  running_thread(__builtin_return_address(0)).impatience += polling_impatience / 4;
}

void __trap() {
  const void* return_address = __builtin_return_address(0);
  report(Kind::failed_assert, current_site(return_address),
         {fmt::format("In {} calls __trap().", name_of(running_thread(return_address))), ""});
  fault(cudaErrorLaunchFailure);
}
