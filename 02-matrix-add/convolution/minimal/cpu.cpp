// Applies a filter to a picture on one CPU core.
//
//   g++ -std=c++20 -O2 cpu.cpp -o cpu && ./cpu
#include <chrono>
#include <cstdio>
#include <vector>

constexpr int rows = 1000;
constexpr int cols = 1500;
constexpr int radius = 2;
constexpr int side = 2 * radius + 1;

// Each pixel of the answer is a weighted sum of the pixels around it. Those outside the picture count as 0.
void convolve(const float* in, float* out, const float* filter) {
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      float sum = 0;
      for (int dy = 0; dy < side; ++dy) {
        for (int dx = 0; dx < side; ++dx) {
          const int y = row + dy - radius;
          const int x = col + dx - radius;
          if (y >= 0 && y < rows && x >= 0 && x < cols) sum += filter[dy * side + dx] * in[y * cols + x];
        }
      }
      out[row * cols + col] = sum;
    }
  }
}

// Whole numbers with no simple pattern. They are small, so every sum is exact in whatever order it is added.
std::vector<float> made_up(int count) {
  std::vector<float> numbers(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<float>((i * i + i) % 251);
  return numbers;
}

// The check goes the other way round: each pixel of the input takes its shares away from the answer, which leaves 0.
bool is_right(const float* in, float* out, const float* filter) {
  for (int i = 0; i < rows * cols; ++i) {
    for (int j = 0; j < side * side; ++j) {
      const int row = i / cols - j / side + radius;
      const int col = i % cols - j % side + radius;
      if (row >= 0 && row < rows && col >= 0 && col < cols) out[row * cols + col] -= filter[j] * in[i];
    }
  }
  for (int i = 0; i < rows * cols; ++i) {
    if (out[i] == 0) continue;
    std::printf("wrong: out[%d][%d] is off by %g\n", i / cols, i % cols, out[i]);
    return false;
  }
  return true;
}

int main() {
  const std::vector<float> in = made_up(rows * cols);
  const std::vector<float> filter = made_up(side * side);
  std::vector<float> out(in.size());

  const auto start = std::chrono::steady_clock::now();
  convolve(in.data(), out.data(), filter.data());
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  if (!is_right(in.data(), out.data(), filter.data())) return 1;
  std::printf("right: %d by %d in %.3f ms\n", rows, cols, time.count());
}
