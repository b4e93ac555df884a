// Step 1: a work-item for each cell of c, with dimension 0 as the row.
//
// Still slow because: the work-items that run together are in different rows of a, so their loads lie far apart. See
// step 2.
#include "global_index.cl"

kernel void multiply(global const float* a, global const float* b, global float* c, ulong rows, ulong inner,
                     ulong cols) {
  const ulong row = global_index();
  const ulong col = get_global_id(1);
  if (row >= rows || col >= cols) return;
  float sum = 0;
  for (ulong k = 0; k < inner; ++k) sum += a[row * inner + k] * b[k * cols + col];
  c[row * cols + col] = sum;
}
