// Runs whichever expert step should be the fastest. ../../expert/choice.hpp says how it chooses.
#include "../../../cuda/expert/distance_survey.cuh"
#include "expert/choice.hpp"
#include "methods.cuh"

namespace mutual_info::cuda {

Plan pick_method(const Job& job, Workspace& gpu) {
  const Traits traits{.most_held_width = 4, .builds_side_by_side = true};
  return plan_fastest<knn::cuda::DistanceSurvey>(job, first_batch(job.estimator, gpu), traits, gpu);
}

}  // namespace mutual_info::cuda
