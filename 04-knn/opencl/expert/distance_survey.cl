// Takes the survey that expert/tree_forecast.hpp reads. This is cuda/expert/distance_survey.cuh again.
#include "search.cl"

#define SAMPLES 16
#define GROUP_POINTS 4096
#define SHIFT 22
#define BINS 512

// A work-group scores one sample against a part of that sample's chunk. `radii` is read only if the search counts.
kernel void survey_scores(Search search, global const float* points, global const float* radii, global uint* survey) {
  local uint bins[BINS];
  const ulong sample = get_group_id(0) % SAMPLES;
  const uint own = (2 * sample + 1) * search.n / (2 * SAMPLES);
  global const float* chunk = points + (ulong)(own - own % chunk_points(search)) * search.dims;
  const uint first = get_group_id(0) / SAMPLES * GROUP_POINTS;
  const uint end = min(first + GROUP_POINTS, chunk_points(search));

  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) bins[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // the zeros are written
  for (ulong other = first + get_local_id(0); other < end; other += get_local_size(0)) {
    const float found = score_between(points + (ulong)own * search.dims, chunk + other * search.dims, search.dims);
    atomic_inc(&bins[as_uint(found) >> SHIFT]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // the counts are complete
  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
    uint addend = bins[bin];
    if (bin == BINS - 1 && first == 0 && search.k == 0) {
      addend = as_uint(radii[(2 * sample + 1) * query_count(search) / (2 * SAMPLES)]);
    }
    if (addend > 0) atomic_add(&survey[sample * BINS + bin], addend);
  }
}
