// Multiplies two matrices on one CPU core.
//
//   g++ -std=c++20 -O2 cpu.cpp -o cpu && ./cpu
#include <chrono>
#include <cstdio>
#include <vector>

// Adds a times b to c. With the columns in the inner loop, b and c are read in the order in which they lie in memory.
void multiply(const float* a, const float* b, float* c, std::size_t rows, std::size_t inner, std::size_t cols) {
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t k = 0; k < inner; ++k) {
      for (std::size_t col = 0; col < cols; ++col) c[row * cols + col] += a[row * inner + k] * b[k * cols + col];
    }
  }
}

int main() {
  constexpr std::size_t rows = 300;
  constexpr std::size_t inner = 200;
  constexpr std::size_t cols = 500;
  // Small whole numbers, so that nothing is rounded.
  std::vector<float> a(rows * inner);
  std::vector<float> b(inner * cols);
  std::vector<float> c(rows * cols);
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = static_cast<float>(i % 7);
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = static_cast<float>(i % 11);

  const auto start = std::chrono::steady_clock::now();
  multiply(a.data(), b.data(), c.data(), rows, inner, cols);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  for (std::size_t i = 0; i < c.size(); ++i) {
    float expected = 0;
    for (std::size_t k = 0; k < inner; ++k) expected += a[i / cols * inner + k] * b[k * cols + i % cols];
    if (c[i] == expected) continue;
    std::printf("wrong: c[%zu][%zu] is %.0f, expected %.0f\n", i / cols, i % cols, c[i], expected);
    return 1;
  }
  std::printf("right: %zu by %zu times %zu by %zu in %.3f ms\n", rows, inner, inner, cols, time.count());
}
