"""Adds two vectors from Python, with PyOpenCL. The kernel is that of opencl.cpp.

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
kernel void add(global const float* a, global const float* b, global float* c, int n) {
  const int i = get_global_id(0);
  if (i < n) c[i] = a[i] + b[i];  // the last work-group has work-items to spare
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
    n = 1_000_003  # a prime, so that no group size divides it
    a = np.arange(1, n + 1, dtype=np.float32)  # NumPy's default is float64, which the kernel would misread
    b = 2 * a
    c = np.empty_like(a)

    device = find_device()
    context = cl.Context([device])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    add = cl.Kernel(cl.Program(context, SOURCE).build("-cl-std=CL1.2"), "add")
    copy_in = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    device_a = cl.Buffer(context, copy_in, hostbuf=a)
    device_b = cl.Buffer(context, copy_in, hostbuf=b)
    device_c = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, c.nbytes)

    group = 256
    items = (n + group - 1) // group * group
    for _ in range(2):  # the first run also loads the kernel, so the second is the one to time
        # A Python int has no fixed size, so we must say which type the kernel expects.
        event = add(queue, (items,), (group,), device_a, device_b, device_c, np.int32(n))
    cl.enqueue_copy(queue, c, device_c)  # this waits for the kernel
    milliseconds = (event.profile.end - event.profile.start) / 1e6

    wrong = np.argwhere(c != 3 * a)
    if len(wrong) > 0:
        i = wrong[0][0]
        print(f"wrong: c[{i}] is {c[i]:.0f}, expected {3 * a[i]:.0f}")
        return False
    print(f"right: {n} elements in {milliseconds:.3f} ms on {device.name}")
    return True


if __name__ == "__main__":
    sys.exit(0 if run() else 1)
