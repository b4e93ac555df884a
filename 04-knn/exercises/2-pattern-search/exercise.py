"""How pattern-search is checked."""

from classroom import Case, Exercise, Input, Launch, Output, Points, Random, Value


def make_case(random: Random, n: int, width: int) -> Case:
    signal, pattern = random.floats(n, -9, 9), random.floats(width, -9, 9)
    gaps = [[signal[i + j] - pattern[j] for j in range(width)] for i in range(n - width + 1)]
    signed = {"signs-cancel": [sum(window) for window in gaps]}
    distances = Output("distances", [sum(map(abs, window)) for window in gaps], if_mistaken=signed)
    arrays = (Input("signal", signal), Input("pattern", pattern), distances)
    return Case([*arrays, Value("n", n), Value("width", width)], Launch(items=(n, 1), group=(64, 1)))


exercise = Exercise(
    kind="write",
    points=Points(right=6, clean=4),
    sizes=[(1, 1), (5, 3), (8, 8), (68, 4), (201, 9)],
    make_case=make_case,
    mistakes={"signs-cancel": "the differences are added with their signs, so they cancel: take fabs of each"},
)
