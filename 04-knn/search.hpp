// The question, and the two pieces of arithmetic that the CPU and CUDA share. Kernels may call any constexpr function.
#pragma once

#include <cstddef>
#include <cstdint>

namespace knn {

enum class Norm : std::uint8_t { euclidean, max };

struct Search {
  std::uint32_t n = 0;  // points; each is also a query
  std::uint32_t dims = 0;
  std::uint32_t k = 0;
  Norm norm = Norm::euclidean;
};

// Orders points as their distance does. For the Euclidean norm it is the square: only the k winners need a root.
// Subtracting first keeps it accurate far from the origin, where |a|^2 - 2ab + |b|^2 would cancel.
constexpr float score(const Search& search, const float* points, std::size_t a, std::size_t b) {
  float total = 0;
  for (std::size_t d = 0; d < search.dims; ++d) {
    const float gap = points[a * search.dims + d] - points[b * search.dims + d];
    if (search.norm == Norm::euclidean) {
      total += gap * gap;
    } else {
      const float size = gap < 0 ? -gap : gap;
      total = size > total ? size : total;
    }
  }
  return total;
}

// One query's best points so far, nearest first. It lives in that query's rows of the answer.
struct BestList {
  // One step of insertion sort. Once the list is full, nearly every point fails the first test.
  constexpr void offer(std::uint32_t point, float point_score) {
    if (count == k && point_score >= scores[k - 1]) return;
    std::uint32_t place = count < k ? count++ : k - 1;
    for (; place > 0 && scores[place - 1] > point_score; --place) {
      scores[place] = scores[place - 1];
      points[place] = points[place - 1];
    }
    scores[place] = point_score;
    points[place] = point;
  }

  std::uint32_t* points = nullptr;
  float* scores = nullptr;
  std::uint32_t k = 0;
  std::uint32_t count = 0;
};

}  // namespace knn
