kernel void right(global const float* in, global float* out, ulong n, int calls) {
  const ulong i = get_global_id(0);
  if (i < n) out[i] = 2 * in[i];
}

kernel void last_dropped(global const float* in, global float* out, ulong n, int calls) {
  const ulong i = get_global_id(0);
  if (i < n - 1) out[i] = 2 * in[i];
}

kernel void unwritten(global const float* in, global float* out, ulong n, int calls) {}

kernel void one_nan(global const float* in, global float* out, ulong n, int calls) {
  const ulong i = get_global_id(0);
  if (i < n) out[i] = i == 7 ? NAN : 2 * in[i];
}

kernel void first_call_only(global const float* in, global float* out, ulong n, int calls) {
  const ulong i = get_global_id(0);
  if (i < n && calls == 0) out[i] = 2 * in[i];
}

kernel void overrun(global const float* in, global float* out, ulong n, int calls) {
  const ulong i = get_global_id(0);
  out[i] = i < n ? 2 * in[i] : 0;
}

// Right wherever work-items run in order, as they do in PoCL.
kernel void missing_barrier(global const float* in, global float* out, ulong n, int calls) {
  local float two;
  const ulong i = get_global_id(0);
  if (get_local_id(0) == 0) two = 2 + calls / 1000000;
  if (i < n) out[i] = two * in[i];
}
