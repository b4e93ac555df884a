"""How cyclic-cells is checked."""

from classroom import Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

ADVICE = "Give each thread one cell, in blocks of a few hundred threads."
ABOUT = {
    (19, 35): "256 states, and cells in the last few and the first few of them",
    (30_000, 3): "a very tall grid",
    (3, 30_000): "a very wide grid",
}
MISTAKES = {
    "edges-do-not-wrap": "a cell on an edge does not see its neighbours at the opposite edge",
    "wraps-into-next-row": "a step past the side of the grid lands in another row: wrap the column by itself",
    "corners-ignored": "only four neighbours are counted, and those at the corners count too",
    "last-state-stays": "a cell in the last state never moves on: its successor is 0",
    "threshold-excluded": "a cell with exactly `threshold` such neighbours stays, and should move on",
}


def step_with(mistake: str, now: bytes, rows: int, cols: int, states: int, threshold: int) -> bytes:
    offsets = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if mistake != "corners-ignored" or dy * dx == 0]

    def state_at(row: int, col: int) -> int | None:
        if mistake == "edges-do-not-wrap" and not (0 <= row < rows and 0 <= col < cols):
            return None
        return now[(row * cols + (col if mistake == "wraps-into-next-row" else col % cols)) % len(now)]

    def next_state(row: int, col: int) -> int:
        state = now[row * cols + col]
        successor = state + 1 if mistake == "last-state-stays" else (state + 1) % states
        count = [state_at(row + dy, col + dx) for dy, dx in offsets].count(successor)
        return successor if count >= threshold + (mistake == "threshold-excluded") else state

    return bytes(next_state(row, col) for row in range(rows) for col in range(cols))


def make_case(random: Random, rows: int, cols: int, states: int, threshold: int) -> Case:
    # With many states, few cells would be next to their successor. So only those on both sides of 0 are used.
    used = [state % states for state in range(-3, 2)] if states > 5 else list(range(states))
    now = random.raw_bytes(rows * cols).translate(bytes(used[byte % len(used)] for byte in range(256)))
    output = Output(
        "next",
        Computed(rows * cols, "unsigned char"),
        cols=cols,
        if_mistaken=lambda: {name: step_with(name, now, rows, cols, states, threshold) for name in MISTAKES},
    )
    values = (Value("rows", rows), Value("cols", cols), Value("states", states), Value("threshold", threshold))
    return Case([Input("now", now, cols=cols), output, *values], about=ABOUT.get((rows, cols), ""))


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[
        (3, 3, 3, 3),
        (4, 7, 4, 2),
        (19, 35, 256, 2),
        (32, 32, 5, 1),
        (67, 33, 2, 8),
        (30_000, 3, 3, 3),
        (3, 30_000, 2, 4),
        (161, 209, 14, 2),
    ],
    make_case=make_case,
    mistakes=MISTAKES,
    speed=Speed((1401, 1603, 3, 3), solution=16.6, tiers=[Tier(6, 2, ADVICE), Tier(15, 1, ADVICE)]),
)
