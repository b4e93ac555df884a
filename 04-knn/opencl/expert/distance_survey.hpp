// Launches distance_survey.cl.
#pragma once

#include <algorithm>
#include <vector>

#include "../../expert/tree_forecast.hpp"
#include "opencl/workspace.hpp"

namespace knn::opencl {

class DistanceSurvey {
 public:
  DistanceSurvey(const Search& search, gpulab::opencl::Workspace& gpu)
      : search_(search),
        queue_(gpu.queue()),
        on_device_(gpu.scratch<cl_uint>(words)),
        kernel_(gpu.kernel("distance_survey.cl", "survey_scores",
                           gpulab::opencl::define("EUCLIDEAN", search.norm == Norm::euclidean))),
        grid_(survey_samples * gpulab::divide_up(search.chunk_points(), survey_block_points),
              std::min<std::size_t>(256, gpu.device().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>())) {}

  std::vector<std::uint32_t> take(const cl::Buffer& points, const cl::Buffer& radii) const {
    CL_CHECK(queue_.enqueueFillBuffer(on_device_, cl_uint{0}, 0, words * sizeof(cl_uint)));
    kernel_(grid_, search_, points, radii, on_device_);
    std::vector<std::uint32_t> survey(words);
    CL_CHECK(queue_.enqueueReadBuffer(on_device_, CL_TRUE, 0, words * sizeof(cl_uint), survey.data()));
    return survey;
  }

 private:
  static constexpr std::size_t words = std::size_t{survey_samples} * survey_bins;

  Search search_;
  cl::CommandQueue queue_;
  cl::Buffer on_device_;
  gpulab::opencl::Kernel kernel_;
  gpulab::opencl::Grid grid_;
};

}  // namespace knn::opencl
