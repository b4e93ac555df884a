// Adds two vectors on one CPU core.
//
//   g++ -std=c++20 -O2 cpu.cpp -o cpu && ./cpu
#include <chrono>
#include <cstdio>
#include <vector>

void add(const float* a, const float* b, float* c, int n) {
  for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
}

int main() {
  constexpr int n = 1'000'003;
  std::vector<float> a(n);
  std::vector<float> b(n);
  std::vector<float> c(n);
  for (std::size_t i = 0; i < n; ++i) {
    a[i] = static_cast<float>(i + 1);
    b[i] = 2 * a[i];
  }

  const auto start = std::chrono::steady_clock::now();
  add(a.data(), b.data(), c.data(), n);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  for (std::size_t i = 0; i < n; ++i) {
    if (c[i] == 3 * a[i]) continue;
    std::printf("wrong: c[%zu] is %.0f, expected %.0f\n", i, c[i], 3 * a[i]);
    return 1;
  }
  std::printf("right: %d elements in %.3f ms\n", n, time.count());
}
