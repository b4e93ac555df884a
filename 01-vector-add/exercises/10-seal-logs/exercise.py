"""How seal-logs is checked."""

from array import array

from classroom import AtLeast, Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

LAST_LOGS, LAST_DAYS = 5003, 6
ADVICE = "Let a day's copy wait only for the kernel that last read the same buffer."


def make_case(random: Random, n: int, days: int) -> Case:
    records = Input("records", array("I", random.raw_bytes(4 * days * n)), cols=n, place="pinned")
    seals = Output("seals", Computed(n, "unsigned"), place="pinned")
    modulus = Value("modulus", random.integer(10**9, 4 * 10**9), "unsigned")
    return Case([records, seals, Value("n", n), Value("days", days), modulus])


exercise = Exercise(
    kind="debug",
    # The simulator runs work in the order in which it is queued, so the starter's answers are right already.
    points=Points(right=1, clean=5, efficient=4),
    sizes=[(1, 1), (5, 2), (256, 3), (257, 4), (3, 301), (LAST_LOGS, LAST_DAYS)],
    make_case=make_case,
    cures={"race": "record an event after the work that must come first, and make the other stream wait for it."},
    targets=[AtLeast("bytes_to_device", 4 * LAST_LOGS * LAST_DAYS, "Copy each day's records to the device.")],
    speed=Speed(
        (2**18 + 5, 12),
        solution=407,
        least_steps=60,
        tiers=[Tier(1.45, 4, ADVICE, [AtLeast("overlap", 5)])],
    ),
)
