#include "cuda/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/prefetch.hpp"

namespace gpulab::cuda {

cudaStream_t Workspace::stream() {
  const OnDevice here(device_index());
  return streams_.emplace_back(make_stream()).get();
}

Workspace& Workspace::on_device(unsigned index) {
  if (static_cast<int>(index) == device_index()) return *this;
  for (const auto& other : on_other_devices_) {
    if (static_cast<int>(index) == other->device_index()) return *other;
  }
  const OnDevice there(static_cast<int>(index));
  Device& device = device_.other(index);
  Request within_means = request();
  const std::size_t room = device.free_memory() - std::min(device.free_memory(), device.bytes_to_flush());
  within_means.max_memory = std::min(room, request().max_memory.value_or(room));
  adopt(*on_other_devices_.emplace_back(std::make_unique<Workspace>(device, within_means)));
  return *on_other_devices_.back();
}

unsigned Workspace::block_size(unsigned preferred) {
  return choose_block_size(preferred, static_cast<std::size_t>(properties().maxThreadsPerBlock));
}

unsigned Workspace::checked_grid(std::size_t blocks) const {
  if (blocks > static_cast<std::size_t>(properties().maxGridSize[0])) {
    throw Skip(fmt::format("needs {} blocks, and a grid holds at most {}", blocks, properties().maxGridSize[0]));
  }
  return static_cast<unsigned>(blocks);
}

unsigned Workspace::resident_blocks(unsigned block_size) const {
  const int per_multiprocessor = std::min(properties().maxThreadsPerMultiProcessor / static_cast<int>(block_size),
                                          properties().maxBlocksPerMultiProcessor);
  return static_cast<unsigned>(per_multiprocessor * properties().multiProcessorCount);
}

void Workspace::flush_cache() {
  for (const auto& other : on_other_devices_) {
    other->flush_cache();
    other->wait();  // the clock's start is queued behind our own flush, but not behind theirs
  }
  const OnDevice here(device_index());
  device_.flush_cache();
}

void Workspace::wait() {
  for (const auto& other : on_other_devices_) other->wait();
  const OnDevice here(device_index());
  // A launch returns no error code of its own. If CUDA refused one, this is where it shows.
  const cudaError_t a_kernel_launch = cudaGetLastError();
  CUDA_CHECK(a_kernel_launch);
  CUDA_CHECK(cudaDeviceSynchronize());
}

Workspace::Handle Workspace::allocate(std::size_t bytes) {
  const OnDevice here(device_index());
  void* array = nullptr;
  const cudaError_t allocating = cudaMalloc(&array, bytes);
  // The free memory was counted earlier. A desktop, or another program, may have taken some since.
  if (allocating == cudaErrorMemoryAllocation) {
    cudaGetLastError();  // or wait() would blame the next launch
    throw Skip(fmt::format("the device has no room for a further {} bytes", bytes));
  }
  CUDA_CHECK(allocating);
  return arrays_.emplace_back(array).get();
}

void Workspace::release(Handle array) {
  const OnDevice here(device_index());
  std::erase_if(arrays_, [&](const DeviceMemory& own) { return own.get() == array; });
}

void* Workspace::allocate_pinned(std::size_t bytes) {
  try {
    return pinned_arrays_.emplace_back(make_pinned_memory(bytes)).get();
  } catch (const std::runtime_error& error) {
    throw Skip(fmt::format("the system would not pin {} bytes: {}", bytes, error.what()));
  }
}

std::span<std::byte> Workspace::allocate_managed(std::size_t bytes) {
  if (properties().concurrentManagedAccess == 0) {
    throw Skip("this device cannot move managed memory page by page; under Windows and WSL, none can");
  }
  // CUDA would grant more than the device holds, and then spend its time moving pages out to make room.
  reserve_on_device(bytes);
  require_on_host(bytes, "managed");
  note("starts from managed memory whose pages are all on the host; putting them there is outside the clock");
  const OnDevice here(device_index());
  void* array = nullptr;
  CUDA_CHECK(cudaMallocManaged(&array, bytes));
  arrays_.emplace_back(array);
  return managed_arrays_.emplace_back(static_cast<std::byte*>(array), bytes);
}

const void* Workspace::add_managed_input(std::span<const std::byte> host) {
  const std::span<std::byte> managed = allocate_managed(host.size());
  std::ranges::copy(host, managed.begin());
  return managed.data();
}

void* Workspace::add_managed_output(std::span<std::byte> host) {
  const std::span<std::byte> managed = allocate_managed(host.size());
  add_host_output(managed, host);
  return managed.data();
}

void Workspace::return_managed_memory() {
  if (managed_arrays_.empty()) return;
  const OnDevice here(device_index());
  for (const std::span<std::byte> array : managed_arrays_) prefetch(array.data(), array.size(), cudaCpuDeviceId);
  wait();
}

void Workspace::copy_to_device(Handle to, std::span<const std::byte> from) {
  const OnDevice here(device_index());
  CUDA_CHECK(cudaMemcpy(to, from.data(), from.size(), cudaMemcpyHostToDevice));
}

void Workspace::copy_to_host(std::span<std::byte> to, Handle from, std::size_t offset) {
  const OnDevice here(device_index());
  CUDA_CHECK(cudaMemcpy(to.data(), static_cast<std::byte*>(from) + offset, to.size(), cudaMemcpyDeviceToHost));
}

void Workspace::fill(Handle array, std::size_t bytes, unsigned char value) {
  const OnDevice here(device_index());
  CUDA_CHECK(cudaMemset(array, value, bytes));
}

}  // namespace gpulab::cuda
