#include "opencl/workspace.hpp"

#include <algorithm>

namespace gpulab::opencl {

Workspace::~Workspace() {
  // A variant that threw may have left copies in flight, to or from the memory that is about to go.
  for (const cl::CommandQueue& extra : extra_queues_) extra.finish();
  for (const Mapping& mapping : pinned_arrays_) queue().enqueueUnmapMemObject(mapping.buffer, mapping.host);
  queue().finish();
}

unsigned Workspace::group_size(unsigned preferred) {
  return choose_block_size(preferred, device().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>());
}

void Workspace::require_group_size(std::size_t size) const {
  if (size <= device().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()) return;
  throw Skip("it needs work-groups of " + std::to_string(size) + ", and this device's are smaller");
}

std::size_t Workspace::resident_groups(unsigned group_size) const {
  constexpr std::size_t items_per_compute_unit = 2048;  // the most that current GPUs hold
  return device().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() * divide_up(items_per_compute_unit, group_size);
}

std::optional<unsigned> Workspace::gpu_index() const {
  if (device_.info().is_cpu) return std::nullopt;
  const std::vector<cl::Device> all = find_devices();
  return static_cast<unsigned>(std::ranges::find(all, device().get(), &cl::Device::get) - all.begin());
}

void Workspace::wait() {
  for (const cl::CommandQueue& extra : extra_queues_) CL_CHECK(extra.finish());
  CL_CHECK(queue().finish());
}

double Workspace::time_ms(const Action& action) {
  if (!device_.has_own_clock()) note("timed by the host's clock, as this driver's own is not known to be right");
  return device_.time_ms(action);
}

Workspace::Handle Workspace::allocate(std::size_t bytes) {
  const cl::Buffer& buffer = arrays_.emplace_back(device_.make_buffer(CL_MEM_READ_WRITE, bytes));
  // A driver takes the memory only when a buffer is first used. Better to learn now that another program has it.
  const cl_int first_use = queue().enqueueFillBuffer(buffer, cl_uchar{poison_byte}, 0, 1);
  if (first_use == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
    throw Skip("the device has no room for a further " + std::to_string(bytes) + " bytes");
  }
  CL_CHECK(first_use);
  return buffer.get();
}

void Workspace::release(Handle array) {
  std::erase_if(arrays_, [&](const cl::Buffer& own) { return own.get() == array; });
}

// OpenCL has no call that pins memory. Drivers pin a buffer that they allocate on the host, and mapping it gives its
// address.
void* Workspace::allocate_pinned(std::size_t bytes) {
  const cl::Buffer buffer = device_.make_buffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
  cl_int mapping = CL_SUCCESS;
  void* host =
      queue().enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, &mapping);
  if (mapping != CL_SUCCESS) throw Skip("the driver would not pin " + std::to_string(bytes) + " bytes");
  pinned_arrays_.push_back({buffer, host});
  return host;
}

void Workspace::copy_to_device(Handle to, std::span<const std::byte> from) {
  CL_CHECK(queue().enqueueWriteBuffer(buffer_of(to), CL_TRUE, 0, from.size(), from.data()));
}

void Workspace::copy_to_host(std::span<std::byte> to, Handle from, std::size_t offset) {
  CL_CHECK(queue().enqueueReadBuffer(buffer_of(from), CL_TRUE, offset, to.size(), to.data()));
}

void Workspace::fill(Handle array, std::size_t bytes, unsigned char value) {
  // NVIDIA's fill faults far into a large buffer, and its copy does not. So fill one piece, and copy that to the rest.
  constexpr std::size_t piece = std::size_t{1} << 30;
  const cl::Buffer buffer = buffer_of(array);
  CL_CHECK(queue().enqueueFillBuffer(buffer, cl_uchar{value}, 0, std::min(piece, bytes)));
  for (std::size_t offset = piece; offset < bytes; offset += piece) {
    CL_CHECK(queue().enqueueCopyBuffer(buffer, buffer, 0, offset, std::min(piece, bytes - offset)));
  }
}

}  // namespace gpulab::opencl
