// Lloyd's algorithm with MPI. Each rank keeps a share of the points, and only the clusters' sums ever travel.
//
//   mpicxx -std=c++20 -O2 mpi.cpp -o mpi && mpirun -n 2 ./mpi
#include <mpi.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr std::int64_t n = 2'000'003;  // a prime, so that the shares are never all of one size
constexpr int k = 4;
constexpr int iterations = 10;

struct Point {
  float x, y;
};

// In float64, since a float loses digits over so many additions.
struct Sum {
  double x, y, count;
};

Point mean_of(Sum sum) { return {static_cast<float>(sum.x / sum.count), static_cast<float>(sum.y / sum.count)}; }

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

void assign(const std::vector<Point>& points, const Point* centroids, Sum* sums) {
  for (const Point point : points) {
    Sum& sum = sums[nearest_centroid(point, centroids)];
    sum.x += point.x;
    sum.y += point.y;
    sum.count += 1;
  }
}

// Adds up all the ranks' sums, and moves the centroids. Returns the seconds that it spent in MPI.
double update(Sum* sums, std::vector<Point>& centroids) {
  const double start = MPI_Wtime();
  // A Sum is three doubles. Every rank gets the totals in place of its own sums, so all find the same centroids.
  MPI_Allreduce(MPI_IN_PLACE, sums, 3 * k, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  const double communicating = MPI_Wtime() - start;
  for (std::size_t cluster = 0; cluster < k; ++cluster) {
    if (sums[cluster].count > 0) centroids[cluster] = mean_of(sums[cluster]);
  }
  return communicating;
}

// Point i lies in square i % k. The squares are far apart, so each must end up as one cluster. y grows with i, so each
// rank sees a different strip of the squares, and none could find their centres alone.
Point point_at(std::int64_t i) {
  const std::int64_t y = 100 * i / n;
  return {static_cast<float>(i % k * 300 + i % 101), static_cast<float>(y)};
}

std::vector<Point> make_points(std::int64_t first, std::int64_t end) {
  std::vector<Point> points;
  for (std::int64_t i = first; i < end; ++i) points.push_back(point_at(i));
  return points;
}

// The coordinates are whole numbers, so their sums are exact in any order, and the check needs no tolerance.
bool is_right(const std::vector<Point>& centroids) {
  Sum squares[k] = {};
  for (std::int64_t i = 0; i < n; ++i) {
    squares[i % k].x += point_at(i).x;
    squares[i % k].y += point_at(i).y;
    squares[i % k].count += 1;
  }
  for (std::size_t square = 0; square < k; ++square) {
    const Point found = centroids[square];
    const Point expected = mean_of(squares[square]);
    if (found.x == expected.x && found.y == expected.y) continue;
    std::printf("centroid (%.6f, %.6f), expected (%.6f, %.6f)\n", found.x, found.y, expected.x, expected.y);
    return false;
  }
  return true;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const std::vector<Point> points = make_points(n * rank / ranks, n * (rank + 1) / ranks);

  std::vector<Point> centroids;
  double seconds = 0;
  double communicating = 0;
  for (int run = 0; run < 2; ++run) {  // the first run also connects the ranks, so the second is the one to time
    centroids = make_points(0, k);
    communicating = 0;
    MPI_Barrier(MPI_COMM_WORLD);  // or the clock would count the wait for a rank that has not yet begun
    const double start = MPI_Wtime();
    for (int iteration = 0; iteration < iterations; ++iteration) {
      Sum sums[k] = {};
      assign(points, centroids.data(), sums);
      communicating += update(sums, centroids);
    }
    seconds = MPI_Wtime() - start;
  }

  // Each rank has centroids of its own, so each checks them.
  int ok = is_right(centroids) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &ok, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  if (rank == 0) {
    std::printf("%s: %d iterations on %d points\n", ok ? "right" : "wrong", iterations, static_cast<int>(n));
    std::printf("rank 0 of %d took %.3f ms: %.3f computing, %.3f communicating or waiting for other ranks\n", ranks,
                1e3 * seconds, 1e3 * (seconds - communicating), 1e3 * communicating);
  }
  MPI_Finalize();
  return ok ? 0 : 1;
}
