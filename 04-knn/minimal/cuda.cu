// Finds the k nearest neighbours of every point in a plane, with a GPU thread for each query.
//
//   nvcc -std=c++20 -O2 cuda.cu -o cuda && ./cuda
#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

// Every CUDA call returns an error code, and an error that is ignored shows up later as a wrong answer.
#define CHECK(call)                                                    \
  if (const cudaError_t error = (call); error != cudaSuccess) {        \
    std::printf("line %d: %s\n", __LINE__, cudaGetErrorString(error)); \
    std::exit(1);                                                      \
  }

constexpr int n = 4001;
constexpr int k = 4;

struct Point {
  float x, y;
};

// Compiled twice: for the kernel, and for the check on the host.
__host__ __device__ float squared_distance(Point a, Point b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

__global__ void find_neighbours(const Point* points, int* neighbours) {
  const int query = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (query >= n) return;
  float best[k];  // squared distances, nearest first
  for (int place = 0; place < k; ++place) {
    best[place] = INFINITY;
    neighbours[query * k + place] = -1;  // the insertion below moves these along
  }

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
}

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

int main() {
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("No CUDA device");
    return 1;
  }
  // Whole coordinates: every squared distance is exact as a float, so the check needs no tolerance.
  std::vector<Point> points(n);
  for (Point& point : points) point = {static_cast<float>(std::rand() % 2000), static_cast<float>(std::rand() % 2000)};
  std::vector<int> neighbours(std::size_t{n} * k);

  Point* device_points = nullptr;
  int* device_neighbours = nullptr;
  CHECK(cudaMalloc(&device_points, n * sizeof(Point)));
  CHECK(cudaMalloc(&device_neighbours, neighbours.size() * sizeof(int)));
  CHECK(cudaMemcpy(device_points, points.data(), n * sizeof(Point), cudaMemcpyHostToDevice));

  constexpr int threads = 128;
  constexpr int blocks = (n + threads - 1) / threads;
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  for (int run = 0; run < 2; ++run) {  // the first run also loads the kernel, so the second is the one to time
    CHECK(cudaEventRecord(start));
    find_neighbours<<<blocks, threads>>>(device_points, device_neighbours);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
  }

  CHECK(cudaMemcpy(neighbours.data(), device_neighbours, neighbours.size() * sizeof(int), cudaMemcpyDeviceToHost));
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  CHECK(cudaFree(device_points));
  CHECK(cudaFree(device_neighbours));

  if (!is_right(points, neighbours)) return 1;
  std::printf("right: %d neighbours of %d points in %.3f ms, not counting the copies\n", k, n, milliseconds);
}
