"""Adds two matrices from Python, with PyOpenCL. The kernel is that of opencl.cpp.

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
kernel void add(global const float* a, global const float* b, global float* c, int rows, int cols) {
  const int col = get_global_id(0);
  const int row = get_global_id(1);
  if (row >= rows || col >= cols) return;  // the range overhangs on two sides
  const int i = row * cols + col;
  c[i] = a[i] + b[i];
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


def round_up(count: int, multiple: int) -> int:
    return (count + multiple - 1) // multiple * multiple


def run() -> bool:
    rows, cols = 1000, 1500
    # NumPy stores a matrix row after row, as the kernel expects. A view such as a.T is not stored like that.
    a = np.arange(1, rows * cols + 1, dtype=np.float32).reshape(rows, cols)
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

    # Dimension 0 is the column, so the order is the opposite of NumPy's shape.
    group = (32, 8)
    items = (round_up(cols, group[0]), round_up(rows, group[1]))
    for _ in range(2):  # the first run also loads the kernel, so the second is the one to time
        event = add(queue, items, group, device_a, device_b, device_c, np.int32(rows), np.int32(cols))
    cl.enqueue_copy(queue, c, device_c)
    milliseconds = (event.profile.end - event.profile.start) / 1e6

    wrong = np.argwhere(c != 3 * a)
    if len(wrong) > 0:
        row, col = wrong[0]
        print(f"wrong: c[{row}][{col}] is {c[row, col]:.0f}, expected {3 * a[row, col]:.0f}")
        return False
    print(f"right: {rows} by {cols} in {milliseconds:.3f} ms on {device.name}")
    return True


if __name__ == "__main__":
    sys.exit(0 if run() else 1)
