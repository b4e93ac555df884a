// Step 1: every work-item updates one total.
//
// The only atomic that OpenCL 1.2 has for floats is the exchange, and that is enough. Take the total out and leave the
// identity; add to it; put it back. If someone else has put something there meanwhile, we now hold that, and go again.
//
// Still slow because: updates to one address take turns, and here most must be tried many times. See step 2.
#include "global_index.cl"
#include "op.cl"

kernel void reduce(global const float* values, ulong n, global float* total) {
  const ulong i = global_index();
  float carried = i < n ? values[i] : IDENTITY;
  while (carried != IDENTITY) {
    carried = combine(atomic_xchg(total, IDENTITY), carried);
    carried = atomic_xchg(total, carried);
  }
}
