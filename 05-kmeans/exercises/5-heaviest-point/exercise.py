"""How heaviest-point is checked."""

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, n: int, k: int) -> Case:
    labels, weights = random.integers(n, 0, k - 1), random.integers(n, 1, 9999)
    largest = [0] * k
    for c, weight in zip(labels, weights, strict=True):
        largest[c] = max(largest[c], weight)
    heaviest = Output("heaviest", largest, before=[0] * k)
    return Case([Input("labels", labels), Input("weights", weights), heaviest, Value("n", n), Value("k", k)])


exercise = Exercise(
    kind="tune",
    points=Points(right=1, clean=1, efficient=8),
    sizes=[(1, 1), (7, 3), (50, 70), (2001, 8)],
    make_case=make_case,
    targets=[
        AtMost("atomics", 64, "Let each thread work on its own copy, and merge that once."),
        AtMost("accesses", 12_000, "Look at each point once, and not once for each cluster."),
        AtMost("busiest_thread", 40, "Share the loop among the threads."),
    ],
    timed_size=(100_000, 8),
)
