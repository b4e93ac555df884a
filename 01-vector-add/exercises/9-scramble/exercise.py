"""How scramble is checked."""

from array import array

from classroom import AtLeast, Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

LAST_SIZE = 20_011
IN_CHUNKS = "Cut the keys into chunks. Give each chunk's copies and launch to one of several streams."
ALL_THREE = "Overlap all three steps. Try 8 to 16 chunks in 4 streams, with no waiting in the loop."


def make_case(random: Random, n: int) -> Case:
    keys = Input("keys", array("I", random.raw_bytes(4 * n)), place="pinned")
    scrambled = Output("scrambled", Computed(n, "unsigned"), place="pinned")
    return Case([keys, scrambled, Value("n", n), Value("modulus", random.integer(10**9, 4 * 10**9), "unsigned")])


exercise = Exercise(
    kind="tune",
    points=Points(right=1, clean=1, efficient=8),
    sizes=[1, 7, 50, 1024, 3001, LAST_SIZE],
    make_case=make_case,
    cures={"race": "put a chunk's copies and launch into one stream, and give each chunk its own device memory."},
    targets=[AtLeast("bytes_to_device", 4 * LAST_SIZE, "Copy the keys to the device, and scramble them there.")],
    speed=Speed(
        2**21 + 5,
        solution=321,
        least_steps=25,
        tiers=[
            Tier(1.34, 8, ALL_THREE, [AtLeast("overlap", 10)]),
            Tier(1.75, 4, IN_CHUNKS, [AtLeast("overlap", 10)]),
        ],
    ),
)
