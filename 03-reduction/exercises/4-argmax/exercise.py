"""How argmax is checked."""

from array import array

from classroom import Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

ADVICE = "Give each row a block or a warp, whose threads read neighbouring scores and then combine their results."

# For each kind of input: its highest score, a factor for all its scores, and what is special about it.
KINDS = {
    "plain": (50, 1, ""),
    "ties": (50, 1, "ties for the highest score, so wherever two equal scores meet, the lower column must win"),
    "negative": (-2, 1, "only negative scores, so the best so far must not start at 0"),
    "huge": (-80, 3e36, "only scores below -2e38, so the best so far must start lower than any of them"),
    "close": (50, 1e-12, "scores that differ by very little, and are still not equal"),
}


def make_case(random: Random, rows: int, cols: int, kind: str) -> Case:
    top, factor, about = KINDS[kind]
    # The rows are cut from one pool, which is quicker than drawing millions of scores.
    pool = array("f", [factor * score for score in random.float_array(cols + 1000, -99, top - 1)])
    lines = [pool[start : start + cols] for start in random.integers(rows, 0, 1000)]
    for row, line in enumerate(lines):
        winners = random.integers(5 if kind == "ties" else 1, 0, cols - 1)
        for col in {1: [cols - 1], 3: [0]}.get(row % 8, winners):  # some rows are won at one end
            line[col] = factor * top

    def best_above(start: float, otherwise: int = 0) -> list[int]:
        return [line.index(max(line)) if max(line) > start else otherwise for line in lines]

    best = Output(
        "best",
        Computed(rows, "int"),
        if_mistaken=lambda: {
            "last-of-a-tie": [cols - 1 - line[::-1].index(max(line)) for line in lines],
            "starts-at-zero": best_above(0),
            "starts-too-high": best_above(-1000),
            "no-column-found": best_above(-1000, otherwise=-1),
            "one-column-a-thread": [line.index(max(line[:256])) for line in lines],
            "index-in-the-matrix": [row * cols + line.index(max(line)) for row, line in enumerate(lines)],
        },
    )
    scores = Input("scores", array("f", b"".join(lines)), cols=cols)
    return Case([scores, best, Value("rows", rows), Value("cols", cols)], about=about)


exercise = Exercise(
    kind="write",
    points=Points(right=4, clean=3, efficient=3),
    sizes=[
        (1, 1, "plain"),
        (2, 5, "plain"),
        (4, 33, "negative"),
        (5, 40, "huge"),
        (5, 257, "close"),
        (1100, 3, "plain"),
        (5, 1030, "plain"),
        (30, 1100, "ties"),
        (3, 70_001, "plain"),
    ],
    make_case=make_case,
    mistakes={
        "last-of-a-tie": "where scores tie, this takes the last column, and should take the first",
        "starts-at-zero": "a row with no positive score gets column 0: does the best score start at 0 or near it?",
        "starts-too-high": "a row of very low scores gets column 0: start the best score at -INFINITY",
        "no-column-found": "a row of very low scores gets column -1: start the best score at -INFINITY",
        "one-column-a-thread": "only the first 256 columns are looked at: a thread needs a loop over its columns",
        "index-in-the-matrix": "best holds row * cols + col, and should hold only the column",
    },
    speed=Speed((800, 5003, "ties"), solution=33.8, least_lanes=15, tiers=[Tier(3.5, 3, ADVICE), Tier(10, 1, ADVICE)]),
)
