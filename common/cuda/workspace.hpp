// What a CUDA variant can ask of the harness. All that it hands out lives as long as the variant does.
#pragma once

#include <vector>

#include "cuda/device.hpp"
#include "driver/gpu_workspace.hpp"
#include "harness/errors.hpp"

namespace gpulab::cuda {

inline constexpr unsigned warp_size = 32;

class Workspace : public GpuWorkspace {
 public:
  Workspace(Device& device, const Request& request) : GpuWorkspace(request, device.free_memory()), device_(device) {}

  // Device arrays. The harness copies inputs in and outputs out, and poisons outputs and scratch before each run.
  template <class T>
  T* input(const std::vector<T>& host) {
    return static_cast<T*>(add_input(std::as_bytes(std::span(host))));
  }
  template <class T>
  T* output(std::vector<T>& host) {
    return static_cast<T*>(add_output(std::as_writable_bytes(std::span(host))));
  }
  template <class T>
  T* scratch(std::size_t count) {
    return static_cast<T*>(add_scratch(count * sizeof(T)));
  }
  // Zero when allocated and never touched again: each run must leave it ready for the next.
  template <class T>
  T* zeroed(std::size_t count) {
    return static_cast<T*>(add_zeroed(count * sizeof(T)));
  }

  // Managed memory: a copy of an input, or a place for the answer. Each run finds all its pages on the host.
  template <class T>
  const T* managed_input(const std::vector<T>& host) {
    return static_cast<const T*>(add_managed_input(std::as_bytes(std::span(host))));
  }
  template <class T>
  T* managed_output(std::vector<T>& host) {
    return static_cast<T*>(add_managed_output(std::as_writable_bytes(std::span(host))));
  }

  cudaStream_t stream();

  // The workspace for arrays on device `index`, which is this one if that is our own device.
  Workspace& on_device(unsigned index);
  int device_index() const { return device_.index(); }
  // cudaMemcpyPeer works either way: straight from `peer` if this returns true, and else through the host's memory.
  bool enable_peer_access(int peer) { return device_.enable_peer_access(peer); }

  // --block-size, or else `preferred`.
  unsigned block_size(unsigned preferred = 256);
  // The largest blocks that can still fill a multiprocessor: two of them do.
  unsigned large_block() const { return static_cast<unsigned>(properties().maxThreadsPerMultiProcessor) / 2; }
  // The blocks that it takes to give each of `threads` threads a place.
  unsigned blocks_for(std::size_t threads, unsigned block_size) const {
    return checked_grid(divide_up(threads, block_size));
  }
  // `blocks`, narrowed as a launch needs it. Throws Skip if no grid can be that large.
  unsigned checked_grid(std::size_t blocks) const;
  // The blocks that the whole device can hold at one time, if registers and shared memory allow.
  unsigned resident_blocks(unsigned block_size) const;
  const cudaDeviceProp& properties() const { return device_.properties(); }

  void return_managed_memory() override;
  void wait() override;
  void flush_cache() override;
  double time_ms(const Action& action) override { return device_.time_ms(action); }

 private:
  Handle allocate(std::size_t bytes) override;
  void release(Handle array) override;
  void* allocate_pinned(std::size_t bytes) override;
  void copy_to_device(Handle to, std::span<const std::byte> from) override;
  void copy_to_host(std::span<std::byte> to, Handle from, std::size_t offset) override;
  void fill(Handle array, std::size_t bytes, unsigned char value) override;

  std::span<std::byte> allocate_managed(std::size_t bytes);
  const void* add_managed_input(std::span<const std::byte> host);
  void* add_managed_output(std::span<std::byte> host);

  Device& device_;
  std::vector<std::unique_ptr<Workspace>> on_other_devices_;
  std::vector<DeviceMemory> arrays_;
  std::vector<PinnedMemory> pinned_arrays_;
  std::vector<std::span<std::byte>> managed_arrays_;  // arrays_ owns them
  std::vector<Stream> streams_;
};

}  // namespace gpulab::cuda
