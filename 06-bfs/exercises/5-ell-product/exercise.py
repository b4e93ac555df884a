"""How ell-product is checked."""

import math
from array import array
from collections.abc import Callable

from classroom import Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

ADVICE = "Give each row a thread, in blocks of a few hundred threads."
INFINITE = "infinity as the rubbish in its empty slots, which gives NaN even when multiplied by 0"


def make_case(random: Random, rows: int, width: int, cols: int, about: str = "") -> Case:
    lengths = random.int_array(rows, 0, width)
    lengths[-1] = width
    # Each slot draws from a range of its own, so that a row's columns rise.
    band = cols // width
    columns: list[int] = []
    for slot in range(width):
        drawn = random.int_array(rows, slot * band, (slot + 1) * band - 1)
        columns += [column if slot < length else -1 for column, length in zip(drawn, lengths, strict=True)]
    values, x = random.float_array(rows * width, -9, 9), random.float_array(cols, -9, 9)
    if about == INFINITE:
        values = array("f", (math.inf if column < 0 else value for column, value in zip(columns, values, strict=True)))

    def product(places_of: Callable[[int], range], least_column: int) -> list[float]:
        places = ([place for place in places_of(row) if columns[place] >= least_column] for row in range(rows))
        return [sum(values[place] * x[columns[place]] for place in row) for row in places]

    def mistaken() -> dict[str, list[float]]:
        return {
            "read-by-rows": product(lambda row: range(row * width, (row + 1) * width), 0),
            "column-zero-skipped": product(lambda row: range(row, rows * width, rows), 1),
        }

    inputs = [Input("columns", columns, cols=rows), Input("values", values, cols=rows), Input("x", x)]
    y = Output("y", Computed(rows, "float"), if_mistaken=mistaken)
    return Case([*inputs, y, Value("rows", rows), Value("width", width)], about=about)


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[
        (1, 1, 1),
        (3, 2, 4),
        (7, 3, 9),
        (257, 4, 12, "more rows than columns"),
        (10, 100, 15_000, "few rows, with many slots and very many columns"),
        (33, 3, 9, INFINITE),
        (1001, 5, 1001),
        (30_001, 3, 30_001),
    ],
    make_case=make_case,
    mistakes={
        "read-by-rows": "the slots are read as if a row's lay side by side, but they lie `rows` elements apart",
        "column-zero-skipped": "entries in column 0 are left out: only -1 marks an empty slot",
    },
    speed=Speed((150_001, 8, 150_001), solution=15.5, tiers=[Tier(6, 2, ADVICE), Tier(15, 1, ADVICE)]),
)
