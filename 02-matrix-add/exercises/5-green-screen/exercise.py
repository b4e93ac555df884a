"""How green-screen is checked."""

from collections.abc import Callable

from classroom import Case, Computed, Exercise, Input, Output, Picture, Points, Random, Speed, Tier, Value

ADVICE = "Give each thread one pixel, in blocks of a few hundred threads."
ABOUT = {(30_000, 2): "a very tall picture", (2, 30_000): "a very wide picture"}

# Each says whether a pixel is taken for the screen, from its red, green and blue, and the margin.
WRONG_RULES: dict[str, Callable[[int, int, int, int], bool]] = {
    "margin-included": lambda r, g, b, margin: g - max(r, b) >= margin,
    "either-colour": lambda r, g, b, margin: g - min(r, b) > margin,
    "difference-wraps": lambda r, g, b, margin: min((g - r) % 256, (g - b) % 256) > margin,
    "difference-unsigned": lambda r, g, b, margin: min((g - r) % 2**32, (g - b) % 2**32) > margin,
    "sum-wraps": lambda r, g, b, margin: g > max((r + margin) % 256, (b + margin) % 256),
    "pictures-swapped": lambda r, g, b, margin: g - max(r, b) <= margin,
}


def studio_picture(random: Random, height: int, width: int, margin: int) -> bytes:
    """An oval figure before the screen, with some pixels whose colours are at the edge of the rule."""
    pixels = bytearray(random.raw_bytes(3 * height * width).translate(bytes(byte % 20 for byte in range(256))))
    pixels[1::3] = pixels[1::3].translate(bytes(255 - byte for byte in range(256)))
    figure = Picture.drawn(random, height, width, "rgb").pixels
    for row in range(height):
        reach = int(0.35 * width * (1 - ((2 * row + 1) / height - 1) ** 2) ** 0.5)
        first, end = (3 * (row * width + width // 2 + offset) for offset in (-reach, reach))
        pixels[first:end] = figure[first:end]
    for _ in range(min(height * width // 3, 200)):
        green = random.integer(margin + 1, 254)
        choices = [0, green - margin - 1, green - margin, green - margin + 1, 255]
        first = 3 * random.integer(0, height * width - 1)
        pixels[first : first + 3] = choices[random.integer(0, 4)], green, choices[random.integer(0, 4)]
    return bytes(pixels)


def mistaken(studio: bytes, scene: bytes, margin: int) -> dict[str, bytes]:
    return {
        name: b"".join(
            (scene if rule(studio[i], studio[i + 1], studio[i + 2], margin) else studio)[i : i + 3]
            for i in range(0, len(studio), 3)
        )
        for name, rule in WRONG_RULES.items()
    }


def make_case(random: Random, height: int, width: int, margin: int) -> Case:
    studio, scene = studio_picture(random, height, width, margin), Picture.drawn(random, height, width, "rgb").pixels
    cols = 3 * width
    output = Output(
        "output",
        Computed(height * cols, "unsigned char"),
        cols=cols,
        picture="rgb",
        if_mistaken=lambda: mistaken(studio, scene, margin),
    )
    pictures = (Input("studio", studio, cols=cols, picture="rgb"), Input("scene", scene, cols=cols, picture="rgb"))
    values = (Value("height", height), Value("width", width), Value("margin", margin))
    return Case([*pictures, output, *values], about=ABOUT.get((height, width), ""))


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=3, efficient=2),
    sizes=[
        (1, 1, 40),
        (3, 4, 40),
        (17, 40, 0),
        (70, 33, 200),
        (48, 101, 60),
        (30_000, 2, 25),
        (2, 30_000, 130),
        (181, 243, 40),
    ],
    make_case=make_case,
    mistakes={
        "margin-included": "a pixel whose green is exactly `margin` above another colour was taken for the screen",
        "either-colour": "green must be far enough above both red and blue, and your test accepts either",
        "difference-wraps": "a difference below 0 has become a large one: an unsigned char cannot hold it, so use int",
        "difference-unsigned": "a difference below 0 has become a large one: an unsigned cannot hold it, so use int",
        "sum-wraps": "a colour plus `margin` can pass 255: an unsigned char cannot hold that, so use int",
        "pictures-swapped": "the screen has stayed, and the figure was replaced: it should be the other way round",
    },
    speed=Speed((1201, 1922, 40), solution=22.3, tiers=[Tier(6, 2, ADVICE), Tier(15, 1, ADVICE)]),
)
