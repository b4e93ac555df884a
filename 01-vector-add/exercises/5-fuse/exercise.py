"""How fuse is checked."""

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, n: int) -> Case:
    values = random.floats(n)
    offset, gain = random.floats(1, 1, 9)[0], random.floats(1, 2, 3)[0]

    def clipped(value: float) -> float:
        return min(max(value, -100.0), 100.0)

    output = Output(
        "output",
        [clipped((value - offset) * gain) for value in values],
        if_mistaken={"steps-out-of-order": [clipped(value * gain - offset) for value in values]},
    )
    return Case([Input("input", values), output, Value("n", n), Value("offset", offset), Value("gain", gain)])


exercise = Exercise(
    kind="tune",
    points=Points(right=1, clean=1, efficient=8),
    sizes=[1, 7, 257, 2050, 20_001],
    make_case=make_case,
    mistakes={"steps-out-of-order": "the gain is applied before the offset is subtracted, and should come after"},
    targets=[
        AtMost("sectors_per_request", 16, "Let neighbouring threads touch neighbouring elements."),
        AtMost("sectors", 6000, "To read the input once and write the output once takes 5,002."),
        AtMost("requests", 2500, "Keep all 32 threads of a warp at work."),
    ],
    timed_size=2**21,
)
