#include "printing.hpp"

#include <printf.h>

#include <cstdarg>

#include "api_call.hpp"
#include "barriers.hpp"
#include "forever.hpp"
#include "host_access.hpp"
#include "kernel_access.hpp"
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

// The C library reads the strings for %s, where we cannot watch. Returns the number of arguments.
template <class Check>
std::size_t check_strings(const char* format, std::va_list arguments, const Check& check) {
  std::array<int, 32> types{};
  const std::size_t count = parse_printf_format(format, types.size(), types.data());
  std::va_list rest;
  va_copy(rest, arguments);
  // NOLINTBEGIN(bugprone-branch-clone): the types differ
  for (const int type : std::span(types).first(std::min(count, types.size()))) {
    if (type == PA_STRING)
      check(va_arg(rest, const char*));
    else if (type == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE))
      va_arg(rest, long double);
    else if (type == PA_DOUBLE || type == PA_FLOAT)
      va_arg(rest, double);
    else
      va_arg(rest, long);
  }
  // NOLINTEND(bugprone-branch-clone)
  va_end(rest);
  return count;
}

int print_on_host(const char* format, std::va_list arguments, const void* return_address) {
  check_strings(format, arguments, [&](const char* text) {
    if (is_watched_on_host(text)) check_host_access(text, 1, Action::read, return_address);
  });
  return std::vprintf(format, arguments);
}

// Unlike the host's, it returns the number of its arguments.
int print_in_kernel(const char* format, std::va_list arguments, const void* return_address) {
  // The lanes of a warp print each line together, in lane order.
  meet(State::at_warp_op, {.op = WarpOp::converge}, return_address);
  const Site* site = current_site(return_address);
  if (running->undefined.shuffle != nullptr && !running->undefined.offered)
    store_after_undefined_shuffle(*running, site);
  const std::size_t count = check_strings(format, arguments, [&](const char* text) {
    if (text != nullptr && !Fiber::is_on_a_stack(text)) admit(*running, site, Action::read, text, 1);
  });
  grid->steps += steps_per_printf;

  auto& output = forever<DeviceOutput>();
  if (output.text.empty()) output.first_site = site;
  char* line = nullptr;
  if (const int length = vasprintf(&line, format, arguments); length >= 0) {
    if (output.text.size() < most_output_bytes) output.text.append(line, static_cast<std::size_t>(length));
    std::free(line);
  }
  return static_cast<int>(count);
}

}  // namespace

void flush_device_output() {
  const std::string text = std::exchange(forever<DeviceOutput>().text, {});
  std::fwrite(text.data(), 1, text.size(), stdout);
}

void drop_device_output() { forever<DeviceOutput>().text.clear(); }

void report_lost_output() {
  const auto& output = forever<DeviceOutput>();
  if (output.text.empty() || has_faulted()) return;
  report(Kind::not_waited_for, output.first_site,
         {"A kernel prints here, but the program ends without waiting for it, so nothing appears.",
          "call cudaDeviceSynchronize() after the launch."});
}

}  // namespace gpulab::sim

extern "C" int __wrap_printf(const char* format, ...) {  // NOLINT(modernize-avoid-variadic-functions)
  using namespace gpulab::sim;
  std::va_list arguments;
  va_start(arguments, format);
  const int result =
      (running != nullptr ? print_in_kernel : print_on_host)(format, arguments, __builtin_return_address(0));
  va_end(arguments);
  return result;
}
