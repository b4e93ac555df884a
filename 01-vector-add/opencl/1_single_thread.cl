// Step 1: the CPU's loop, on one work-item, which is OpenCL's word for a thread.
//
// `global` says that a pointer leads into the device's main memory. OP is + or *; the host defines it.
//
// Still slow because: a GPU thread is far slower than a CPU core, and waits out every load alone. See step 2.

kernel void add(global const float* a, global const float* b, global float* c, ulong n) {
  for (ulong i = 0; i < n; ++i) c[i] = a[i] OP b[i];
}
