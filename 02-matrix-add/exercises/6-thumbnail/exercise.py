"""How thumbnail is checked."""

from collections.abc import Callable

from classroom import UNWRITTEN, Case, Computed, Exercise, Input, Output, Picture, Points, Random, Speed, Tier, Value

ADVICE = "Give each thread one pixel of the output, in blocks of a few hundred threads."
ABOUT = {
    (85, 125): "large, bright squares, whose sums do not fit in 16 bits",
    (50_000, 3): "a very tall photo",
    (2, 50_000): "a very wide photo",
}
BRIGHTER = bytes(192 + shade // 4 for shade in range(256))

# Each gives a pixel from the sum and the count of a square, and the count of a whole one.
WRONG_MEANS: dict[str, Callable[[int, int, int], int]] = {
    "rounded-down": lambda total, count, _: total // count,
    "half-to-even": lambda total, count, _: round(total / count),
    "short-square-too-dark": lambda total, _, whole: (total + whole // 2) // whole,
    "sum-in-a-byte": lambda total, count, _: (total % 256 + count // 2) // count,
}


def mistaken(photo: bytes, height: int, width: int, factor: int) -> dict[str, bytes]:
    rows = [photo[row * width : (row + 1) * width] for row in range(height)]
    squares = [
        b"".join(row[left : left + factor] for row in rows[top : top + factor])
        for top in range(0, height, factor)
        for left in range(0, width, factor)
    ]
    whole = factor**2
    answers = {name: bytes(mean(sum(one), len(one), whole) for one in squares) for name, mean in WRONG_MEANS.items()}
    of_whole_squares = bytes((sum(one) + whole // 2) // whole for one in squares if len(one) == whole)
    return answers | {"size-rounded-down": of_whole_squares.ljust(len(squares), bytes([UNWRITTEN % 256]))}


def make_case(random: Random, height: int, width: int, factor: int) -> Case:
    photo = Picture.drawn(random, height, width).pixels
    photo = photo.translate(BRIGHTER) if factor == 40 else photo
    rows, cols = -(-height // factor), -(-width // factor)
    output = Output(
        "output",
        Computed(rows * cols, "unsigned char"),
        cols=cols,
        picture="grey",
        if_mistaken=lambda: mistaken(photo, height, width, factor),
    )
    values = (Value("height", height), Value("width", width), Value("factor", factor))
    about = ABOUT.get((height, width), "")
    return Case([Input("photo", photo, cols=width, picture="grey"), output, *values], about=about)


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[
        (4, 6, 2),
        (3, 5, 2),
        (2, 3, 7),
        (19, 35, 1),
        (67, 133, 2),
        (85, 125, 40),
        (50_000, 3, 2),
        (2, 50_000, 3),
        (283, 371, 6),
    ],
    make_case=make_case,
    mistakes={
        "rounded-down": "each mean is rounded down, and should go to the nearest whole number",
        "half-to-even": "a mean that ends in a half goes to the even neighbour, as with rintf, and should go up",
        "short-square-too-dark": "a square that is cut short is too dark: divide by the number of pixels that it has",
        "sum-in-a-byte": "the sum of a square starts again at 256: keep it in an int, and not in an unsigned char",
        "size-rounded-down": "the squares that are cut short have no pixels: round the size of the output up",
    },
    speed=Speed((2500, 3701, 3), solution=16.7, tiers=[Tier(6, 2, ADVICE), Tier(15, 1, ADVICE)]),
)
