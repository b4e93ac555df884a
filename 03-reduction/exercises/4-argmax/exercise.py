"""How argmax is checked."""

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, rows: int, cols: int) -> Case:
    lines = [random.floats(cols, -30, 20 if row % 2 else -5) for row in range(rows)]
    for line in lines:
        top = max(line) + 1
        for col in random.integers(3, 0, cols - 1):
            line[col] = top
    best = Output(
        "best",
        [line.index(max(line)) for line in lines],
        if_mistaken={
            "last-of-a-tie": [cols - 1 - line[::-1].index(max(line)) for line in lines],
            "starts-at-zero": [line.index(max(line)) if max(line) > 0 else 0 for line in lines],
            "one-column-a-thread": [line.index(max(line[:256])) for line in lines],
        },
    )
    scores = Input("scores", [score for line in lines for score in line], cols=cols)
    return Case([scores, best, Value("rows", rows), Value("cols", cols)])


exercise = Exercise(
    kind="write",
    points=Points(right=4, clean=3, efficient=3),
    sizes=[(1, 1), (2, 5), (3, 33), (5, 257), (40, 1100)],
    make_case=make_case,
    mistakes={
        "last-of-a-tie": "where scores tie, this takes the last column, and should take the first",
        "starts-at-zero": "a row with no positive score gets column 0: does the best score start at 0?",
        "one-column-a-thread": "only the first 256 columns are looked at: a thread needs a loop over its columns",
    },
    targets=[
        AtMost("sectors", 18_000, "Let the threads of a warp read neighbouring scores of one row."),
        AtMost("requests", 5000, "Keep all 32 threads of a warp at work."),
    ],
)
