// What an OpenCL variant can ask of the harness. It mirrors cuda/workspace.hpp.
#pragma once

#include <string>
#include <vector>

#include "driver/gpu_workspace.hpp"
#include "harness/errors.hpp"
#include "opencl/device.hpp"

namespace gpulab::opencl {

// An option for Workspace::kernel() that sets a macro. Several are joined with +.
inline std::string define(const std::string& name, std::size_t value) {
  return " -D" + name + "=" + std::to_string(value);
}

class Workspace final : public GpuWorkspace {
 public:
  Workspace(Device& device, const Request& request) : GpuWorkspace(request, device.free_memory()), device_(device) {}
  ~Workspace() override;

  // Device arrays. The harness copies inputs in and outputs out, and poisons outputs and scratch before each run.
  template <class T>
  cl::Buffer input(const std::vector<T>& host) {
    return buffer_of(add_input(std::as_bytes(std::span(host))));
  }
  template <class T>
  cl::Buffer output(std::vector<T>& host) {
    return buffer_of(add_output(std::as_writable_bytes(std::span(host))));
  }
  template <class T>
  cl::Buffer scratch(std::size_t count) {
    return buffer_of(add_scratch(count * sizeof(T)));
  }

  // The kernel `name` from one of the lesson's .cl files, compiled with `options` such as "-DOP_ADD".
  Kernel kernel(const std::string& file, const std::string& name, const std::string& options = "") {
    return device_.make_kernel(file, name, options);
  }

  // The queue that kernels go to and the clock watches.
  const cl::CommandQueue& queue() const { return device_.queue(); }
  // A further queue, for overlapping transfers.
  cl::CommandQueue extra_queue() { return extra_queues_.emplace_back(device_.make_queue()); }

  // --block-size, or else `preferred` as far as the device allows.
  unsigned group_size(unsigned preferred = 256);
  // Throws Skip if the device's are smaller. Ask first: a kernel that requires the size might not even compile there.
  void require_group_size(std::size_t size) const;
  // About as many work-groups as the whole device can hold at one time. OpenCL does not tell the exact number.
  std::size_t resident_groups(unsigned group_size) const;
  const cl::Device& device() const { return device_.handle(); }
  // Its number for --opencl-device, unless it is a CPU.
  std::optional<unsigned> gpu_index() const;

  void wait() override;
  void flush_cache() override { device_.flush_cache(); }
  double time_ms(const Action& action) override;

 private:
  static cl::Buffer buffer_of(Handle handle) { return cl::Buffer(static_cast<cl_mem>(handle), /*retainObject=*/true); }

  Handle allocate(std::size_t bytes) override;
  void release(Handle array) override;
  void* allocate_pinned(std::size_t bytes) override;
  void copy_to_device(Handle to, std::span<const std::byte> from) override;
  void copy_to_host(std::span<std::byte> to, Handle from, std::size_t offset) override;
  void fill(Handle array, std::size_t bytes, unsigned char value) override;

  struct Mapping {
    cl::Buffer buffer;
    void* host;
  };

  Device& device_;
  std::vector<cl::Buffer> arrays_;
  std::vector<Mapping> pinned_arrays_;
  std::vector<cl::CommandQueue> extra_queues_;
};

}  // namespace gpulab::opencl
