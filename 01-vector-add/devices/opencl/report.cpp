#include "report.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "harness/errors.hpp"
#include "opencl/device.hpp"

namespace devices {
namespace {

void describe(const cl::Device& device, std::size_t index, bool is_default) {
  fmt::print("\nOpenCL device {}{}: {}\n", index, is_default ? " (default)" : "", device.getInfo<CL_DEVICE_NAME>());
  // A platform is one maker's driver. A machine can have several, each with its own devices.
  print_fact("platform", cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>());
  print_fact("type", (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0 ? "CPU" : "GPU or accelerator");
  print_fact("language", device.getInfo<CL_DEVICE_OPENCL_C_VERSION>());
  print_bytes("memory", device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>());

  // A work-group runs on one compute unit: a GPU's multiprocessor, or a CPU's core.
  print_fact("compute units", device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());

  // A buffer or a launch that goes over any of these is refused.
  print_bytes("largest buffer", device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>());
  print_fact("work-items a work-group", device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>());
  print_bytes("local memory a work-group", device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
}

// The loader finds a driver through a one-line ICD file. Containers often have NVIDIA's driver but not its file.
void explain_missing_nvidia(const std::vector<cl::Device>& found) {
  const auto is_nvidia = [](const cl::Device& device) {
    return device.getInfo<CL_DEVICE_VENDOR>().starts_with("NVIDIA");
  };
  if (std::ranges::any_of(found, is_nvidia) || dlopen("libnvidia-opencl.so.1", RTLD_LAZY) == nullptr) return;
  fmt::print(
      "\nNVIDIA's OpenCL driver is installed but shows no device. If CUDA sees the GPU, no ICD file names the driver:\n"
      "  mkdir -p ~/icd && echo libnvidia-opencl.so.1 > ~/icd/nvidia.icd && export OCL_ICD_VENDORS=~/icd\n");
}

}  // namespace

void report_opencl() {
  std::vector<cl::Device> found;
  try {
    found = gpulab::opencl::find_devices();
  } catch (const gpulab::Unavailable&) {
    explain_missing_nvidia(found);
    throw;
  }
  for (std::size_t index = 0; index < found.size(); ++index) {
    describe(found[index], index, index == gpulab::opencl::default_device_index(found));
    try {
      gpulab::opencl::Device device(found[index]);
      print_limits(device);
    } catch (const std::exception& error) {
      print_fact("does not work", error.what());  // the next one still may
    }
  }
  explain_missing_nvidia(found);
}

}  // namespace devices
