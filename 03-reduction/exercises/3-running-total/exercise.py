"""How running-total is checked."""

from itertools import accumulate

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def add_or_start_afresh(total: int, value: int) -> int:
    return total + value if value else 0


def make_case(random: Random, rows: int, cols: int) -> Case:
    values = random.integers(rows * cols, 1, 9)
    for row in range(1, rows):  # the first row has no 0, so that its sums need every round
        for col in random.integers(row, 1, cols - 2):
            values[row * cols + col] = 0
    sums = [
        total for row in range(rows) for total in accumulate(values[row * cols : (row + 1) * cols], add_or_start_afresh)
    ]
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
