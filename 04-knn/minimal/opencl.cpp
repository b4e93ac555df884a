// Finds the k nearest neighbours of every point in a plane, with an OpenCL work-item for each query.
//
//   g++ -std=c++20 -O2 opencl.cpp -o opencl -lOpenCL && ./opencl
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

constexpr int n = 4001;
constexpr int k = 4;

// An array's length must be known when the kernel is compiled, so the host writes n and k into the text.
const std::string source = "#define n " + std::to_string(n) + "\n#define k " + std::to_string(k) + R"(
float squared_distance(float2 a, float2 b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }

kernel void find_neighbours(global const float2* points, global int* neighbours) {
  const int query = get_global_id(0);
  if (query >= n) return;
  float best[k];  // squared distances, nearest first
  for (int rank = 0; rank < k; ++rank) best[rank] = INFINITY;

  for (int point = 0; point < n; ++point) {
    const float squared = squared_distance(points[query], points[point]);
    if (point == query || squared >= best[k - 1]) continue;
    int place = k - 1;  // one step of insertion sort
    for (; place > 0 && best[place - 1] > squared; --place) {
      best[place] = best[place - 1];
      neighbours[query * k + place] = neighbours[query * k + place - 1];
    }
    best[place] = squared;
    neighbours[query * k + place] = point;
  }
})";

struct Point {
  float x, y;
};

float squared_distance(Point a, Point b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }

// Ties allow several right lists, so this sorts all the distances and compares those, and not the indexes.
bool is_right(const std::vector<Point>& points, const std::vector<int>& neighbours) {
  for (std::size_t query = 0; query < n; ++query) {
    std::vector<float> all(n);
    for (std::size_t point = 0; point < n; ++point) all[point] = squared_distance(points[query], points[point]);
    std::partial_sort(all.begin(), all.begin() + k + 1, all.end());  // all[0] is the query itself
    for (std::size_t rank = 0; rank < k; ++rank) {
      const auto found = static_cast<std::size_t>(neighbours[query * k + rank]);
      if (found < n && found != query && squared_distance(points[query], points[found]) == all[rank + 1]) continue;
      std::printf("wrong: neighbour %zu of point %zu is %zu\n", rank, query, found);
      return false;
    }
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

bool run() {
  // Whole coordinates: every squared distance is exact as a float, so the check needs no tolerance.
  std::vector<Point> points(n);
  for (Point& point : points) point = {static_cast<float>(std::rand() % 2000), static_cast<float>(std::rand() % 2000)};
  std::vector<int> neighbours(std::size_t{n} * k);

  const cl::Device device = find_device();
  const cl::Context context(device);
  cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const cl::Program program(context, source);
  program.build("-cl-std=CL1.2");
  const cl::Buffer device_points(queue, points.begin(), points.end(), /*readOnly=*/true);
  const cl::Buffer device_neighbours(context, CL_MEM_READ_WRITE, neighbours.size() * sizeof(int));
  cl::Kernel find_neighbours(program, "find_neighbours");
  find_neighbours.setArg(0, device_points);
  find_neighbours.setArg(1, device_neighbours);

  constexpr std::size_t group = 128;
  constexpr std::size_t items = (n + group - 1) / group * group;
  cl::Event event;
  for (int run = 0; run < 2; ++run) {  // the first run also loads the kernel, so the second is the one to time
    queue.enqueueNDRangeKernel(find_neighbours, cl::NullRange, items, group, nullptr, &event);
  }
  queue.enqueueReadBuffer(device_neighbours, /*blocking=*/CL_TRUE, 0, neighbours.size() * sizeof(int),
                          neighbours.data());
  const cl_ulong nanoseconds =
      event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();

  if (!is_right(points, neighbours)) return false;
  std::printf("right: %d neighbours of %d points in %.3f ms on %s\n", k, n, static_cast<double>(nanoseconds) / 1e6,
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
