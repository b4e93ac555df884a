// Runs whichever expert step should be the fastest. ../../expert/choice.hpp says how it chooses.
#include "../../../opencl/expert/distance_survey.hpp"
#include "expert/choice.hpp"
#include "opencl/expert/methods.hpp"

namespace mutual_info::opencl {

Plan pick_method(const Job& job, Workspace& gpu) {
  const Traits traits{.most_held_width = 8, .builds_side_by_side = false};
  return plan_fastest<knn::opencl::DistanceSurvey>(job, BufferBatch(job.estimator, gpu), traits, gpu);
}

}  // namespace mutual_info::opencl
