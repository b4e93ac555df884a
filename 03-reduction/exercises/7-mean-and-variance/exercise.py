"""How mean-and-variance is checked."""

import math
from statistics import fmean

from classroom import UNWRITTEN, AtMost, Case, Computed, Exercise, Input, Output, Points, Random, Speed, Tier, Value

ADVICE = "Use a few hundred blocks, in which each thread adds several values, and make one atomic for a whole block."
FAR_FROM_ZERO = "values near 1e9 that differ little, so floats lose digits, and so does the short formula for variance"


def make_case(random: Random, n: int, centre: int = 20) -> Case:
    values = random.float_array(n, centre - 40, centre + 40, "double")

    def wrong_means() -> dict[str, list[float]]:
        return {
            "not-divided": [sum(values)],
            "not-cleared": [(UNWRITTEN + sum(values)) / n],
        }

    def wrong_variances() -> dict[str, list[float]]:
        mean = fmean(values)
        squares = sum((value - mean) ** 2 for value in values)
        return {
            "not-divided": [squares],
            "not-cleared": [(UNWRITTEN + squares) / n],
            "divided-by-n-minus-1": [squares / (n - 1) if n > 1 else math.nan],
            "square-root-taken": [math.sqrt(squares / n)],
        }

    # A sum of n doubles is off by at most n * 1.1e-16 of its terms' sizes, in any order. That is under 3e-10 here.
    mean = Output("mean", Computed(1, "double"), tolerance=1e-9, if_mistaken=wrong_means)
    variance = Output("variance", Computed(1, "double"), tolerance=1e-6, if_mistaken=wrong_variances)
    return Case([Input("values", values), mean, variance, Value("n", n)], about=FAR_FROM_ZERO * (abs(centre) > 1000))


exercise = Exercise(
    kind="write",
    points=Points(right=4, clean=3, efficient=3),
    sizes=[1, 3, 257, (1000, -50), (3001, 999_999_900), 20_011, (100_003, -999_999_900)],
    make_case=make_case,
    mistakes={
        "not-divided": "a result holds the sum, which has not been divided by n",
        "not-cleared": "a sum was added to what its result held before the run: set that to 0 first",
        "divided-by-n-minus-1": "the squares are divided by n - 1, and this variance divides them by n",
        "square-root-taken": "variance holds the standard deviation, which is the square root of the variance",
    },
    targets=[AtMost("library_launches", 0, "Write the kernels yourself.")],
    speed=Speed(2**21 + 5, solution=26.9, tiers=[Tier(5, 3, ADVICE), Tier(15, 1, ADVICE)]),
)
