"""How running-total is checked."""

from itertools import accumulate

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, rows: int, cols: int) -> Case:
    values = random.integers(rows * cols, 1, 9)
    sums = [total for row in range(rows) for total in accumulate(values[row * cols : (row + 1) * cols])]
    arrays = (Input("input", values, cols=cols), Output("output", sums, cols=cols))
    return Case([*arrays, Value("rows", rows), Value("cols", cols)])


exercise = Exercise(
    kind="debug",
    points=Points(right=3, clean=5, efficient=2),
    sizes=[(1, 1), (1, 4), (2, 33), (3, 256), (9, 201)],
    make_case=make_case,
    cures={"race": "put a barrier between a round's reads and its writes, and another before the next round."},
    targets=[AtMost("requests", 300, "Keep a thread for each cell, and the rounds in shared memory.")],
)
