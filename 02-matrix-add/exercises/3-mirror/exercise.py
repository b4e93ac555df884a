"""How mirror is checked."""

from classroom import AtMost, Case, Exercise, Output, Points, Random, Value


def make_case(random: Random, rows: int, cols: int) -> Case:
    image = random.floats(rows * cols, 0, 99)
    lines = [image[row * cols : (row + 1) * cols] for row in range(rows)]
    half = (cols - 1) // 2
    unswapped = [cell for line in lines for cell in line[::-1][:half] + line[half : cols - half] + line[:half][::-1]]
    mirrored = [cell for line in lines for cell in reversed(line)]
    output = Output("image", mirrored, cols=cols, before=image, if_mistaken={"middle-pair-missed": unswapped})
    return Case([output, Value("rows", rows), Value("cols", cols)])


exercise = Exercise(
    kind="debug",
    points=Points(right=4, clean=4, efficient=2),
    sizes=[(1, 1), (1, 4), (2, 5), (9, 34), (21, 131)],
    make_case=make_case,
    cures={"race": "let each cell belong to one thread, which alone reads and writes it."},
    mistakes={"middle-pair-missed": "in a row of even length, the middle two cells are not swapped"},
    targets=[AtMost("requests", 800, "Keep a thread for each pair of cells.")],
)
