// Takes the survey that ../../expert/tree_forecast.hpp reads.
#pragma once

#include <vector>

#include "../../expert/tree_forecast.hpp"
#include "cuda/workspace.hpp"

namespace knn::cuda {

// A block scores one sample against a part of that sample's chunk. `radii` is read only if the search counts.
static __global__ void survey_scores(Search search, const float* points, const float* radii, std::uint32_t* survey) {
  __shared__ std::uint32_t bins[survey_bins];
  const std::uint32_t sample = blockIdx.x % survey_samples;
  const auto spaced = [&](std::size_t count) { return (2 * sample + 1) * count / (2 * survey_samples); };
  const std::size_t own = spaced(search.n);
  const float* chunk = points + own / search.chunk_points() * search.chunk_points() * search.dims;
  const std::uint32_t first = blockIdx.x / survey_samples * survey_block_points;
  const std::uint32_t end = min(first + survey_block_points, search.chunk_points());

  bins[threadIdx.x] = 0;
  __syncthreads();  // the zeros are written
  for (std::size_t other = first + threadIdx.x; other < end; other += survey_bins) {
    const float found = score(search.norm, points + own * search.dims, chunk + other * search.dims, search.dims);
    atomicAdd(&bins[__float_as_uint(found) >> survey_shift], 1);
  }
  __syncthreads();  // the counts are complete
  std::uint32_t addend = bins[threadIdx.x];
  if (threadIdx.x == survey_bins - 1 && first == 0 && search.counts_only()) {
    addend = __float_as_uint(radii[spaced(search.query_count())]);
  }
  if (addend > 0) atomicAdd(&survey[sample * survey_bins + threadIdx.x], addend);
}

class DistanceSurvey {
 public:
  DistanceSurvey(const Search& search, gpulab::cuda::Workspace& gpu)
      : search_(search),
        on_device_(gpu.scratch<std::uint32_t>(words)),
        blocks_(survey_samples * gpu.blocks_for(search.chunk_points(), survey_block_points)) {}

  std::vector<std::uint32_t> take(const float* points, const float* radii) const {
    CUDA_CHECK(cudaMemsetAsync(on_device_, 0, words * sizeof(std::uint32_t)));
    survey_scores<<<blocks_, survey_bins>>>(search_, points, radii, on_device_);
    std::vector<std::uint32_t> survey(words);
    CUDA_CHECK(cudaMemcpy(survey.data(), on_device_, words * sizeof(std::uint32_t), cudaMemcpyDeviceToHost));
    return survey;
  }

 private:
  static constexpr std::size_t words = std::size_t{survey_samples} * survey_bins;

  Search search_;
  std::uint32_t* on_device_;
  unsigned blocks_;
};

}  // namespace knn::cuda
