"""How zoom-blur is checked."""

from collections.abc import Callable

from classroom import Case, Computed, Exercise, Input, Output, Picture, Points, Random, Speed, Tier, Value

ADVICE = "Copy the picture once each way, and give each pixel a thread, in blocks of a few hundred threads."


def make_case(random: Random, height: int, width: int, samples: int) -> Case:
    photo = Picture.drawn(random, height, width).pixels

    def samples_of_each_pixel(towards_middle: Callable[[int, int], int]) -> list[list[int]]:
        steps = 4 * samples

        def ways(length: int) -> list[list[int]]:
            parts = [towards_middle(length, k) for k in range(samples)]
            return [[(start * (steps - k) + parts[k]) // steps for k in range(samples)] for start in range(length)]

        across = ways(width)
        return [
            [photo[r * width + c] for r, c in zip(rows, cols, strict=True)] for rows in ways(height) for cols in across
        ]

    def mistaken() -> dict[str, bytes]:
        taken = samples_of_each_pixel(lambda length, k: length // 2 * k)
        others = samples_of_each_pixel(lambda length, k: length * k // 2)
        return {
            "all-black": bytes(len(photo)),
            "not-blurred": photo,
            "sum-overflows": bytes(sum(each) % 256 // samples for each in taken),
            "halved-too-late": bytes(sum(each) // samples for each in others),
            "divided-too-soon": bytes(sum(value // samples for value in each) for each in taken),
            "rounded-to-nearest": bytes((2 * sum(each) + samples) // (2 * samples) for each in taken),
        }

    blurred = Output("blurred", Computed(len(photo), "unsigned char"), cols=width, picture="grey", if_mistaken=mistaken)
    sizes = [Value("height", height), Value("width", width), Value("samples", samples)]
    return Case([Input("photo", photo, cols=width, picture="grey"), blurred, *sizes])


exercise = Exercise(
    kind="write",
    is_program=True,
    points=Points(right=5, clean=3, efficient=2),
    sizes=[(1, 1, 1), (5, 9, 2), (40, 80, 7), (17, 33, 256), (4000, 2, 3), (2, 4000, 3), (241, 323, 12)],
    make_case=make_case,
    mistakes={
        "all-black": "every pixel is 0: is the kernel launched, and is its result copied into blurred.pixels?",
        "not-blurred": "the picture that is written is the photo, unchanged",
        "sum-overflows": "the sum is kept in a byte, which cannot hold more than 255: use an int",
        "halved-too-late": "the middle of an odd side is off: (height / 2) * k needs its brackets, as / rounds down",
        "divided-too-soon": "each sample is divided and rounded down by itself: add them all first, and divide once",
        "rounded-to-nearest": "the average is rounded to the nearest whole number, and should be rounded down",
    },
    cures={"race": "write the new pixels into a second array, so that no thread reads a pixel that another changes."},
    # Managed memory's faults take several times as long as these copies. Many samples make one block slower still.
    speed=Speed((241, 323, 250), solution=62.1, least_steps=60, tiers=[Tier(10, 2, ADVICE), Tier(20, 1, ADVICE)]),
)
