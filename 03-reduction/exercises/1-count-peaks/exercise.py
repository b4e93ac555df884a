"""How count-peaks is checked."""

from classroom import Case, Exercise, Input, Launch, Output, Points, Random, Value


def make_case(random: Random, n: int) -> Case:
    heights = random.integers(n, 0, 5)
    if n > 4:
        heights[:4] = [0, 3, 3, 1]  # a flat top, even in a case small enough to count by hand
    triples = list(zip(heights, heights[1:], heights[2:], strict=False))
    peaks = sum(left < middle > right for left, middle, right in triples)
    with_flats = sum(left <= middle >= right for left, middle, right in triples)
    count = Output("count", [peaks], before=[0], if_mistaken={"flats-counted": [with_flats]})
    return Case([Input("heights", heights), count, Value("n", n)], Launch(items=(n, 1), group=(64, 1)))


exercise = Exercise(
    kind="write",
    points=Points(right=4, clean=6),
    sizes=[1, 9, 65, 200, 601],
    make_case=make_case,
    mistakes={"flats-counted": "an element that only equals a neighbour is counted too: a peak is greater than both"},
)
