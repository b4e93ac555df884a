"""How outer-product is checked."""

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, rows: int, cols: int) -> Case:
    a, b = random.floats(rows, -9, 9), random.floats(cols, -9, 9)
    table = Output("table", [left * right for left in a for right in b], cols=cols)
    return Case([Input("a", a), Input("b", b), table, Value("rows", rows), Value("cols", cols)])


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[(1, 1), (2, 3), (5, 4), (17, 40), (70, 33), (35, 300), (100, 150)],
    make_case=make_case,
    targets=[
        AtMost("sectors", 8000, "Let threadIdx.x run along a row, so that a warp writes neighbouring cells."),
        AtMost("requests", 4000, "Give each thread one cell."),
    ],
)
