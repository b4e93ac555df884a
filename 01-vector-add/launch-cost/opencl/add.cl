// The kernels of all three steps. What differs between the steps is on the host.

kernel void add_once(global float* total, float step) { *total += step; }

kernel void add_many(global float* total, float step, ulong additions) {
  float sum = 0;
  for (ulong i = 0; i < additions; ++i) sum += step;
  *total = sum;
}
