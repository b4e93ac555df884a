#include "driver/gpu_workspace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/errors.hpp"
#include "harness/memory.hpp"

namespace gpulab {
namespace {

// A GPU rounds its allocations up, so a kernel that forgets `if (i < n)` seldom faults. Each output is followed by
// this many poisoned bytes, and they must still be there afterwards. It is room for 1,024 threads of 16 bytes each.
constexpr std::size_t usual_guard_bytes = 16384;

// OpenCL refuses an empty buffer, and a graph with no edges needs one.
constexpr std::size_t smallest_allocation = 16;

}  // namespace

GpuWorkspace::GpuWorkspace(const Request& request, std::size_t free_bytes)
    : Workspace(request), budget_(std::min(free_bytes, request.max_memory.value_or(free_bytes))) {}

void GpuWorkspace::reserve_on_device(std::size_t bytes) {
  if (bytes > budget_ - used_) {
    throw Skip(fmt::format("needs at least {} of device memory, and {} is free",
                           format_bytes(static_cast<double>(used_) + static_cast<double>(bytes)),
                           format_bytes(static_cast<double>(budget_))));
  }
  used_ += bytes;
}

GpuWorkspace::Handle GpuWorkspace::allocate_within_budget(std::size_t bytes) {
  reserve_on_device(bytes);
  try {
    return allocate(std::max(bytes, mark_unwritten_ == nullptr ? smallest_allocation : 1));
  } catch (const Skip&) {
    used_ -= bytes;
    throw;
  }
}

std::size_t GpuWorkspace::guard_bytes() const { return mark_unwritten_ == nullptr ? usual_guard_bytes : 0; }

void GpuWorkspace::poison_on_device(Handle array, std::size_t bytes) {
  if (bytes == 0) return;
  fill(array, bytes, poison_byte);
  if (mark_unwritten_ != nullptr) mark_unwritten_(array, bytes);
}

GpuWorkspace::Handle GpuWorkspace::add_input(std::span<const std::byte> host) {
  inputs_.push_back({allocate_within_budget(host.size()), host});
  return inputs_.back().device;
}

GpuWorkspace::Handle GpuWorkspace::add_output(std::span<std::byte> host) {
  outputs_.push_back({allocate_within_budget(host.size() + guard_bytes()), host});
  return outputs_.back().device;
}

GpuWorkspace::Handle GpuWorkspace::add_scratch(std::size_t bytes) {
  scratch_.push_back({allocate_within_budget(bytes), bytes});
  return scratch_.back().device;
}

bool GpuWorkspace::try_set_up(const Action& set_up) {
  const std::size_t arrays_before = scratch_.size();
  try {
    set_up();
    return true;
  } catch (const Skip&) {
    for (; scratch_.size() > arrays_before; scratch_.pop_back()) {
      release(scratch_.back().device);
      used_ -= scratch_.back().bytes;
    }
    return false;
  }
}

GpuWorkspace::Handle GpuWorkspace::add_zeroed(std::size_t bytes) {
  Handle array = allocate_within_budget(bytes);
  fill(array, bytes, 0);
  return array;
}

void GpuWorkspace::require_on_host(std::size_t bytes, const char* kind) {
  // The driver's pages cannot be swapped out, so taking the last of them would stall the whole machine.
  const std::size_t spare = free_host_memory() / 4 * 3;
  if (bytes > spare) {
    throw Skip(fmt::format("needs {} more of {} host memory, and {} can be spared",
                           format_bytes(static_cast<double>(bytes)), kind, format_bytes(static_cast<double>(spare))));
  }
}

std::span<std::byte> GpuWorkspace::pin(std::size_t bytes) {
  require_on_host(bytes, "pinned");
  note("starts from pinned host memory; pinning is outside the clock");
  return {static_cast<std::byte*>(allocate_pinned(bytes)), bytes};
}

const void* GpuWorkspace::add_pinned_input(std::span<const std::byte> host) {
  const std::span<std::byte> pinned = pin(host.size());
  std::ranges::copy(host, pinned.begin());
  return pinned.data();
}

void* GpuWorkspace::add_pinned_output(std::span<std::byte> host) {
  const std::span<std::byte> pinned = pin(host.size());
  add_host_output(pinned, host);
  return pinned.data();
}

void GpuWorkspace::add_host_output(std::span<std::byte> place, std::span<std::byte> host) {
  poison_before_each_run(place);
  outputs_on_host_.push_back({place, host});
}

void GpuWorkspace::adopt(GpuWorkspace& companion) {
  companion.mark_unwritten_ = mark_unwritten_;
  companions_.push_back(&companion);
}

unsigned GpuWorkspace::choose_block_size(unsigned preferred, std::size_t limit) {
  const unsigned size = choose_width(static_cast<unsigned>(std::min<std::size_t>(preferred, limit)));
  if (size > limit) throw Skip(fmt::format("this device allows blocks of at most {} threads, not {}", limit, size));
  return size;
}

void GpuWorkspace::upload() {
  for (GpuWorkspace* companion : companions_) companion->upload();
  for (const auto& input : inputs_) {
    if (!input.host.empty()) copy_to_device(input.device, input.host);
  }
}

void GpuWorkspace::download() {
  for (GpuWorkspace* companion : companions_) companion->download();
  for (const auto& output : outputs_) {
    if (!output.host.empty()) copy_to_host(output.host, output.device, 0);
  }
}

void GpuWorkspace::poison_device_inputs() {
  for (GpuWorkspace* companion : companions_) companion->poison_device_inputs();
  for (const auto& input : inputs_) poison_on_device(input.device, input.host.size());
}

void GpuWorkspace::poison_device_outputs() {
  for (GpuWorkspace* companion : companions_) companion->poison_device_outputs();
  for (const auto& output : outputs_) poison_on_device(output.device, output.host.size() + guard_bytes());
  // Scratch too: what the last run left there would hide a read that comes before its write.
  for (const Scratch& array : scratch_) poison_on_device(array.device, array.bytes);
}

void GpuWorkspace::poison_host_copies_of_outputs() {
  for (GpuWorkspace* companion : companions_) companion->poison_host_copies_of_outputs();
  for (const auto& output : outputs_) poison(output.host);
}

void GpuWorkspace::collect_host_outputs() {
  for (const HostOutput& output : outputs_on_host_) std::ranges::copy(output.place, output.host.begin());
}

void GpuWorkspace::check_guards() {
  for (GpuWorkspace* companion : companions_) companion->check_guards();
  for (const auto& output : outputs_) {
    std::vector<std::byte> guard(guard_bytes());
    copy_to_host(guard, output.device, output.host.size());
    if (std::ranges::any_of(guard, [](std::byte value) { return value != std::byte{poison_byte}; })) {
      throw WrongAnswer("it wrote past the end of its output: does every thread check that its index is in range?");
    }
  }
}

}  // namespace gpulab
