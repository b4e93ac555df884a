"""How transpose is checked."""

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, rows: int, cols: int) -> Case:
    values = random.floats(rows * cols)
    output = Output("output", [value for col in range(cols) for value in values[col::cols]], cols=rows)
    return Case([Input("input", values, cols=cols), output, Value("rows", rows), Value("cols", cols)])


exercise = Exercise(
    kind="tune",
    points=Points(right=1, clean=1, efficient=8),
    sizes=[(1, 1), (2, 3), (33, 5), (37, 70), (104, 168)],
    make_case=make_case,
    targets=[
        AtMost("sectors_per_request", 8, "Read and write along rows, and turn the data in a shared tile between."),
        AtMost("sectors", 5000, "To read each cell once and write it once takes 4,368."),
        AtMost("bank_conflicts", 1500, "Make each row of the tile one element longer than it needs to be."),
        AtMost("requests", 2500, "Keep all 32 threads of a warp at work."),
    ],
    timed_size=(1500, 1400),
)
