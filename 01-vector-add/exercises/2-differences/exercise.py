"""How differences is checked."""

from itertools import pairwise

from classroom import Case, Exercise, Input, Launch, Output, Points, Random, Value


def make_case(random: Random, n: int) -> Case:
    values = random.floats(n)
    steps = [after - before for before, after in pairwise(values)]
    output = Output("output", steps, if_mistaken={"wrong-sign": [-step for step in steps]})
    return Case([Input("input", values), output, Value("n", n)], Launch(items=(n, 1), group=(64, 1)))


exercise = Exercise(
    kind="write",
    points=Points(right=6, clean=4),
    sizes=[2, 6, 64, 66, 501],
    make_case=make_case,
    mistakes={"wrong-sign": "every difference has the wrong sign: it is the later element less the earlier"},
)
