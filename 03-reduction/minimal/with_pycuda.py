"""Sums a vector from Python, with PyCUDA. The kernel is that of cuda.cu.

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
constexpr unsigned threads = 256;  // a power of two, so that it halves down to 1

__global__ void sum_blocks(const float* values, unsigned n, float* partials) {
  __shared__ float tile[threads];  // one for each block, which all its threads can see
  const unsigned t = threadIdx.x;
  const unsigned i = blockIdx.x * blockDim.x + t;
  tile[t] = i < n ? values[i] : 0;  // a spare thread may not return: it is needed at the barriers

  for (unsigned stride = threads / 2; stride > 0; stride /= 2) {
    __syncthreads();  // this round reads what other threads wrote in the round before
    if (t < stride) tile[t] += tile[t + stride];
  }
  if (t == 0) partials[blockIdx.x] = tile[0];
}
"""


def run() -> bool:
    # Small whole numbers: every partial sum is exact as a float, so the check needs no tolerance.
    n = 1_000_003
    numbers = np.random.default_rng(seed=1).integers(1, 10, size=n)
    values = numbers.astype(np.float32)

    sum_blocks = SourceModule(SOURCE).get_function("sum_blocks")
    threads = 256  # as in the kernel's text
    blocks = (n + threads - 1) // threads
    partials = np.empty(blocks, dtype=np.float32)
    device_values = cuda.to_device(values)
    device_partials = cuda.mem_alloc(partials.nbytes)

    start, stop = cuda.Event(), cuda.Event()
    for _ in range(2):  # the first run also loads the kernel, so the second is the one to time
        start.record()
        sum_blocks(device_values, np.uint32(n), device_partials, grid=(blocks, 1), block=(threads, 1, 1))
        stop.record()
    stop.synchronize()
    milliseconds = stop.time_since(start)  # with the time that Python takes to make the launch
    cuda.memcpy_dtoh(partials, device_partials)

    total, expected = float(partials.sum()), int(numbers.sum())
    verdict = "right" if total == expected else "wrong"
    print(f"{verdict}: the sum is {total:.0f}, expected {expected}; the kernel took {milliseconds:.3f} ms")
    return total == expected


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
