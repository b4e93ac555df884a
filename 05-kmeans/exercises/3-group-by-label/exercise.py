"""How group-by-label is checked."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, n: int, k: int) -> Case:
    labels = random.integers(n, 0, k - 1)
    bounds = [0, *accumulate(labels.count(c) for c in range(k))]

    def sorted_within_clusters(order: Sequence[float]) -> list[float]:
        return [point for start, end in pairwise(bounds) for point in sorted(order[start:end])]

    cursors = Output("cursors", bounds[1:], before=bounds[:-1])
    grouped = [i for c in range(k) for i in range(n) if labels[i] == c]
    order = Output("order", grouped, canonical=sorted_within_clusters)
    return Case([Input("labels", labels), cursors, order, Value("n", n)])


exercise = Exercise(
    kind="debug",
    points=Points(right=2, clean=6, efficient=2),
    sizes=[(1, 1), (6, 2), (257, 5), (2001, 12)],
    make_case=make_case,
    cures={"race": "read a shared counter and move it in one atomic step, so that no thread can come between."},
    targets=[AtMost("requests", 500, "Keep a thread for each point.")],
)
