"""How mod-power is checked."""

from classroom import Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

ADVICE = "Copy each array once, and launch once, with a thread for each element."
LARGEST = 2**32 - 1


def make_case(random: Random, n: int, largest_exponent: int) -> Case:
    modulus = random.integer(10**9, 4 * 10**9)
    bases = Input("bases", random.int_array(n, 0, LARGEST, "unsigned"), place="host")
    exponents = Input("exponents", random.int_array(n, 0, largest_exponent, "unsigned"), place="host")
    powers = Output("powers", Computed(n, "unsigned"), place="host")
    return Case([bases, exponents, powers, Value("n", n), Value("modulus", modulus, "unsigned")])


exercise = Exercise(
    kind="debug",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[(1, 9), (8, 9), (256, 1000), (257, LARGEST), (3001, LARGEST), (70_001, 3)],
    make_case=make_case,
    speed=Speed((2**17 + 5, LARGEST), solution=229, least_steps=30, tiers=[Tier(6, 2, ADVICE)]),
)
