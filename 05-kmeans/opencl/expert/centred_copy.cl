// Parts 1 and 6 of product_plan.hpp. Only the centroids are copied; the product centres the points as it reads them.
#include "product.cl"

#define SAMPLES 64
#define TRIMMED 4
#define ROW_TEAM 8
#define UPDATE_ITEMS 64
#define SPARE_HALF_NORM 1e37F

// A work-group for each column. Any centre gives the right answer, and one amid the points gives it sooner. This is the
// mean of a sample, less its few least and greatest values, which may be outliers.
kernel __attribute__((reqd_work_group_size(SAMPLES, 1, 1))) void choose_centre(Shape shape, global const float* points,
                                                                               global const float* reach,
                                                                               global float* centre,
                                                                               global Extremes* extremes) {
  local float values[SAMPLES];
  local float sorted[SAMPLES];
  const uint d = get_group_id(0);
  const float own = values[item()] = points[(ulong)item() * shape.n / SAMPLES * shape.dims + d];
  barrier(CLK_LOCAL_MEM_FENCE);  // the sample is whole
  uint rank = 0;
  for (uint other = 0; other < SAMPLES; ++other)
    rank += values[other] < own || (values[other] == own && other < item());
  sorted[rank] = own;
  barrier(CLK_LOCAL_MEM_FENCE);  // and in order
  if (item() != 0) return;
  float offsets = 0;  // which cannot overflow, as the values could
  for (uint i = TRIMMED; i < SAMPLES - TRIMMED; ++i) offsets += sorted[i] - sorted[SAMPLES / 2];
  centre[d] = sorted[SAMPLES / 2] + offsets / (SAMPLES - 2 * TRIMMED);
  atomic_max(&extremes->extent, as_uint(2 * reach[d]));
}

// A team of neighbouring work-items for each point.
kernel WHOLE_GROUP void measure_points(Shape shape, global const float* points, global const float* centre,
                                       global const Extremes* extremes, global float* half_norms) {
  local float squares[ITEMS];
  const ulong point = min(global_index() / ROW_TEAM, (ulong)shape.n - 1);
  const float scale = scale_of(extremes);
  float squared = 0;
#pragma unroll 4
  for (uint first = item() % ROW_TEAM * 4; first < shape.dims; first += ROW_TEAM * 4) {
    const float4 four = load_four(points + point * shape.dims, first, shape.dims);
    squared = add_squares(squared, (four - load_four(centre, first, shape.dims)) * scale);
  }
  squares[item()] = squared;
  barrier(CLK_LOCAL_MEM_FENCE);  // the whole team has given its part
  if (global_index() != point * ROW_TEAM) return;
  for (uint other = 1; other < ROW_TEAM; ++other) squared += squares[item() + other];
  half_norms[point] = squared / 2;
}

// A work-group for each slot. Before the first iteration every count is zero, so it only makes the copy. That is
// negated, since a product can only add.
kernel __attribute__((reqd_work_group_size(UPDATE_ITEMS, 1, 1))) void update_centroid(
    Shape shape, uint limit, uint is_exact, global const uint* sums, global const uint* counts,
    global const float* scales, global float* centroids, global const float* centre, uint width, uint tile,
    global float* copy, global float* half_norms, global float* drifts, global Extremes* extremes,
    global ListCounts* list_counts, global Progress* progress) {
  local float2 parts[UPDATE_ITEMS];
  if (global_index() == 0) list_counts->selected = list_counts->moves = 0;
  const bool is_running = begin_update(progress, limit, is_exact);
  const ulong slot = get_group_id(0);
  const uint in_tile = (uint)slot % tile;
  const float scale = scale_of(extremes);
  float2 squares = 0;  // of its length, and of its drift
  for (uint d = item(); d < width && is_running; d += UPDATE_ITEMS) {
    float2 both = 0;
    if (slot < shape.k && d < shape.dims) {
      const ulong value = slot * shape.dims + d;
      const float before = centroids[value];
      move_centroid(shape, value, sums, counts, scales, centroids);
      both = ((float2)(centre[d], before) - centroids[value]) * scale;
    }
    copy[(slot - in_tile) * width + (d / SLAB * tile + in_tile) * SLAB + d % SLAB] = both.x;
    squares += both * both;
  }
  parts[item()] = squares;
  barrier(CLK_LOCAL_MEM_FENCE);  // every work-item has given its part
  if (item() != 0 || !is_running) return;
  for (uint other = 1; other < UPDATE_ITEMS; ++other) squares += parts[other];
  half_norms[slot] = slot < shape.k ? squares.x / 2 : SPARE_HALF_NORM;
  drifts[slot] = 1.001F * sqrt(squares.y);
  atomic_max(&extremes->length, as_uint(1.001F * sqrt(squares.x)));
  atomic_max(&extremes->drift, as_uint(drifts[slot]));
}
