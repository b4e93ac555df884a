"""How count-flashes is checked."""

from array import array

from classroom import UNWRITTEN, AtMost, Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

ADVICE = "Copy each array once, and launch once, with a thread for each moment."


def make_case(random: Random, n: int, m: int) -> Case:
    # With short periods, even a few lighthouses give counts other than 0.
    periods = random.integers(m, 1, 2 * m)
    moments = random.int_array(n, 0, 10**6)

    def mistaken() -> dict[str, "array[int]"]:
        right = array("i", [sum(moment % period == 0 for period in periods) for moment in moments]).tobytes()
        before = array("i", [UNWRITTEN] * n).tobytes()
        return {"size-not-in-bytes": array("i", right[:n] + before[n:])}

    inputs = [Input("moments", moments, place="host"), Input("periods", periods, place="host")]
    counts = Output("counts", Computed(n, "int"), place="host", if_mistaken=mistaken)
    return Case([*inputs, counts, Value("n", n), Value("m", m)], about="more periods than moments" * (m > n))


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[(1, 1), (4, 3), (256, 10), (257, 20), (30, 1500), (3001, 7), (100_003, 4)],
    make_case=make_case,
    mistakes={"size-not-in-bytes": "only n bytes of counts come back, and n ints take n * sizeof(int)"},
    targets=[AtMost("library_launches", 0, "Allocate, copy and launch with CUDA's own calls.")],
    # Managed memory's faults take several times as long as these copies. Many periods make one block slower still.
    speed=Speed((2**15 + 5, 800), solution=101, least_steps=60, tiers=[Tier(10, 2, ADVICE), Tier(20, 1, ADVICE)]),
)
