"""How first-negative is checked."""

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, n: int, negatives: int) -> Case:
    values = random.floats(n, 0, 99)
    # They lie side by side, and late, so that a search which stops early still has work to share.
    first = random.integer((n - negatives) * 7 // 8, n - negatives) if negatives else n
    values[first : first + negatives] = random.floats(negatives, -99, -1)
    values[0] = min(values[0], 0.0)
    last = first + negatives - 1 if negatives else n
    index = Output("index", [first], if_mistaken={"last-hit": [last], "always-zero": [0]})
    return Case([Input("values", values), index, Value("n", n)])


exercise = Exercise(
    kind="write",
    points=Points(right=3, clean=3, efficient=4),
    sizes=[(1, 1), (3, 0), (9, 2), (100, 60), (300, 0), (2001, 20)],
    make_case=make_case,
    mistakes={
        "last-hit": "this is the index of the last negative value, and not of the first",
        "always-zero": "the index is always 0: either the variable starts at 0, or a value of 0 is taken for negative",
    },
    targets=[
        AtMost("busiest_thread", 40, "Share the loop among the threads, with `#pragma omp parallel for`."),
        AtMost("atomics", 16, "A reduction clause needs only one for each thread."),
    ],
)
