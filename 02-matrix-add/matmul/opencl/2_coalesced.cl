// Step 2: the same, with dimension 0 as the column. Work-items that run together read one number of a, and neighbouring
// numbers of b.
//
// Still slow because: every multiplication needs two loads from global memory. See step 3.
//
// Parent: 1_uncoalesced.cl
#include "global_index.cl"

kernel void multiply(global const float* a, global const float* b, global float* c, ulong rows, ulong inner,
                     ulong cols) {
  const ulong col = global_index();
  const ulong row = get_global_id(1);
  if (row >= rows || col >= cols) return;
  float sum = 0;
  for (ulong k = 0; k < inner; ++k) sum += a[row * inner + k] * b[k * cols + col];
  c[row * cols + col] = sum;
}
