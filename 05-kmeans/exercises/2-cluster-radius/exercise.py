"""How cluster-radius is checked."""

from classroom import UNWRITTEN, AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, n: int, k: int) -> Case:
    points, centres = random.integers(2 * n, -20, 20), random.integers(2 * k, -20, 20)
    labels = random.shuffled(range(k))[: max(k - 1, 1)]  # so one cluster is empty
    labels = [labels[choice] for choice in random.integers(n, 0, len(labels) - 1)]
    squares: list[list[int]] = [[] for _ in range(k)]
    for i, c in enumerate(labels):
        squares[c].append((points[2 * i] - centres[2 * c]) ** 2 + (points[2 * i + 1] - centres[2 * c + 1]) ** 2)
    # What radii holds if only k bytes are cleared.
    half_cleared = [UNWRITTEN >> bits << bits if (bits := 8 * max(k - 4 * c, 0)) < 32 else 0 for c in range(k)]
    radii = Output(
        "radii",
        [max(cluster, default=0) for cluster in squares],
        if_mistaken={
            "empty-cluster-unset": [max(cluster, default=UNWRITTEN) for cluster in squares],
            "size-not-in-bytes": [max(cluster, default=half_cleared[c]) for c, cluster in enumerate(squares)],
        },
    )
    inputs = [Input("points", points, cols=2), Input("labels", labels), Input("centres", centres, cols=2)]
    return Case([*inputs, radii, Value("n", n), Value("k", k)])


exercise = Exercise(
    kind="write",
    points=Points(right=4, clean=4, efficient=2),
    sizes=[(1, 1), (5, 3), (257, 4), (100, 300), (2001, 10)],
    make_case=make_case,
    cures={"race": "where many threads update one element, use an atomic. Clear it before the launch."},
    mistakes={
        "empty-cluster-unset": "a cluster with no points keeps what radii held before: is all of it cleared first?",
        "size-not-in-bytes": "only the first k bytes of radii are cleared: cudaMemset counts bytes, and not elements",
    },
    targets=[AtMost("requests", 1000, "Give each point a thread.")],
)
