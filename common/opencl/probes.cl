// Two kernels that each push against one limit of the device and nothing else.
//
// Each stores to `sink` under a condition that never holds. The compiler cannot know that, so it keeps the work.

kernel void read_array(global const float4* array, uint groups_per_pass, global float* sink) {
  const size_t first = (size_t)((uint)get_group_id(0) % groups_per_pass) * get_local_size(0) * LOADS + get_local_id(0);
  float4 sum = 0;
#pragma unroll
  for (int load = 0; load < LOADS; ++load) sum += array[first + load * get_local_size(0)];
  if (sum.x + sum.y + sum.z + sum.w < 0) *sink = sum.x;
}

kernel void multiply_add(float factor, float offset, global float* sink) {
  float8 x = (float8)(0, 1, 2, 3, 4, 5, 6, 7) + (float)get_local_id(0);
#pragma unroll 32
  for (int step = 0; step < CHAIN_LENGTH; ++step) x = mad(x, factor, offset);
  const float4 sum = x.lo + x.hi;
  if (sum.x + sum.y + sum.z + sum.w < 0) *sink = sum.x;
}
