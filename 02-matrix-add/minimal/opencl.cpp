// Adds two matrices in OpenCL, with a two-dimensional range of work-items.
//
//   g++ -std=c++20 -O2 opencl.cpp -o opencl -lOpenCL && ./opencl
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <cstdio>
#include <stdexcept>
#include <vector>

// A matrix is one array, row after row. Neighbouring work-items differ in dimension 0, so that must be the column.
const char* const source = R"(
kernel void add(global const float* a, global const float* b, global float* c, int rows, int cols) {
  const int col = get_global_id(0);
  const int row = get_global_id(1);
  if (row >= rows || col >= cols) return;  // the range overhangs on two sides
  const int i = row * cols + col;
  c[i] = a[i] + b[i];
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

std::size_t round_up(std::size_t count, std::size_t multiple) { return (count + multiple - 1) / multiple * multiple; }

bool run() {
  constexpr int rows = 1000;
  constexpr int cols = 1500;
  constexpr std::size_t n = std::size_t{rows} * cols;
  std::vector<float> a(n);
  std::vector<float> b(n);
  std::vector<float> c(n);
  for (std::size_t i = 0; i < n; ++i) {
    a[i] = static_cast<float>(i + 1);
    b[i] = 2 * a[i];
  }

  const cl::Device device = find_device();
  const cl::Context context(device);
  cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const cl::Program program(context, source);
  program.build("-cl-std=CL1.2");
  const cl::Buffer device_a(queue, a.begin(), a.end(), /*readOnly=*/true);
  const cl::Buffer device_b(queue, b.begin(), b.end(), /*readOnly=*/true);
  const cl::Buffer device_c(context, CL_MEM_WRITE_ONLY, n * sizeof(float));
  cl::Kernel add(program, "add");
  add.setArg(0, device_a);
  add.setArg(1, device_b);
  add.setArg(2, device_c);
  add.setArg(3, rows);
  add.setArg(4, cols);

  const cl::NDRange group(32, 8);
  const cl::NDRange items(round_up(cols, group[0]), round_up(rows, group[1]));
  cl::Event event;
  for (int run = 0; run < 2; ++run) {  // the first run also loads the kernel, so the second is the one to time
    queue.enqueueNDRangeKernel(add, cl::NullRange, items, group, nullptr, &event);
  }
  queue.enqueueReadBuffer(device_c, /*blocking=*/CL_TRUE, 0, n * sizeof(float), c.data());
  const cl_ulong nanoseconds =
      event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();

  for (std::size_t i = 0; i < n; ++i) {
    if (c[i] == 3 * a[i]) continue;
    std::printf("wrong: c[%zu][%zu] is %.0f, expected %.0f\n", i / cols, i % cols, c[i], 3 * a[i]);
    return false;
  }
  std::printf("right: %d by %d in %.3f ms on %s\n", rows, cols, static_cast<double>(nanoseconds) / 1e6,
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
