"""How tree-depths is checked."""

from classroom import AtMost, Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, n: int) -> Case:
    order = random.shuffled(range(n))
    parents, levels = [order[0]] * n, [0] * n
    for place in range(1, n):
        v, parent = order[place], order[random.integer(max(place - 2, 0), place - 1)]
        parents[v], levels[v] = parent, levels[parent] + 1
    mistaken = {"rounds-lost": [min(level, 1) for level in levels], "one-round": [min(level, 2) for level in levels]}
    return Case([Input("parents", parents), Output("depths", levels, if_mistaken=mistaken), Value("n", n)])


exercise = Exercise(
    kind="debug",
    points=Points(right=3, clean=5, efficient=2),
    sizes=[1, 3, 9, 257, 1001],
    make_case=make_case,
    cures={"race": "within one launch, let no thread write an array that others read."},
    mistakes={
        "rounds-lost": "no depth is over 1, as if no round had run: are the two arrays swapped after each?",
        "one-round": "no depth is over 2, as if one round had run: does each read what the last one wrote?",
    },
    targets=[AtMost("requests", 5000, "Keep to pointer jumping, with a thread for each vertex.")],
)
