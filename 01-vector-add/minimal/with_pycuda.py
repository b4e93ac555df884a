"""Adds two vectors from Python, with PyCUDA. The kernel is that of cuda.cu.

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
__global__ void add(const float* a, const float* b, float* c, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];  // the last block has threads to spare
}
"""


def run() -> bool:
    n = 1_000_003  # a prime, so that no block size divides it
    a = np.arange(1, n + 1, dtype=np.float32)  # NumPy's default is float64, which the kernel would misread
    b = 2 * a
    c = np.empty_like(a)

    add = SourceModule(SOURCE).get_function("add")
    device_a = cuda.to_device(a)  # this allocates and copies
    device_b = cuda.to_device(b)
    device_c = cuda.mem_alloc(c.nbytes)

    threads = 256
    blocks = (n + threads - 1) // threads
    start, stop = cuda.Event(), cuda.Event()
    for _ in range(2):  # the first run also loads the kernel, so the second is the one to time
        start.record()
        # A Python int has no fixed size, so we must say which type the kernel expects.
        add(device_a, device_b, device_c, np.uint32(n), grid=(blocks, 1), block=(threads, 1, 1))
        stop.record()
    stop.synchronize()
    milliseconds = stop.time_since(start)  # with the time that Python takes to make the launch
    cuda.memcpy_dtoh(c, device_c)

    wrong = np.argwhere(c != 3 * a)
    if len(wrong) > 0:
        i = wrong[0][0]
        print(f"wrong: c[{i}] is {c[i]:.0f}, expected {3 * a[i]:.0f}")
        return False
    print(f"right: {n} elements in {milliseconds:.3f} ms, not counting the copies")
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
