"""How reverse is checked."""

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, n: int) -> Case:
    values = random.floats(n)
    output = Output("output", values[::-1], if_mistaken={"not-reversed": values})
    return Case([Input("input", values), output, Value("n", n)])


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[1, 5, 256, 257, 1000, 3001],
    make_case=make_case,
    mistakes={"not-reversed": "output is a copy of input, in the same order: which element belongs at i?"},
    targets=[AtMost("requests", 400, "Give each thread one element, so that all 32 of a warp work at once.")],
)
