// The bookkeeping that CUDA and OpenCL share: which device array mirrors which host array, and how much memory is
// left. A back end supplies only the calls that allocate, copy and fill.
#pragma once

#include "harness/workspace.hpp"

namespace gpulab {

class GpuWorkspace : public Workspace {
 public:
  // Page-locked host memory, for variants that do their own transfers: a copy of an input, or a place for the answer.
  template <class T>
  const T* pinned_input(const std::vector<T>& array) {
    return static_cast<const T*>(add_pinned_input(std::as_bytes(std::span(array))));
  }
  template <class T>
  T* pinned_output(std::vector<T>& array) {
    return static_cast<T*>(add_pinned_output(std::as_writable_bytes(std::span(array))));
  }

  // Whether arrays of so many more bytes would fit on the device, and within --max-memory.
  bool has_room_for(std::size_t bytes) const { return bytes <= budget_ - used_; }

  // For a device that checks every access. Arrays then get no guard to hide an overrun, and poison counts as unwritten.
  void rely_on_device_checks(void (*mark_unwritten)(void* array, std::size_t bytes)) {
    mark_unwritten_ = mark_unwritten;
  }

  bool has_own_memory() const final { return true; }
  void upload() final;
  void download() final;
  void poison_device_inputs() final;
  void poison_device_outputs() final;
  void poison_host_copies_of_outputs() final;
  void collect_host_outputs() final;
  void check_guards() final;

 protected:
  using Handle = void*;  // a device pointer in CUDA, a cl_mem in OpenCL

  GpuWorkspace(const Request& request, std::size_t free_bytes);

  // Each throws Skip if the memory is not there.
  Handle add_input(std::span<const std::byte> host);
  Handle add_output(std::span<std::byte> host);
  Handle add_scratch(std::size_t bytes);
  Handle add_zeroed(std::size_t bytes);

  // For memory that a back end allocates itself. Each throws Skip if there is not that much to spare.
  void reserve_on_device(std::size_t bytes);
  static void require_on_host(std::size_t bytes, const char* kind);
  // The variant leaves `host`'s part of the answer in `place`, which the host can read and write too.
  void add_host_output(std::span<std::byte> place, std::span<std::byte> host);

  // From now on, the arrays of this workspace on another device are copied, poisoned and checked along with ours.
  void adopt(GpuWorkspace& companion);

  // Throws Skip if the block size that the user asked for is over the device's limit.
  unsigned choose_block_size(unsigned preferred, std::size_t limit);

 private:
  virtual Handle allocate(std::size_t bytes) = 0;
  virtual void* allocate_pinned(std::size_t bytes) = 0;
  virtual void copy_to_device(Handle to, std::span<const std::byte> from) = 0;
  virtual void copy_to_host(std::span<std::byte> to, Handle from, std::size_t offset) = 0;
  virtual void fill(Handle array, std::size_t bytes, unsigned char value) = 0;

  Handle allocate_within_budget(std::size_t bytes);
  std::size_t guard_bytes() const;
  void poison_on_device(Handle array, std::size_t bytes);
  std::span<std::byte> pin(std::size_t bytes);
  const void* add_pinned_input(std::span<const std::byte> host);
  void* add_pinned_output(std::span<std::byte> host);

  template <class Byte>
  struct Mirror {
    Handle device;
    std::span<Byte> host;
  };
  struct Scratch {
    Handle device;
    std::size_t bytes;
  };
  struct HostOutput {
    std::span<std::byte> place;
    std::span<std::byte> host;
  };

  std::vector<Mirror<const std::byte>> inputs_;
  std::vector<Mirror<std::byte>> outputs_;
  std::vector<Scratch> scratch_;
  std::vector<HostOutput> outputs_on_host_;
  std::vector<GpuWorkspace*> companions_;
  std::size_t budget_;
  std::size_t used_ = 0;
  void (*mark_unwritten_)(void* array, std::size_t bytes) = nullptr;
};

}  // namespace gpulab
