"""How outer-product is checked."""

from classroom import AtMost, Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

ADVICE = "Give each thread one cell, in blocks of a few hundred threads."
ABOUT = {(50_000, 2): "a very tall table", (2, 50_000): "a very wide table"}


def make_case(random: Random, rows: int, cols: int) -> Case:
    a, b = random.float_array(rows, -9, 9), random.float_array(cols, -9, 9)
    table = Output("table", Computed(rows * cols, "float"), cols=cols)
    arguments = (Input("a", a), Input("b", b), table, Value("rows", rows), Value("cols", cols))
    return Case(arguments, about=ABOUT.get((rows, cols), ""))


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[(1, 1), (2, 3), (5, 4), (17, 40), (70, 33), (35, 300), (50_000, 2), (2, 50_000), (200, 320)],
    make_case=make_case,
    # To write each cell once takes 8,000 sectors. Threads that run down a column take four or eight times as many.
    targets=[AtMost("store_sectors", 20_000, "Let threadIdx.x run along a row, so that a warp writes neighbours.")],
    speed=Speed((2001, 2104), solution=19, tiers=[Tier(6, 2, ADVICE), Tier(15, 1, ADVICE)]),
)
