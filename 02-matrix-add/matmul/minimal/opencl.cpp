// Multiplies two matrices in OpenCL, a tile at a time in local memory.
//
//   g++ -std=c++20 -O2 opencl.cpp -o opencl -lOpenCL && ./opencl
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <cstdio>
#include <stdexcept>
#include <vector>

// A work-item works out one cell of c. Its group copies a tile of a and one of b, and uses each number there 16 times.
const char* const source = R"(
#define TILE 16
kernel void multiply(global const float* a, global const float* b, global float* c, int rows, int inner, int cols) {
  local float a_tile[TILE][TILE];
  local float b_tile[TILE][TILE];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int col = get_global_id(0);
  const int row = get_global_id(1);
  float sum = 0;
  for (int first = 0; first < inner; first += TILE) {
    a_tile[y][x] = row < rows && first + x < inner ? a[row * inner + first + x] : 0;  // zeros past the edge
    b_tile[y][x] = first + y < inner && col < cols ? b[(first + y) * cols + col] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);  // the tiles must be whole before anyone reads them
    for (int k = 0; k < TILE; ++k) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);  // everyone must have read them before they are overwritten
  }
  if (row < rows && col < cols) c[row * cols + col] = sum;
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
  constexpr std::size_t rows = 300;
  constexpr std::size_t inner = 200;
  constexpr std::size_t cols = 500;
  // Small whole numbers, so that nothing is rounded.
  std::vector<float> a(rows * inner);
  std::vector<float> b(inner * cols);
  std::vector<float> c(rows * cols);
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = static_cast<float>(i % 7);
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = static_cast<float>(i % 11);

  const cl::Device device = find_device();
  const cl::Context context(device);
  cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const cl::Program program(context, source);
  program.build("-cl-std=CL1.2");
  const cl::Buffer device_a(queue, a.begin(), a.end(), /*readOnly=*/true);
  const cl::Buffer device_b(queue, b.begin(), b.end(), /*readOnly=*/true);
  const cl::Buffer device_c(context, CL_MEM_WRITE_ONLY, c.size() * sizeof(float));
  cl::Kernel multiply(program, "multiply");
  multiply.setArg(0, device_a);
  multiply.setArg(1, device_b);
  multiply.setArg(2, device_c);
  multiply.setArg(3, cl_int{rows});
  multiply.setArg(4, cl_int{inner});
  multiply.setArg(5, cl_int{cols});

  const cl::NDRange group(16, 16);
  const cl::NDRange items(round_up(cols, group[0]), round_up(rows, group[1]));
  cl::Event event;
  for (int run = 0; run < 2; ++run) {  // the first run also loads the kernel, so the second is the one to time
    queue.enqueueNDRangeKernel(multiply, cl::NullRange, items, group, nullptr, &event);
  }
  queue.enqueueReadBuffer(device_c, /*blocking=*/CL_TRUE, 0, c.size() * sizeof(float), c.data());
  const cl_ulong nanoseconds =
      event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();

  for (std::size_t i = 0; i < c.size(); ++i) {
    float expected = 0;
    for (std::size_t k = 0; k < inner; ++k) expected += a[i / cols * inner + k] * b[k * cols + i % cols];
    if (c[i] == expected) continue;
    std::printf("wrong: c[%zu][%zu] is %.0f, expected %.0f\n", i / cols, i % cols, c[i], expected);
    return false;
  }
  std::printf("right: %zu by %zu times %zu by %zu in %.3f ms on %s\n", rows, inner, inner, cols,
              static_cast<double>(nanoseconds) / 1e6, device.getInfo<CL_DEVICE_NAME>().c_str());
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
