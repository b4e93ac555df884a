"""How moving-sum is checked."""

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, n: int, width: int) -> Case:
    values = random.floats(n + width - 1)
    sums = [sum(values[i : i + width]) for i in range(n)]
    return Case([Input("input", values), Output("output", sums), Value("n", n), Value("width", width)])


exercise = Exercise(
    kind="debug",
    points=Points(right=2, clean=5, efficient=3),
    sizes=[(1, 1), (3, 2), (10, 4), (257, 3), (1001, 7)],
    make_case=make_case,
    targets=[
        AtMost("busiest_thread", 40, "Share the loop among the threads, with `#pragma omp parallel for`."),
        AtMost("atomics", 8, "No two rounds of this loop need the same variable, so none needs a lock."),
    ],
)
