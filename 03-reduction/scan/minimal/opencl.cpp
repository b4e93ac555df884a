// Works out the running totals of a vector in OpenCL. Each work-group scans its own tile, the tiles' totals are scanned
// in the same way, and then each tile adds the total of those before it.
//
//   g++ -std=c++20 -O2 opencl.cpp -o opencl -lOpenCL && ./opencl
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <stdexcept>
#include <vector>

const char* const source = R"(
// Scans each tile of `numbers` where it lies, and gives `totals` the total of each.
kernel void scan_tiles(global int* numbers, int n, global int* totals, local int* tile) {
  const int t = get_local_id(0);
  const int items = get_local_size(0);
  const int i = get_global_id(0);
  tile[t] = i < n ? numbers[i] : 0;  // a spare work-item may not return: it is needed at the barriers

  for (int stride = 1; stride < items; stride *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);  // this round reads what other work-items wrote in the round before
    const int earlier = t >= stride ? tile[t - stride] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);  // all must have read, before any overwrites
    tile[t] += earlier;
  }
  if (i < n) numbers[i] = tile[t];
  if (t == items - 1) totals[get_group_id(0)] = tile[t];
}

kernel void add_earlier_tiles(global int* numbers, int n, global const int* scanned_totals) {
  const int i = get_global_id(0);
  if (get_group_id(0) > 0 && i < n) numbers[i] += scanned_totals[get_group_id(0) - 1];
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
  constexpr int n = 65'003;
  constexpr int group = 256;
  constexpr int groups = (n + group - 1) / group;
  static_assert(groups <= group, "one work-group must be able to scan all the totals");
  std::vector<int> values(n);
  for (int& value : values) value = 1 + std::rand() % 9;

  const cl::Device device = find_device();
  const cl::Context context(device);
  cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const cl::Program program(context, source);
  program.build("-cl-std=CL1.2");
  const cl::Buffer numbers(context, CL_MEM_READ_WRITE, n * sizeof(int));
  const cl::Buffer totals(context, CL_MEM_READ_WRITE, groups * sizeof(int));
  const cl::Buffer grand_total(context, CL_MEM_WRITE_ONLY, sizeof(int));
  // A functor sets a kernel's arguments and launches it, in one call.
  cl::KernelFunctor<cl::Buffer, int, cl::Buffer, cl::LocalSpaceArg> scan_tiles(program, "scan_tiles");
  cl::KernelFunctor<cl::Buffer, int, cl::Buffer> add_earlier_tiles(program, "add_earlier_tiles");
  const cl::EnqueueArgs all_groups(queue, std::size_t{groups} * group, group);
  const cl::EnqueueArgs one_group(queue, group, group);
  const auto tile = cl::Local(group * sizeof(int));

  cl::Event first;
  cl::Event last;
  for (int run = 0; run < 2; ++run) {  // the first run also loads the kernels, so the second is the one to time
    queue.enqueueWriteBuffer(numbers, /*blocking=*/CL_TRUE, 0, n * sizeof(int), values.data());
    first = scan_tiles(all_groups, numbers, n, totals, tile);
    scan_tiles(one_group, totals, groups, grand_total, tile);
    last = add_earlier_tiles(all_groups, numbers, n, totals);
  }
  std::vector<int> sums(n);
  queue.enqueueReadBuffer(numbers, /*blocking=*/CL_TRUE, 0, n * sizeof(int), sums.data());
  const cl_ulong nanoseconds =
      last.getProfilingInfo<CL_PROFILING_COMMAND_END>() - first.getProfilingInfo<CL_PROFILING_COMMAND_START>();

  std::vector<int> expected(n);
  std::partial_sum(values.begin(), values.end(), expected.begin());
  const bool is_right = sums == expected;
  std::printf("%s: the last total is %d; the kernels took %.3f ms on %s\n", is_right ? "right" : "wrong", sums.back(),
              static_cast<double>(nanoseconds) / 1e6, device.getInfo<CL_DEVICE_NAME>().c_str());
  return is_right;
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
