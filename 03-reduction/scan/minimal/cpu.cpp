// Works out the running totals of a vector on one CPU core.
//
//   g++ -std=c++20 -O2 cpu.cpp -o cpu && ./cpu
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

// Each total needs the one before. That is what makes this loop look impossible to share out.
void scan(const int* values, int n, int* sums) {
  int total = 0;
  for (int i = 0; i < n; ++i) {
    total += values[i];
    sums[i] = total;
  }
}

int main() {
  constexpr int n = 1'000'003;
  std::vector<int> values(n);
  for (int& value : values) value = 1 + std::rand() % 9;

  std::vector<int> sums(n);
  const auto start = std::chrono::steady_clock::now();
  scan(values.data(), n, sums.data());
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  std::vector<int> expected(n);
  std::partial_sum(values.begin(), values.end(), expected.begin());
  const bool is_right = sums == expected;
  std::printf("%s: the last total is %d, in %.3f ms\n", is_right ? "right" : "wrong", sums.back(), time.count());
  return is_right ? 0 : 1;
}
