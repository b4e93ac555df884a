"""How nearest-colour is checked."""

from collections.abc import Sequence
from functools import cache

from classroom import AtMost, Case, Computed, Exercise, Input, Output, Picture, Points, Random, Speed, Tier, Value

ADVICE = "Give each pixel a thread, in blocks of a few hundred threads."
CONSTANT = "Keep the palette in a __constant__ array, and load each pixel once, before the loop over the colours."
TIES = "many colours that are equally near"
FAR = "a bright photo and a dark palette, so that every distance is large"
HEIGHT, WIDTH = 29, 43  # of the last size
MOST_LOADS = 12  # for each pixel; a request is a load by a warp's 32 threads


def triples(data: bytes) -> list[bytes]:
    return [data[start : start + 3] for start in range(0, len(data), 3)]


def make_case(random: Random, height: int, width: int, colours: int, about: str = "") -> Case:
    photo, palette = Picture.drawn(random, height, width, "rgb").pixels, random.raw_bytes(3 * colours)
    if about == TIES:
        photo = bytes(64 * step for step in random.integers(len(photo), 0, 2))
        palette = bytes(128 * step for step in random.integers(len(palette), 0, 1))
    elif about == FAR:
        photo, palette = bytes(byte | 0xE0 for byte in photo), bytes(byte & 0x1F for byte in palette)
        palette = bytes(3) + palette[3:]  # black, so that the first colour is never the nearest
    elif colours > 1:
        palette = palette[:-3] + photo[-3:]  # so that the last colour is needed

    def painted_with(choices: Sequence[bytes], power: int) -> bytes:
        @cache
        def nearest(pixel: bytes) -> bytes:
            r, g, b = pixel
            return min(choices, key=lambda c: abs(r - c[0]) ** power + abs(g - c[1]) ** power + abs(b - c[2]) ** power)

        return b"".join(map(nearest, triples(photo)))

    def mistaken() -> dict[str, bytes]:
        return {
            "last-of-a-tie": painted_with(triples(palette)[::-1], 2),
            "not-squared": painted_with(triples(palette), 1),
            "third-of-the-palette": painted_with(triples(palette[:colours] + bytes(2 * colours)), 2),
        }

    inputs = Input("photo", photo, cols=3 * width, picture="rgb"), Input("palette", palette, cols=3, place="host")
    expected = Computed(len(photo), "unsigned char")
    painted = Output("painted", expected, cols=3 * width, picture="rgb", if_mistaken=mistaken)
    return Case([*inputs, painted, Value("pixels", height * width), Value("colours", colours)], about=about)


exercise = Exercise(
    kind="write",
    points=Points(right=3, clean=2, efficient=5),
    sizes=[(1, 1, 1), (2, 3, 2), (5, 7, 8, TIES), (3, 5, 4, FAR), (1, 257, 5), (5, 9, 256), (HEIGHT, WIDTH, 64)],
    make_case=make_case,
    mistakes={
        "last-of-a-tie": "where colours are equally near, this takes the last, and should take the first",
        "not-squared": "this adds up the three differences, and should add up their squares",
        "third-of-the-palette": "only a third of the palette is copied: each colour is three bytes",
    },
    targets=[
        AtMost("load_requests", MOST_LOADS * HEIGHT * WIDTH // 32, CONSTANT),
        AtMost("shared_requests", 0, CONSTANT),
    ],
    speed=Speed((601, 803, 32), solution=22.7, tiers=[Tier(6, 5, ADVICE), Tier(15, 2, ADVICE)]),
)
