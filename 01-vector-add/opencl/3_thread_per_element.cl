// Step 3: a work-item for each element, and no loop.
//
// get_global_id(0) is blockIdx.x * blockDim.x + threadIdx.x, worked out for us.
//
// Still slow because: a work-item is started and ended for the sake of one addition. See step 4.

kernel void add(global const float* a, global const float* b, global float* c, ulong n) {
  const ulong i = get_global_id(0);
  if (i < n) c[i] = a[i] OP b[i];  // the last work-group reaches past the end
}
