"""Adds two matrices from Python, with PyCUDA. The kernel is that of cuda.cu.

pip install pycuda && python3 with_pycuda.py
"""

import sys

try:
    import numpy as np
    import pycuda.driver as cuda
    from pycuda.compiler import SourceModule
except ImportError as error:
    sys.exit(f"No PyCUDA ({error}): pip install pycuda, which needs NVIDIA's driver and the CUDA toolkit")

# The kernel is not Python. PyCUDA has nvcc compile it while the program runs.
SOURCE = """
__global__ void add(const float* a, const float* b, float* c, unsigned rows, unsigned cols) {
  const unsigned col = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;  // the grid overhangs on two sides
  const unsigned i = row * cols + col;
  c[i] = a[i] + b[i];
}
"""


def run() -> bool:
    rows, cols = 1000, 1500
    # NumPy stores a matrix row after row, as the kernel expects. A view such as a.T is not stored like that.
    a = np.arange(1, rows * cols + 1, dtype=np.float32).reshape(rows, cols)
    b = 2 * a
    c = np.empty_like(a)

    add = SourceModule(SOURCE).get_function("add")
    device_a = cuda.to_device(a)  # this allocates and copies
    device_b = cuda.to_device(b)
    device_c = cuda.mem_alloc(c.nbytes)

    # x is the column, so the order is the opposite of NumPy's shape.
    threads = (32, 8, 1)
    blocks = ((cols + threads[0] - 1) // threads[0], (rows + threads[1] - 1) // threads[1])
    start, stop = cuda.Event(), cuda.Event()
    for _ in range(2):  # the first run also loads the kernel, so the second is the one to time
        start.record()
        add(device_a, device_b, device_c, np.uint32(rows), np.uint32(cols), grid=blocks, block=threads)
        stop.record()
    stop.synchronize()
    milliseconds = stop.time_since(start)  # with the time that Python takes to make the launch
    cuda.memcpy_dtoh(c, device_c)

    wrong = np.argwhere(c != 3 * a)
    if len(wrong) > 0:
        row, col = wrong[0]
        print(f"wrong: c[{row}][{col}] is {c[row, col]:.0f}, expected {3 * a[row, col]:.0f}")
        return False
    print(f"right: {rows} by {cols} in {milliseconds:.3f} ms, not counting the copies")
    return True


if __name__ == "__main__":
    try:
        cuda.init()
        context = cuda.Device(0).make_context()  # it owns the memory and the kernels
    except cuda.Error as error:
        sys.exit(f"No CUDA device ({error})")
    try:
        sys.exit(0 if run() else 1)
    finally:
        context.pop()
