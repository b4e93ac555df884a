"""How cluster-sizes is checked."""

from collections import Counter

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, n: int, k: int) -> Case:
    labels = sorted(random.integers(n, 0, k - 1))
    tally = Counter(labels)
    counts = [tally[c] for c in range(k)]
    short = {"one-short": [max(count - 1, 0) for count in counts]}
    sizes = Output("sizes", counts, before=[0] * k, if_mistaken=short)
    return Case([Input("labels", labels), sizes, Value("n", n), Value("k", k)])


exercise = Exercise(
    kind="tune",
    points=Points(right=1, clean=1, efficient=8),
    sizes=[(1, 1), (7, 4), (257, 300), (1000, 3), (10_001, 16)],
    make_case=make_case,
    mistakes={"one-short": "every size is one too small: a run from i to j holds j - i + 1 points"},
    targets=[
        AtMost("atomics", 400, "Only a few threads of each run need to touch its size."),
        AtMost("requests", 2000, "Read each label only a few times, with all 32 threads of a warp at work."),
    ],
    timed_size=(2**20, 16),
)
