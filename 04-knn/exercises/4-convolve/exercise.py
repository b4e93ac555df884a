"""How convolve is checked."""

from operator import mul

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value

TAPS = 33


def make_case(random: Random, n: int) -> Case:
    values, weights = random.floats(n + TAPS - 1, -9, 9), random.floats(TAPS, -2, 2)
    output = Output("output", [sum(map(mul, weights, values[i : i + TAPS])) for i in range(n)])
    return Case([Input("input", values), Input("weights", weights), output, Value("n", n)])


exercise = Exercise(
    kind="tune",
    points=Points(right=1, clean=1, efficient=8),
    sizes=[1, 6, 256, 257, 3001],
    make_case=make_case,
    targets=[AtMost("requests", 600, "Load the block's inputs and the weights into shared memory, once.")],
    timed_size=2**19,
)
