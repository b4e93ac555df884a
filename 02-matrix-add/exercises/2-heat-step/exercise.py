"""How heat-step is checked."""

from classroom import Case, Exercise, Input, Launch, Output, Points, Random, Value


def make_case(random: Random, rows: int, cols: int) -> Case:
    now = random.floats(rows * cols, 0, 99)
    after, zeroed = list(now), list(now)
    for row in range(1, rows - 1):
        for i in range(row * cols + 1, (row + 1) * cols - 1):
            after[i] = (now[i - cols] + now[i + cols] + now[i - 1] + now[i + 1]) / 4
            zeroed[i] = 0.0
    plates = (Input("now", now, cols=cols), Output("next", after, cols=cols, if_mistaken={"inner-cells-zero": zeroed}))
    return Case([*plates, Value("rows", rows), Value("cols", cols)], Launch(items=(cols, rows), group=(8, 8)))


exercise = Exercise(
    kind="write",
    points=Points(right=6, clean=4),
    sizes=[(1, 1), (3, 4), (5, 3), (9, 17), (27, 10)],
    make_case=make_case,
    mistakes={"inner-cells-zero": "every inner cell is 0: is there a division of integers, such as 1 / 4?"},
)
