#include "measuring.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "cost/gpu.hpp"
#include "cost/l2.hpp"
#include "for_exercises.hpp"
#include "memory/memory.hpp"
#include "standalone.hpp"
#include "support/settings.hpp"

namespace gpulab::sim {
namespace {

// A launch or a copy takes the simulator about as long as this many steps.
constexpr std::uint64_t steps_per_call = 2000;
// A host that has been sent less than this has seen only flags and counts.
constexpr std::uint64_t bytes_for_flags = 1024;

struct Measurement {
  double start = 0;
  double engines_at_start = 0;
  std::optional<Usage> ended;
};

// They are read as the library loads, before the program could change its environment.
const std::uint64_t budget = step_budget.value();
const bool takes_glimpses = skip_kernels.value() != 0;

// A few blocks leave most of a GPU idle, so their steps show sooner that the time will be hopeless.
std::uint64_t weight_of(std::uint64_t blocks) { return blocks < 8 ? 16 : 1; }

void spend_steps(std::uint64_t steps) {
  usage().steps += steps;
  usage().is_over_budget = budget != 0 && usage().steps > budget;
  if (usage().is_over_budget) end_over_budget();
}

// One value of up to 8 bytes, again and again.
bool is_fill(std::span<const std::byte> bytes) {
  constexpr std::size_t period = 8;
  return bytes.size() > period && std::equal(bytes.begin() + period, bytes.end(), bytes.begin());
}

// A real program allocates once and calls its function often. So an answer that needs a spare array is no slower.
void spend_on_allocator() {
  if (free_allocations.value() == 0) spend_on_host(gpu().allocation_us * 1e-6);
}

}  // namespace

void label_allocation(const void* allocation, const char* label) { find_region(allocation)->label = label; }

void begin_measuring() {
  l2_of(0).fill_with_other_data();
  forever<Measurement>().start = seconds_until_idle();
  forever<Measurement>().engines_at_start = seconds_of_all_engines();
  usage() = {.is_complete = false};
}

void end_measuring() {
  usage().is_complete = true;
  forever<Measurement>().ended = measured_usage();
}

Usage measured_usage() {
  Usage so_far = usage();
  so_far.seconds = seconds_until_idle() - forever<Measurement>().start;
  const double one_by_one = seconds_of_all_engines() - forever<Measurement>().engines_at_start;
  if (one_by_one > so_far.seconds) so_far.overlap = 100 * (1 - so_far.seconds / one_by_one);
  return forever<Measurement>().ended.value_or(so_far);
}

void account_for_copy(const Cost& cost) {
  Usage& used = usage();
  ++used.copies;
  used.copy_seconds += cost.seconds;
  if (cost.engine == Engine::copy_out) used.bytes_to_host += cost.bytes, used.bytes_seen += cost.bytes;
  if (cost.engine == Engine::copy_in) used.bytes_to_device += cost.bytes;
  spend_steps(steps_per_call);
}

void account_for_host_data(std::span<const std::byte> span, std::uint64_t bytes) {
  if (usage().bytes_seen >= bytes_for_flags && !is_fill(span))
    usage().bytes_sent_back = std::max(usage().bytes_sent_back, bytes);
}

void account_for_given_array(const Region& array) {
  constexpr std::size_t pieces = 32;
  constexpr std::size_t piece_bytes = 32;
  if (!takes_glimpses || array.size < pieces * piece_bytes) return;
  // An array may be far larger than its contents.
  std::size_t used = array.size;
  const auto is_unused = [&](std::size_t offset) { return is_fill({array.data + offset, piece_bytes}); };
  while (used >= 2 * pieces * piece_bytes && is_unused(used / 2) && is_unused(used / 4 * 3)) used /= 2;
  const std::size_t stride = used / pieces / piece_bytes * piece_bytes;
  Glimpse& glimpse = usage().glimpses[array.address] = {used, {}};
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    const std::span bytes(reinterpret_cast<const unsigned char*>(array.data) + piece * stride, piece_bytes);
    glimpse.pieces.push_back(fmt::format("{:02x}", fmt::join(bytes, "")));
  }
}

void account_for_allocation() { ++usage().allocations, spend_on_allocator(); }
void account_for_freeing() { spend_on_allocator(); }

std::uint64_t steps_allowed(std::uint64_t blocks) {
  return budget == 0 ? UINT64_MAX : (budget - usage().steps) / weight_of(blocks);
}

void account_for_launch(std::uint64_t blocks, std::uint64_t steps) {
  spend_steps(steps_per_call + steps * weight_of(blocks));
}

// Managed and pinned memory need no copy, so the host gives those with the launch.
void account_for_skipped_launch(std::span<const std::byte> arguments) {
  for (std::size_t at = 0; at + sizeof(Address) <= arguments.size(); at += sizeof(Address)) {
    Address pointer = 0;
    std::memcpy(&pointer, &arguments[at], sizeof pointer);
    const Region* array = find_region(pointer);
    if (array != nullptr && array->host_can_reach() && array->freed_at == nullptr) account_for_given_array(*array);
  }
  spend_steps(steps_per_call);
}

}  // namespace gpulab::sim
