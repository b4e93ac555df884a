"""Times the CPU's best matmul and NumPy's by turns, so that both meet the same machine. It needs NumPy.

python3 beside_numpy.py build/bin/matmul [SIZE]
"""

import argparse
import json
import statistics
import subprocess
import time

import numpy as np

ROUNDS = 3
REPEAT = 5


def ours_ms(program: str, size: int) -> list[float]:
    flags = f"--size {size} --variant cpu/packed --cache warm --repeat {REPEAT} --json -".split()
    record = json.loads(subprocess.run([program, *flags], capture_output=True, check=True).stdout)
    return list(record["runs"][0]["compute_ms"]["samples"])


def numpy_ms(size: int) -> list[float]:
    a, b, c = np.random.default_rng(1).uniform(-1, 1, (3, size, size)).astype(np.float32)
    times = []
    for _ in range(1 + REPEAT):
        start = time.perf_counter()
        np.matmul(a, b, out=c)
        times.append(1000 * (time.perf_counter() - start))
    time.sleep(0.5)  # its threads spin for a while, and would take the cores from ours
    return times[1:]  # the first run also starts the threads


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("size", type=int, nargs="?", default=4096)
    flags = parser.parse_args()
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours += ours_ms(flags.program, flags.size)
        theirs += numpy_ms(flags.size)
    for name, times in (("cpu/packed", ours), (f"NumPy {np.__version__}", theirs)):
        print(f"{name:<14} median {statistics.median(times):.1f} ms, from {min(times):.1f} to {max(times):.1f}")


if __name__ == "__main__":
    main()
