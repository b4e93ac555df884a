"""How fuse is checked."""

from classroom import AtMost, Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

TIMED = 2**22 + 5
ONE_PASS = AtMost("sectors", 1_200_000)  # to read and write each element once takes 1,048,578


def make_case(random: Random, n: int) -> Case:
    values = random.float_array(n)
    offset, gain = random.floats(1, 1, 9)[0], random.floats(1, 2, 3)[0]

    def mistaken() -> dict[str, list[float]]:
        scaled = [(value - offset) * gain for value in values]
        return {
            "steps-out-of-order": [min(max(value * gain - offset, -100.0), 100.0) for value in values],
            "not-clipped": scaled,
            "not-clipped-below": [min(value, 100.0) for value in scaled],
        }

    output = Output("output", Computed(n, "float"), if_mistaken=mistaken)
    return Case([Input("input", values), output, Value("n", n), Value("offset", offset), Value("gain", gain)])


exercise = Exercise(
    kind="tune",
    points=Points(right=1, clean=1, efficient=8),
    sizes=[1, 7, 257, 2050, 4096, 100_003],
    make_case=make_case,
    mistakes={
        "steps-out-of-order": "the gain is applied before the offset is subtracted, and should come after",
        "not-clipped": "the values are not clipped to the range from -100 to 100",
        "not-clipped-below": "values below -100 are not raised to -100",
    },
    speed=Speed(
        TIMED,
        solution=23.2,
        tiers=[
            Tier(1.6, 8, "Use one kernel, and give each thread one element, in blocks of a few hundred threads."),
            Tier(6, 8, "Use one kernel, in which neighbouring threads take neighbouring elements.", [ONE_PASS]),
            Tier(6.5, 4, "Let neighbouring threads take neighbouring elements, and read and write each only once."),
        ],
    ),
)
