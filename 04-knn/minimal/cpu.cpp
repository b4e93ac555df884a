// Finds the k nearest neighbours of every point in a plane, on one CPU core.
//
//   g++ -std=c++20 -O2 cpu.cpp -o cpu && ./cpu
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int n = 4001;
constexpr int k = 4;

struct Point {
  float x, y;
};

float squared_distance(Point a, Point b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }

void find_neighbours(int query, const Point* points, int* neighbours) {
  float best[k];  // squared distances, nearest first
  for (float& squared : best) squared = INFINITY;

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
  // Whole coordinates: every squared distance is exact as a float, so the check needs no tolerance.
  std::vector<Point> points(n);
  for (Point& point : points) point = {static_cast<float>(std::rand() % 2000), static_cast<float>(std::rand() % 2000)};
  std::vector<int> neighbours(std::size_t{n} * k);

  const auto start = std::chrono::steady_clock::now();
  for (int query = 0; query < n; ++query) find_neighbours(query, points.data(), neighbours.data());
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  if (!is_right(points, neighbours)) return 1;
  std::printf("right: %d neighbours of %d points in %.3f ms\n", k, n, time.count());
}
