// Adds two vectors in OpenCL, with a work-item for each element.
//
//   g++ -std=c++20 -O2 opencl.cpp -o opencl -lOpenCL && ./opencl
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <cstdio>
#include <stdexcept>
#include <vector>

// The driver compiles this text while the program runs, for whichever device there is.
const char* const source = R"(
kernel void add(global const float* a, global const float* b, global float* c, int n) {
  const int i = get_global_id(0);
  if (i < n) c[i] = a[i] + b[i];  // the last work-group has work-items to spare
})";

// A platform is one maker's driver. Take the first GPU of any of them, or else any device at all.
cl::Device find_device() {
  std::vector<cl::Platform> platforms;
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) cl::Platform::get(&platforms);
  for (const cl_device_type type : std::initializer_list<cl_device_type>{CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL}) {
    for (const cl::Platform& platform : platforms) {
      cl_device_id device = nullptr;
      if (clGetDeviceIDs(platform(), type, 1, &device, nullptr) == CL_SUCCESS) return cl::Device(device);
    }
  }
  throw std::runtime_error("No OpenCL device");
}

bool run() {
  constexpr int n = 1'000'003;  // a prime, so that no group size divides it
  std::vector<float> a(n);
  std::vector<float> b(n);
  std::vector<float> c(n);
  for (std::size_t i = 0; i < n; ++i) {
    a[i] = static_cast<float>(i + 1);
    b[i] = 2 * a[i];
  }

  // A context owns buffers and programs. A queue carries commands to the device, in order.
  const cl::Device device = find_device();
  const cl::Context context(device);
  cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const cl::Program program(context, source);
  program.build("-cl-std=CL1.2");

  // Making a buffer from a range copies the range to the device.
  const cl::Buffer device_a(queue, a.begin(), a.end(), /*readOnly=*/true);
  const cl::Buffer device_b(queue, b.begin(), b.end(), /*readOnly=*/true);
  const cl::Buffer device_c(context, CL_MEM_WRITE_ONLY, n * sizeof(float));
  cl::Kernel add(program, "add");
  add.setArg(0, device_a);
  add.setArg(1, device_b);
  add.setArg(2, device_c);
  add.setArg(3, n);

  // CUDA asks for the number of blocks. OpenCL asks for the number of work-items, a multiple of the group size.
  constexpr std::size_t group = 256;
  constexpr std::size_t items = (n + group - 1) / group * group;
  cl::Event event;
  for (int run = 0; run < 2; ++run) {  // the first run also loads the kernel, so the second is the one to time
    queue.enqueueNDRangeKernel(add, cl::NullRange, items, group, nullptr, &event);
  }
  queue.enqueueReadBuffer(device_c, /*blocking=*/CL_TRUE, 0, n * sizeof(float), c.data());
  const cl_ulong nanoseconds =
      event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();

  for (std::size_t i = 0; i < n; ++i) {
    if (c[i] == 3 * a[i]) continue;
    std::printf("wrong: c[%zu] is %.0f, expected %.0f\n", i, c[i], 3 * a[i]);
    return false;
  }
  std::printf("right: %d elements in %.3f ms on %s\n", n, static_cast<double>(nanoseconds) / 1e6,
              device.getInfo<CL_DEVICE_NAME>().c_str());
  return true;
}

int main() {
  try {
    return run() ? 0 : 1;
  } catch (const cl::BuildError& error) {
    for (const auto& [device, log] : error.getBuildLog()) std::puts(log.c_str());
  } catch (const cl::Error& error) {
    std::printf("%s failed with error %d\n", error.what(), error.err());
  } catch (const std::exception& error) {
    std::puts(error.what());
  }
  return 1;
}
