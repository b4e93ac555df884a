"""How cluster-radius is checked."""

from classroom import UNWRITTEN, Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

ADVICE = "Give each point a thread, in blocks of a few hundred threads."


def make_case(random: Random, n: int, k: int, reach: int = 20, about: str = "") -> Case:
    points, centres = random.int_array(2 * n, -reach, reach), random.int_array(2 * k, -reach, reach)
    used = random.shuffled(range(k))[: max(k - 1, 1)]  # so one cluster is empty
    labels = list(map(used.__getitem__, random.int_array(n, 0, len(used) - 1)))

    def mistaken() -> dict[str, list[int]]:
        squares: list[list[int]] = [[] for _ in range(k)]
        for i, c in enumerate(labels):
            squares[c].append((points[2 * i] - centres[2 * c]) ** 2 + (points[2 * i + 1] - centres[2 * c + 1]) ** 2)
        # What radii holds if only k bytes are cleared.
        half_cleared = [UNWRITTEN >> bits << bits if (bits := 8 * max(k - 4 * c, 0)) < 32 else 0 for c in range(k)]
        return {
            "empty-cluster-unset": [max(cluster, default=UNWRITTEN) for cluster in squares],
            "size-not-in-bytes": [max(cluster, default=half_cleared[c]) for c, cluster in enumerate(squares)],
            "not-squared": [int(max(cluster, default=0) ** 0.5) for cluster in squares],
        }

    inputs = [Input("points", points, cols=2), Input("labels", labels), Input("centres", centres, cols=2)]
    radii = Output("radii", Computed(k, "int"), if_mistaken=mistaken)
    return Case([*inputs, radii, Value("n", n), Value("k", k)], about=about)


exercise = Exercise(
    kind="write",
    points=Points(right=4, clean=4, efficient=2),
    sizes=[
        (1, 1),
        (5, 3),
        (257, 4),
        (100, 300, 20, "more clusters than points"),
        (300, 7, 10_000, "squared distances that a float cannot hold exactly"),
        (2001, 5000, 20, "thousands of clusters"),
        (100_003, 10, 10_000),
    ],
    make_case=make_case,
    cures={"race": "where many threads update one element, use an atomic. Clear it before the launch."},
    mistakes={
        "empty-cluster-unset": "a cluster with no points keeps what radii held before: is all of it cleared first?",
        "size-not-in-bytes": "only the first k bytes of radii are cleared: cudaMemset counts bytes, and not elements",
        "not-squared": "this stores the distance, and should store its square",
    },
    speed=Speed((999_999, 4000, 10_000), solution=37.4, tiers=[Tier(6, 2, ADVICE), Tier(15, 1, ADVICE)]),
)
