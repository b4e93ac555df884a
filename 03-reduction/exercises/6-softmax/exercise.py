"""How softmax is checked."""

import math
from array import array
from collections.abc import Callable, Sequence

from classroom import Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

ADVICE = "Give each row a block or a warp, and find its highest score and its sum only once."

# A float sum of n terms is off by at most n * 6e-8 of itself. No share here is over about 10 / n, unless it is its
# row's only one above 0. So no order of adding moves a share by more than 1e-6.
TOLERANCE = 1e-5
OVERFLOWS = 710  # exp does from here, even in a double

# For each kind of input: what its rows' scores lie around, in turn, and what is special about it.
KINDS = {
    "plain": ([0.0], ""),
    "high": ([5000.0, 0.0, 2000.0], "rows of scores in the thousands, whose exp is infinite, and ordinary rows"),
    "low": ([-5000.0], "only scores far below zero, whose exp is 0"),
    "lowest": ([-1e38], "only scores of -1e38, so the highest so far must start lower than that"),
    "spike": ([0.0], "one score in each row that is far above the rest, so every thread needs the row's highest"),
}


def shares_of(line: Sequence[float], subtracted: float) -> list[float]:
    """As a GPU works them out, where a division by 0 is no error."""
    terms = [math.exp(score - subtracted) if score - subtracted < OVERFLOWS else math.inf for score in line]
    total = sum(terms)
    return [term / total if total else math.nan for term in terms]


def make_case(random: Random, rows: int, cols: int, kind: str) -> Case:
    centres, about = KINDS[kind]
    # The rows are cut from pools, which is quicker than drawing millions of scores.
    pools = [array("f", [centre + step for step in random.floats(cols + 1000, -5, 5)]) for centre in centres]
    starts = random.integers(rows, 0, 1000)
    lines = [pools[row % len(pools)][start : start + cols] for row, start in enumerate(starts)]
    if kind == "spike":
        for row, line in enumerate(lines):
            line[random.integer(0, cols - 1) if row else cols - 1] = 1000

    def subtracting(choose: Callable[[Sequence[float]], float]) -> list[float]:
        return [share for line in lines for share in shares_of(line, choose(line))]

    shares = Output(
        "shares",
        Computed(rows * cols, "float"),
        cols=cols,
        tolerance=TOLERANCE,
        if_mistaken=lambda: {
            "nothing-subtracted": subtracting(lambda _: 0),
            "starts-at-zero": subtracting(lambda line: max(0, *line)),
            "starts-too-high": subtracting(lambda line: max(-1e30, *line)),
            "not-divided": [math.exp(score - top) for line in lines for top in [max(line)] for score in line],
        },
    )
    scores = Input("scores", array("f", b"".join(lines)), cols=cols)
    return Case([scores, shares, Value("rows", rows), Value("cols", cols)], about=about)


exercise = Exercise(
    kind="write",
    points=Points(right=4, clean=3, efficient=3),
    sizes=[
        (1, 1, "plain"),
        (2, 5, "plain"),
        (3, 33, "high"),
        (2, 70, "low"),
        (2, 257, "lowest"),
        (1100, 3, "plain"),
        (6, 1100, "spike"),
        (3, 15_001, "high"),
    ],
    make_case=make_case,
    mistakes={
        "nothing-subtracted": "exp overflows or gives 0, so shares are NaN: subtract the row's highest score first",
        "starts-at-zero": "a row of scores far below zero gives NaN: start the highest score at -INFINITY",
        "starts-too-high": "a row of scores of -1e38 gives NaN: start the highest score at -INFINITY",
        "not-divided": "the terms are right, but have not been divided by the sum of their row",
    },
    speed=Speed((800, 2503, "plain"), solution=17.5, least_lanes=15, tiers=[Tier(6, 3, ADVICE), Tier(12, 1, ADVICE)]),
)
