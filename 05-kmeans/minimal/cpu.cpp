// Sorts points in a plane into k clusters by Lloyd's algorithm, on one CPU core.
//
//   g++ -std=c++20 -O2 cpu.cpp -o cpu && ./cpu
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int n = 100'003;
constexpr int k = 4;
constexpr int iterations = 10;

struct Point {
  float x, y;
};

// In float64, since a float loses digits over so many additions.
struct Sum {
  double x, y, count;
};

int nearest_centroid(Point point, const Point* centroids) {
  int nearest = 0;
  float least = INFINITY;
  for (int cluster = 0; cluster < k; ++cluster) {
    const float dx = point.x - centroids[cluster].x;
    const float dy = point.y - centroids[cluster].y;
    if (dx * dx + dy * dy >= least) continue;
    least = dx * dx + dy * dy;
    nearest = cluster;
  }
  return nearest;
}

// Give each point to its nearest centroid, then move each centroid to the mean of its points.
void iterate(const Point* points, Point* centroids) {
  Sum sums[k] = {};
  for (int i = 0; i < n; ++i) {
    Sum& sum = sums[nearest_centroid(points[i], centroids)];
    sum.x += points[i].x;
    sum.y += points[i].y;
    sum.count += 1;
  }
  for (int cluster = 0; cluster < k; ++cluster) {
    const Sum sum = sums[cluster];
    if (sum.count > 0)
      centroids[cluster] = {static_cast<float>(sum.x / sum.count), static_cast<float>(sum.y / sum.count)};
  }
}

// Point i lies in square i % k. The squares are far apart, so each must end up as one cluster.
std::vector<Point> make_points() {
  std::vector<Point> points(n);
  for (std::size_t i = 0; i < n; ++i) {
    points[i] = {static_cast<float>(i % k * 300) + static_cast<float>(std::rand() % 100),
                 static_cast<float>(std::rand() % 100)};
  }
  return points;
}

bool is_right(const std::vector<Point>& points, const std::vector<Point>& centroids) {
  for (std::size_t square = 0; square < k; ++square) {
    double x = 0;
    double y = 0;
    double count = 0;
    for (std::size_t i = square; i < n; i += k) {
      x += points[i].x;
      y += points[i].y;
      count += 1;
    }
    const Point found = centroids[square];
    std::printf("centroid (%.3f, %.3f), expected (%.3f, %.3f)\n", found.x, found.y, x / count, y / count);
    const bool is_close =
        std::hypot(found.x - x / count, found.y - y / count) < 2e-4;  // three steps of a float near 1000
    if (!is_close) return false;
  }
  return true;
}

int main() {
  const std::vector<Point> points = make_points();
  std::vector<Point> centroids(points.begin(), points.begin() + k);

  const auto start = std::chrono::steady_clock::now();
  for (int iteration = 0; iteration < iterations; ++iteration) iterate(points.data(), centroids.data());
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  const bool ok = is_right(points, centroids);
  std::printf("%s: %d iterations on %d points in %.3f ms\n", ok ? "right" : "wrong", iterations, n, time.count());
  return ok ? 0 : 1;
}
