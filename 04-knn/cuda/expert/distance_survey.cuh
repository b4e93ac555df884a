// Takes the survey that ../../expert/tree_forecast.hpp reads.
#pragma once

#include <vector>

#include "../../expert/tree_forecast.hpp"
#include "cuda/workspace.hpp"

namespace knn::cuda {

// A block scores every sample against a part of that sample's chunk, by the first 16 coordinates. Neighbouring threads
// take different samples, so they load the same point and add to different banks. `radii` is read only for a count.
template <Norm norm>
__global__ void survey_scores(Search search, const float* points, const float* radii, std::uint32_t* survey) {
  __shared__ std::uint32_t bins[survey_bins][survey_samples];
  const std::uint32_t sample = threadIdx.x % survey_samples;
  const std::uint32_t turn = threadIdx.x / survey_samples;
  const std::uint32_t turns = blockDim.x / survey_samples;
  const auto spaced = [&](std::size_t count) { return (2 * sample + 1) * count / 2 / survey_samples; };
  const auto row = static_cast<std::uint32_t>(spaced(search.n));
  const float* chunk = points + std::size_t{row - row % search.chunk_points()} * search.dims;
  const std::uint32_t first = blockIdx.x * survey_block_points;
  const std::uint32_t end = min(first + survey_block_points, search.chunk_points());
  float own[most_tree_dims];
#pragma unroll
  for (unsigned d = 0; d < most_tree_dims; ++d)
    own[d] = d < search.dims ? points[std::size_t{row} * search.dims + d] : 0;

  for (std::uint32_t bin = turn; bin < survey_bins; bin += turns) bins[bin][sample] = 0;
  __syncthreads();  // the zeros are written
#pragma unroll 4
  for (std::uint32_t other = first + turn; other < end; other += turns) {
    const float* point = chunk + std::size_t{other} * search.dims;
    float total = 0;
#pragma unroll
    for (unsigned d = 0; d < most_tree_dims; ++d) {
      total = add_gap(norm, total, own[d] - (d < search.dims ? point[d] : 0));
    }
    atomicAdd(&bins[__float_as_uint(total) >> survey_shift][sample], 1);
  }
  __syncthreads();  // the counts are complete
  std::uint32_t* histogram = survey + std::size_t{sample} * survey_bins;
  for (std::uint32_t bin = turn; bin < survey_bins - 1; bin += turns) {
    if (bins[bin][sample] > 0) atomicAdd(&histogram[bin], bins[bin][sample]);
  }
  if (first + turn == 0 && search.counts_only()) {
    histogram[survey_bins - 1] = __float_as_uint(radii[spaced(search.query_count())]);
  }
}

class DistanceSurvey {
 public:
  DistanceSurvey(const Search& search, gpulab::cuda::Workspace& gpu)
      : search_(search),
        on_device_(gpu.scratch<std::uint32_t>(words)),
        blocks_(gpu.blocks_for(search.chunk_points(), survey_block_points)) {}

  std::vector<std::uint32_t> take(const float* points, const float* radii) const {
    CUDA_CHECK(cudaMemsetAsync(on_device_, 0, words * sizeof(std::uint32_t)));
    const auto kernel = search_.norm == Norm::euclidean ? survey_scores<Norm::euclidean> : survey_scores<Norm::max>;
    kernel<<<blocks_, 512>>>(search_, points, radii, on_device_);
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
