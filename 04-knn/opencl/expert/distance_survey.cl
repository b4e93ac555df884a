// Takes the survey that expert/tree_forecast.hpp reads. This is cuda/expert/distance_survey.cuh again.
#include "search.cl"

#define SAMPLES 16
#define GROUP_POINTS 512
#define SHIFT 22
#define BINS 512

// A work-group scores every sample against a part of that sample's chunk, by the first DIMS coordinates. Its size is a
// multiple of SAMPLES. `radii` is read only for a count.
kernel void survey_scores(Search search, global const float* points, global const float* radii, global uint* survey) {
  local uint bins[BINS][SAMPLES];
  const ulong sample = get_local_id(0) % SAMPLES;
  const uint turn = get_local_id(0) / SAMPLES;
  const uint turns = get_local_size(0) / SAMPLES;
  const uint row = (2 * sample + 1) * search.n / (2 * SAMPLES);
  global const float* chunk = points + (ulong)(row - row % chunk_points(search)) * search.dims;
  const uint first = get_group_id(0) * GROUP_POINTS;
  const uint end = min(first + GROUP_POINTS, chunk_points(search));
  float own[DIMS];
#pragma unroll
  for (uint d = 0; d < DIMS; ++d) own[d] = points[(ulong)row * search.dims + d];

  for (uint bin = turn; bin < BINS; bin += turns) bins[bin][sample] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // the zeros are written
  for (uint other = first + turn; other < end; other += turns) {
    float total = 0;
#pragma unroll
    for (uint d = 0; d < DIMS; ++d) total = add_gap(total, own[d] - chunk[(ulong)other * search.dims + d]);
    atomic_inc(&bins[as_uint(total) >> SHIFT][sample]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // the counts are complete
  global uint* histogram = survey + sample * BINS;
  for (uint bin = turn; bin < BINS - 1; bin += turns) {
    if (bins[bin][sample] > 0) atomic_add(&histogram[bin], bins[bin][sample]);
  }
  if (first + turn == 0 && search.k == 0) {
    histogram[BINS - 1] = as_uint(radii[(2 * sample + 1) * query_count(search) / (2 * SAMPLES)]);
  }
}
