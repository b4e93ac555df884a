// A work-group's sums in local memory, with a copy for each lane. cuda/expert/lane_sums.cuh gives the reasons.
//
// OpenCL does not tell how many work-items run as one. The copies are right for any number, and best for 32.
#include "point.cl"

typedef struct {
  Shape shape;
  global const float* scales;
  global uint* sums;
  global uint* counts;
  uint copies;  // with none, the points go straight to `sums` and `counts`
  local uint* words;
} LaneSums;

// A count, and then the low and the high half of each sum.
local uint* copy_of(const LaneSums* lanes, uint cluster, uint number) {
  return &lanes->words[(cluster * lanes->copies + number) * (1 + 2 * dims_of(lanes->shape))];
}

// For a whole work-group.
void begin_sums(const LaneSums* lanes) {
  const uint words = lanes->shape.k * lanes->copies * (1 + 2 * dims_of(lanes->shape));
  for (uint i = item(); i < words; i += ITEMS) lanes->words[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody adds before all are zero
}

// A point is counted with its first coordinate. A `sign` of -1 takes it out again. `number` picks the copy.
void add_coordinate(const LaneSums* lanes, uint cluster, uint d, ulong value, int sign, uint number) {
  if (lanes->copies == 0) {
    if (d == 0) atomic_add(&lanes->counts[cluster], sign);
    add_to_global(&lanes->sums[2 * ((ulong)cluster * dims_of(lanes->shape) + d)], sign > 0 ? value : -value);
    return;
  }
  local uint* own = copy_of(lanes, cluster, number & (lanes->copies - 1));
  if (d == 0) atomic_add(own, sign);
  add_to_local(own + 1 + 2 * d, sign > 0 ? value : -value);
}

void add_point(const LaneSums* lanes, uint cluster, Point point) {
  FOR_EACH_DIM(d, lanes->shape) {
    add_coordinate(lanes, cluster, d, to_fixed(coordinate(point, d), lanes->scales[d]), 1, item());
  }
}

// For a whole work-group, with a work-item for each sum. Neighbours start at different copies, to use different banks.
void finish_sums(const LaneSums* lanes) {
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody reads before all have added
  const uint dims = dims_of(lanes->shape);
  for (uint value = item(); lanes->copies > 0 && value < lanes->shape.k * dims; value += ITEMS) {
    const uint cluster = value / dims;
    const uint d = value - cluster * dims;
    uint count = 0;
    ulong sum = 0;
    for (uint number = 0; number < lanes->copies; ++number) {
      const local uint* own = copy_of(lanes, cluster, (number + item()) & (lanes->copies - 1));
      count += own[0];
      sum += upsample(own[2 + 2 * d], own[1 + 2 * d]);
    }
    if (sum != 0) add_to_global(&lanes->sums[2 * value], sum);
    if (count != 0 && d == 0) atomic_add(&lanes->counts[cluster], count);
  }
}
