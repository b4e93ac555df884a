"""How vote is checked."""

from classroom import Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

CLASSES = 4
ADVICE = "Give each query a thread, in blocks of a few hundred threads."


def first_to_the_top(ballot: list[int]) -> int:
    return ballot[max(range(len(ballot)), key=lambda i: ballot[: i + 1].count(ballot[i]))]


def make_case(random: Random, queries: int, k: int, about: str = "") -> Case:
    points = 2 * queries + k + 3
    labels = random.int_array(points, CLASSES - 1 if about else 0, CLASSES - 1)
    neighbours = random.int_array(queries * k, 0, points - 1)

    def mistaken() -> dict[str, list[int]]:
        ballots = [[labels[point] for point in neighbours[q * k : (q + 1) * k]] for q in range(queries)]
        return {
            "highest-of-a-tie": [max(reversed(range(CLASSES)), key=ballot.count) for ballot in ballots],
            "first-of-a-tie": [max(ballot, key=ballot.count) for ballot in ballots],
            "first-to-the-top": list(map(first_to_the_top, ballots)),
            "votes-for-class": [max(map(ballot.count, ballot)) for ballot in ballots],
        }

    inputs = [Input("neighbours", neighbours, cols=k), Input("labels", labels)]
    winners = Output("winners", Computed(queries, "int"), if_mistaken=mistaken)
    support = Output("support", Computed(queries, "int"))
    return Case([*inputs, winners, support, Value("queries", queries), Value("k", k)], about=about)


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[(1, 1), (3, 2), (10, 5), (257, 4), (5, 300, "300 votes for one class"), (1001, 7), (20_003, 3)],
    make_case=make_case,
    mistakes={
        "highest-of-a-tie": "where classes tie, this takes the highest, and should take the lowest",
        "first-of-a-tie": "where classes tie, this takes the one that comes first in the row, and not the lowest",
        "first-to-the-top": "where classes tie, this takes the first to reach that many votes, and not the lowest",
        "votes-for-class": "this stores how many votes the winner got, and should store which class it is",
    },
    speed=Speed((70_001, 16), solution=27.2, tiers=[Tier(6, 2, ADVICE), Tier(15, 1, ADVICE)]),
)
