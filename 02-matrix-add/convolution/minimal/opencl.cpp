// Applies a filter to a picture in OpenCL, with a work-item for each pixel and the filter in constant memory.
//
//   g++ -std=c++20 -O2 opencl.cpp -o opencl -lOpenCL && ./opencl
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <cstdio>
#include <stdexcept>
#include <vector>

constexpr int rows = 1000;
constexpr int cols = 1500;
constexpr int radius = 2;
constexpr int side = 2 * radius + 1;

// Each pixel of the answer is a weighted sum of the pixels around it. Those outside the picture count as 0.
const char* const source = R"(
kernel void convolve(global const float* in, global float* out, constant float* filter,
                     int rows, int cols, int radius) {
  const int col = get_global_id(0);
  const int row = get_global_id(1);
  if (row >= rows || col >= cols) return;  // the range overhangs on two sides
  const int side = 2 * radius + 1;
  float sum = 0;
  for (int dy = 0; dy < side; ++dy) {
    for (int dx = 0; dx < side; ++dx) {
      const int y = row + dy - radius;
      const int x = col + dx - radius;
      if (y >= 0 && y < rows && x >= 0 && x < cols) sum += filter[dy * side + dx] * in[y * cols + x];
    }
  }
  out[row * cols + col] = sum;
})";

// Whole numbers with no simple pattern. They are small, so every sum is exact in whatever order it is added.
std::vector<float> made_up(int count) {
  std::vector<float> numbers(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<float>((i * i + i) % 251);
  return numbers;
}

// The check goes the other way round: each pixel of the input takes its shares away from the answer, which leaves 0.
bool is_right(const float* in, float* out, const float* filter) {
  for (int i = 0; i < rows * cols; ++i) {
    for (int j = 0; j < side * side; ++j) {
      const int row = i / cols - j / side + radius;
      const int col = i % cols - j % side + radius;
      if (row >= 0 && row < rows && col >= 0 && col < cols) out[row * cols + col] -= filter[j] * in[i];
    }
  }
  for (int i = 0; i < rows * cols; ++i) {
    if (out[i] == 0) continue;
    std::printf("wrong: out[%d][%d] is off by %g\n", i / cols, i % cols, out[i]);
    return false;
  }
  return true;
}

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
  const std::vector<float> in = made_up(rows * cols);
  const std::vector<float> filter = made_up(side * side);
  std::vector<float> out(in.size());

  const cl::Device device = find_device();
  const cl::Context context(device);
  cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const cl::Program program(context, source);
  program.build("-cl-std=CL1.2");
  const std::size_t bytes = in.size() * sizeof(float);
  const cl::Buffer device_in(queue, in.begin(), in.end(), /*readOnly=*/true);
  const cl::Buffer device_filter(queue, filter.begin(), filter.end(), /*readOnly=*/true);
  const cl::Buffer device_out(context, CL_MEM_WRITE_ONLY, bytes);
  cl::Kernel convolve(program, "convolve");
  convolve.setArg(0, device_in);
  convolve.setArg(1, device_out);
  convolve.setArg(2, device_filter);
  convolve.setArg(3, rows);
  convolve.setArg(4, cols);
  convolve.setArg(5, radius);

  const cl::NDRange group(32, 8);
  const cl::NDRange items(round_up(cols, group[0]), round_up(rows, group[1]));
  cl::Event event;
  for (int run = 0; run < 2; ++run) {  // the first run also loads the kernel, so the second is the one to time
    queue.enqueueNDRangeKernel(convolve, cl::NullRange, items, group, nullptr, &event);
  }
  queue.enqueueReadBuffer(device_out, /*blocking=*/CL_TRUE, 0, bytes, out.data());
  const cl_ulong nanoseconds =
      event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();

  if (!is_right(in.data(), out.data(), filter.data())) return false;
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
