"""How smooth is checked."""

from classroom import Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

ADVICE = "Keep one thread for each element, in blocks of a few hundred threads."


def make_case(random: Random, n: int) -> Case:
    values = random.float_array(n)

    def smoothed(before: float, after: float) -> list[float]:
        padded = [before, *values, after]
        return [(padded[i] + 2 * padded[i + 1] + padded[i + 2]) / 4 for i in range(n)]

    def mistaken() -> dict[str, list[float]]:
        return {"zero-beyond-the-end": smoothed(values[0], 0), "wraps-around": smoothed(values[0], values[0])}

    output = Output("output", Computed(n, "float"), if_mistaken=mistaken)
    return Case([Input("input", values), output, Value("n", n)])


exercise = Exercise(
    kind="debug",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[1, 4, 256, 300, 1023, 2049, 100_003],
    make_case=make_case,
    mistakes={
        "zero-beyond-the-end": "the last element takes 0 for its right neighbour, and should take itself",
        "wraps-around": "the last element takes the first for its right neighbour, and should take itself",
    },
    speed=Speed(2**21 + 5, solution=16.2, tiers=[Tier(6, 2, ADVICE), Tier(15, 1, ADVICE)]),
)
