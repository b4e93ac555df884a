// Sums a vector on one CPU core.
//
//   g++ -std=c++20 -O2 cpu.cpp -o cpu && ./cpu
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

// Each addition needs the result of the one before. That is what makes this loop hard to share out.
float sum(const float* values, int n) {
  float total = 0;
  for (int i = 0; i < n; ++i) total += values[i];
  return total;
}

int main() {
  // Small whole numbers: every partial sum is exact as a float, so the check needs no tolerance.
  constexpr int n = 1'000'003;
  std::vector<float> values(n);
  int expected = 0;
  for (float& value : values) {
    const int number = 1 + std::rand() % 9;
    value = static_cast<float>(number);
    expected += number;
  }

  const auto start = std::chrono::steady_clock::now();
  const volatile float total = sum(values.data(), n);  // volatile keeps the work between the two clock readings
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  const bool is_right = total == static_cast<float>(expected);
  std::printf("%s: the sum is %.0f, expected %d, in %.3f ms\n", is_right ? "right" : "wrong", total, expected,
              time.count());
  return is_right ? 0 : 1;
}
