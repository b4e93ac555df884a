// Step 1: a work-item for each row. On a CPU this is the right way; on a GPU it is not.
//
// Still slow because: a few thousand rows are far too few work-items for a GPU, and neighbouring work-items are a whole
// row apart in memory. See step 2.
#include "global_index.cl"

kernel void add(global const float* a, global const float* b, global float* c, ulong rows, ulong cols) {
  const ulong row = global_index();
  if (row >= rows) return;
  for (ulong col = 0; col < cols; ++col) {
    const ulong i = row * cols + col;
    c[i] = a[i] + b[i];
  }
}
