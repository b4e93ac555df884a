"""How sound-step is checked."""

from collections.abc import Sequence
from itertools import product

from classroom import Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

ADVICE = "Give each thread one cell, with x along a row, in blocks of a few hundred threads."
DIGITS = (6, 5, 34)
ABOUT = {
    DIGITS: "pressures with more digits than a float can keep, so every variable must be a double",
    (10_000, 2, 1): "very many layers",
    (1, 10_000, 2): "very many rows",
    (2, 1, 10_000): "very long rows",
}


def with_walls_of_zero(
    before: Sequence[float], now: Sequence[float], shape: tuple[int, int, int], factor: float
) -> list[float]:
    room = dict(zip(product(*map(range, shape)), now, strict=True))
    steps = [(0, 0, -1), (0, 0, 1), (0, -1, 0), (0, 1, 0), (-1, 0, 0), (1, 0, 0)]
    sums = [sum(room.get((z + dz, y + dy, x + dx), 0) for dz, dy, dx in steps) for z, y, x in room]
    return [2 * here - old + factor * (total - 6 * here) for old, here, total in zip(before, now, sums, strict=True)]


def make_case(random: Random, layers: int, rows: int, cols: int) -> Case:
    shape, cells = (layers, rows, cols), layers * rows * cols
    rest = 5_000_000 if shape == DIGITS else 0
    before, now = (random.float_array(cells, rest - 99, rest + 99, "double") for _ in range(2))
    factor = random.integer(1, 5) / 16
    output = Output(
        "next",
        Computed(cells, "double"),
        cols=cols,
        if_mistaken=lambda: {"walls-are-zero": with_walls_of_zero(before, now, shape, factor)},
    )
    values = (Value("layers", layers), Value("rows", rows), Value("cols", cols), Value("factor", factor, "double"))
    arrays = (Input("before", before, cols=cols), Input("now", now, cols=cols), output)
    return Case([*arrays, *values], about=ABOUT.get(shape, ""))


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[
        (1, 1, 1),
        (1, 1, 3),
        (2, 3, 4),
        (19, 11, 5),
        DIGITS,
        (10_000, 2, 1),
        (1, 10_000, 2),
        (2, 1, 10_000),
        (35, 41, 67),
    ],
    make_case=make_case,
    mistakes={"walls-are-zero": "a neighbour outside the room counts as 0, and should count as the cell's own value"},
    speed=Speed((101, 118, 125), solution=22.3, tiers=[Tier(6, 2, ADVICE), Tier(15, 1, ADVICE)]),
)
