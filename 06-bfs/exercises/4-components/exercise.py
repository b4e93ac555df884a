"""How components is checked."""

from classroom import Case, Exercise, Input, Output, Points, Random, Value


def make_case(random: Random, n: int) -> Case:
    # Chains of up to 24 vertices, so that a label has far to go.
    order = random.shuffled(range(n))
    pairs = [order[place - 1 : place + 1] for place in range(1, n) if place % 24 not in (0, 4, 5)]
    edges = random.shuffled(random.shuffled(pair) for pair in pairs)

    def spread(arrows: list[list[int]], rounds: int) -> list[int]:
        labels = list(range(n))
        for _ in range(rounds):
            before = list(labels)
            for start, end in arrows:
                labels[end] = min(labels[end], before[start])
        return labels

    both_ways = edges + [edge[::-1] for edge in edges]
    mistaken = {"one-round": spread(both_ways, 1), "one-way": spread(edges, 24)}
    ends = [Input("from", [edge[0] for edge in edges]), Input("to", [edge[1] for edge in edges])]
    labels = Output("labels", spread(both_ways, 24), if_mistaken=mistaken)
    return Case([*ends, labels, Value("n", n), Value("edges", len(edges))])


exercise = Exercise(
    kind="write",
    points=Points(right=6, clean=4),
    sizes=[2, 4, 10, 257, 701],
    make_case=make_case,
    cures={"race": "let a launch read one array, and write another with atomics."},
    mistakes={
        "one-round": "each label has spread over one edge only: repeat until a round changes nothing",
        "one-way": "labels spread only from from[e] to to[e], but an edge joins its ends both ways",
    },
)
