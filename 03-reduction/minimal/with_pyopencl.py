"""Sums a vector from Python, with PyOpenCL. The kernel is that of opencl.cpp.

pip install pyopencl && python3 with_pyopencl.py
"""

import sys

try:
    import numpy as np
    import pyopencl as cl
except ImportError as error:
    sys.exit(f"No PyOpenCL ({error}): pip install pyopencl, or apt-get install python3-pyopencl")

# The kernel is not Python. The driver compiles it while the program runs.
SOURCE = """
kernel void sum_groups(global const float* values, int n, global float* partials, local float* tile) {
  const int t = get_local_id(0);
  const int i = get_global_id(0);
  tile[t] = i < n ? values[i] : 0;  // a spare work-item may not return: it is needed at the barriers

  for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);  // this round reads what other work-items wrote in the round before
    if (t < stride) tile[t] += tile[t + stride];
  }
  if (t == 0) partials[get_group_id(0)] = tile[0];
}
"""


def find_device() -> cl.Device:
    """A platform is one maker's driver. Take the first GPU of any of them, or else any device at all."""
    try:
        devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    except cl.Error:  # there is no driver
        devices = []
    if not devices:
        sys.exit("No OpenCL device")
    return next((device for device in devices if device.type & cl.device_type.GPU), devices[0])


def run() -> bool:
    # Small whole numbers: every partial sum is exact as a float, so the check needs no tolerance.
    n = 1_000_003
    numbers = np.random.default_rng(seed=1).integers(1, 10, size=n)
    values = numbers.astype(np.float32)

    device = find_device()
    context = cl.Context([device])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    sum_groups = cl.Kernel(cl.Program(context, SOURCE).build("-cl-std=CL1.2"), "sum_groups")
    group = 256  # a power of two, so that it halves down to 1
    groups = (n + group - 1) // group
    partials = np.empty(groups, dtype=np.float32)
    device_values = cl.Buffer(context, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    device_partials = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, partials.nbytes)
    tile = cl.LocalMemory(group * values.itemsize)  # one for each work-group

    for _ in range(2):  # the first run also loads the kernel, so the second is the one to time
        event = sum_groups(queue, (groups * group,), (group,), device_values, np.int32(n), device_partials, tile)
    cl.enqueue_copy(queue, partials, device_partials)
    milliseconds = (event.profile.end - event.profile.start) / 1e6

    total, expected = float(partials.sum()), int(numbers.sum())
    verdict = "right" if total == expected else "wrong"
    print(f"{verdict}: the sum is {total:.0f}, expected {expected}, in {milliseconds:.3f} ms on {device.name}")
    return total == expected


if __name__ == "__main__":
    sys.exit(0 if run() else 1)
