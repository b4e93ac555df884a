// Adds two matrices on one CPU core.
//
//   g++ -std=c++20 -O2 cpu.cpp -o cpu && ./cpu
#include <chrono>
#include <cstdio>
#include <vector>

// A matrix is one array, row after row. With the columns in the inner loop, memory is read in order.
void add(const float* a, const float* b, float* c, int rows, int cols) {
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      const int i = row * cols + col;
      c[i] = a[i] + b[i];
    }
  }
}

int main() {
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

  const auto start = std::chrono::steady_clock::now();
  add(a.data(), b.data(), c.data(), rows, cols);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  for (std::size_t i = 0; i < n; ++i) {
    if (c[i] == 3 * a[i]) continue;
    std::printf("wrong: c[%zu][%zu] is %.0f, expected %.0f\n", i / cols, i % cols, c[i], 3 * a[i]);
    return 1;
  }
  std::printf("right: %d by %d in %.3f ms\n", rows, cols, time.count());
}
