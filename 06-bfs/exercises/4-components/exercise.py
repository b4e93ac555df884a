"""How components is checked."""

from itertools import chain, repeat
from operator import add

from classroom import Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

ADVICE = "Give each edge a thread, in many blocks, and stop as soon as a round changes nothing."
GROUP = 32  # vertices

Edges = tuple[list[int], list[int]]


def chains(random: Random, order: list[int], length: int) -> Edges:
    places = [place for place in range(1, len(order)) if place % length not in (0, length - 1)]
    pairs = random.shuffled(random.shuffled(order[place - 1 : place + 1]) for place in places)
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def groups(random: Random, order: list[int], edges_in_each: int) -> Edges:
    """Random edges within each group of vertices, so that all paths are short."""
    firsts = list(chain.from_iterable(repeat(range(0, len(order) - GROUP + 1, GROUP), edges_in_each)))

    def ends() -> list[int]:
        return list(map(order.__getitem__, map(add, firsts, random.int_array(len(firsts), 0, GROUP - 1))))

    return ends(), ends()


def spread(n: int, arrows: list[tuple[int, int]], most_rounds: int) -> list[int]:
    """Each round follows only the arrows from vertices that the last one changed."""
    onward: list[list[int]] = [[] for _ in range(n)]
    for start, end in arrows:
        onward[start].append(end)
    labels = list(range(n))
    changed = dict(enumerate(labels))
    for _ in range(most_rounds):
        offers, changed = changed, {}
        for start, label in offers.items():
            for end in onward[start]:
                if label < labels[end]:
                    labels[end] = changed[end] = label
    return labels


def make_case(random: Random, n: int, shape: str, extent: int, about: str = "") -> Case:
    order = list(random.permutation(n))
    if shape == "chains":
        order.sort(key=bool)  # vertex 0 is at the end of a chain, so its label has the longest way to go
    starts, ends = (chains if shape == "chains" else groups)(random, order, extent)

    def mistaken() -> dict[str, list[int]]:
        forwards, backwards = list(zip(starts, ends, strict=True)), list(zip(ends, starts, strict=True))
        return {
            "one-round": spread(n, forwards + backwards, 1),
            "hundred-rounds": spread(n, forwards + backwards, 100),
            "thousand-rounds": spread(n, forwards + backwards, 1000),
            "one-way": spread(n, forwards, n),
            "other-way": spread(n, backwards, n),
        }

    labels = Output("labels", Computed(n, "int"), if_mistaken=mistaken)
    arguments = Input("from", starts), Input("to", ends), labels, Value("n", n), Value("edges", len(starts))
    return Case(arguments, about=about)


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[
        (2, "chains", 4),
        (4, "chains", 4),
        (10, "chains", 6),
        (257, "chains", 24),
        (70, "groups", 300, "far more edges than vertices, among them repeated ones and loops"),
        (2101, "chains", 2100, "a path of over 2,000 edges, so no fixed number of rounds is enough"),
        (3001, "groups", 8, "far fewer edges than vertices"),
    ],
    make_case=make_case,
    allows_stale_reads=True,
    cures={"race": "let a launch read one array and write another, or change labels only with atomicMin or atomicCAS."},
    mistakes={
        "one-round": "each label has spread over one edge only: repeat until a round changes nothing",
        "hundred-rounds": "each label has spread over 100 edges only: repeat until a round changes nothing",
        "thousand-rounds": "each label has spread over 1,000 edges only: repeat until a round changes nothing",
        "one-way": "labels spread only from from[e] to to[e], but an edge joins its ends both ways",
        "other-way": "labels spread only from to[e] to from[e], but an edge joins its ends both ways",
    },
    speed=Speed((80_003, "groups", 256), solution=134.8, tiers=[Tier(8, 2, ADVICE), Tier(20, 1, ADVICE)]),
)
