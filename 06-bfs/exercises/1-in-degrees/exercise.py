"""How in-degrees is checked."""

from itertools import accumulate

from classroom import Case, Exercise, Input, Launch, Output, Points, Random, Value


def make_case(random: Random, n: int) -> Case:
    leaving = [1, *random.integers(n - 1, 0, 4)]
    targets = random.integers(sum(leaving), 0, n - 1)
    arriving = [targets.count(v) for v in range(n)]
    degrees = Output("degrees", arriving, before=[0] * n, if_mistaken={"out-degrees": leaving})
    graph = [Input("offsets", [0, *accumulate(leaving)]), Input("targets", targets)]
    return Case([*graph, degrees, Value("n", n)], Launch(items=(n, 1), group=(64, 1)))


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=5),
    sizes=[1, 4, 9, 65, 301],
    make_case=make_case,
    mistakes={"out-degrees": "these are the edges that leave each vertex, and not those that arrive"},
)
