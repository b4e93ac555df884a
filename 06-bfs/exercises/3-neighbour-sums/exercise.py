"""How neighbour-sums is checked."""

from itertools import accumulate, pairwise

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, n: int, hub_edges: int) -> Case:
    degrees = [hub_edges if v % 32 == 0 else random.integer(0, 4) for v in range(n)]
    offsets = [0, *accumulate(degrees)]
    targets, values = random.integers(offsets[-1], 0, n - 1), random.integers(n, 1, 99)
    lists = [[values[target] for target in targets[start:end]] for start, end in pairwise(offsets)]
    mistaken = {
        "one-lane": [sum(one[::32]) for one in lists],
        "first-32-edges": [sum(one[:32]) for one in lists],
    }
    sums = Output("sums", [sum(one) for one in lists], if_mistaken=mistaken)
    return Case([Input("offsets", offsets), Input("targets", targets), Input("values", values), sums, Value("n", n)])


exercise = Exercise(
    kind="tune",
    points=Points(right=1, clean=1, efficient=8),
    sizes=[(1, 1), (5, 3), (9, 33), (70, 100), (289, 700)],
    make_case=make_case,
    mistakes={
        "one-lane": "each sum holds only the edges of lane 0: the lanes' partial sums are not added up",
        "first-32-edges": "only a vertex's first 32 edges are counted: each lane needs a loop",
    },
    targets=[AtMost("requests", 5000, "Share a vertex's edges among the threads of a warp.")],
    timed_size=(4096, 10_000),
)
