"""How group-minimum is checked."""

from array import array

from classroom import AtMost, Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

GROUP = 32
INT_MAX = 2**31 - 1
LAST_SIZE = 100_003
ADVICE = "Keep a warp for each group, with one value in each lane, and combine them with shuffles."


def make_case(random: Random, n: int, low: int = 100, high: int = 999) -> Case:
    # A long input repeats, which is quicker to make. Each repeat starts at another place in a group.
    values = (random.int_array(min(n, LAST_SIZE), low, high) * (n // LAST_SIZE + 1))[:n]
    if n == 63:
        values[-1] = low - 1  # the very last lane with a value must count

    def if_mistaken() -> dict[str, list[int]]:
        groups = [values[start : start + GROUP] for start in range(0, n, GROUP)]
        return {
            "spare-lanes-hold-zero": [min(group + array("i", [0] * (GROUP - len(group)))) for group in groups],
            "half-the-lanes": [min(group[: GROUP // 2]) for group in groups],
        }

    lowest = Output("lowest", Computed(-(-n // GROUP), "int"), if_mistaken=if_mistaken)
    about = "values close to the highest int, so a spare lane must hold INT_MAX" if high == INT_MAX else ""
    return Case([Input("values", values), lowest, Value("n", n)], about=about)


exercise = Exercise(
    kind="debug",
    points=Points(right=3, clean=5, efficient=2),
    sizes=[32, 33, 5, 63, (70, INT_MAX - 99, INT_MAX), 256, (1001, -999, -100), (LAST_SIZE, 1, INT_MAX - 1)],
    make_case=make_case,
    mistakes={
        "spare-lanes-hold-zero": "a short last group gets 0: a lane past the end must hold a value that cannot win",
        "half-the-lanes": "only the first 16 values of a group are looked at: a warp has 32 lanes",
    },
    targets=[
        # A sector holds 8 values, so this allows each to be loaded twice.
        AtMost("load_sectors", LAST_SIZE // 4 + 100, ADVICE),
        AtMost("shared_requests", 0, ADVICE),
        AtMost("atomics", 0, ADVICE),
    ],
    speed=Speed(2**21 + 5, solution=15.0, least_lanes=15, tiers=[Tier(6, 2, ADVICE), Tier(15, 1, ADVICE)]),
)
