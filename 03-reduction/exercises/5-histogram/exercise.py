"""How histogram is checked."""

from collections import Counter

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value

SHADES = 64


def make_case(random: Random, n: int) -> Case:
    pixels = random.integers(n, 0, SHADES - 1)
    tally = Counter(pixels)
    counts = Output("counts", [tally[shade] for shade in range(SHADES)], before=[0] * SHADES)
    return Case([Input("pixels", pixels), counts, Value("n", n)])


exercise = Exercise(
    kind="tune",
    points=Points(right=1, clean=1, efficient=8),
    sizes=[1, 9, 257, 1000, 20_001],
    make_case=make_case,
    targets=[
        AtMost("global_atomics", 6000, "Count in shared memory, with at least 256 pixels to a block."),
        AtMost("requests", 2000, "Read each pixel once, with all 32 threads of a warp at work."),
    ],
    timed_size=2**21,
)
