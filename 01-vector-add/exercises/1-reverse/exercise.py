"""How reverse is checked."""

from classroom import Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

ADVICE = "Give each thread one element, in blocks of a few hundred threads."


def make_case(random: Random, n: int) -> Case:
    values = random.float_array(n)
    output = Output("output", Computed(n, "float"), if_mistaken=lambda: {"not-reversed": values})
    return Case([Input("input", values), output, Value("n", n)])


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[1, 5, 256, 257, 1000, 3001, 100_003],
    make_case=make_case,
    mistakes={"not-reversed": "output is a copy of input, in the same order: which element belongs at i?"},
    speed=Speed(2**22 + 5, solution=23.2, tiers=[Tier(6, 2, ADVICE), Tier(15, 1, ADVICE)]),
)
