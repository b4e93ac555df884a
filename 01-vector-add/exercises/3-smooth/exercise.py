"""How smooth is checked."""

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, n: int) -> Case:
    values = random.floats(n)

    def smoothed(before: float, after: float) -> list[float]:
        padded = [before, *values, after]
        return [(padded[i] + 2 * padded[i + 1] + padded[i + 2]) / 4 for i in range(n)]

    zeros = {"zero-beyond-the-end": smoothed(values[0], 0)}
    output = Output("output", smoothed(values[0], values[-1]), if_mistaken=zeros)
    return Case([Input("input", values), output, Value("n", n)])


exercise = Exercise(
    kind="debug",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[1, 4, 256, 300, 1023, 2049],
    make_case=make_case,
    mistakes={"zero-beyond-the-end": "the last element takes 0 for its right neighbour, and should take itself"},
    targets=[AtMost("requests", 600, "Keep one thread for each element.")],
)
