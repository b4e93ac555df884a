"""How confusion is checked."""

from classroom import Case, Exercise, Input, Launch, Output, Points, Random, Value


def make_case(random: Random, n: int, clusters: int, classes: int) -> Case:
    found, truth = random.integers(n, 0, clusters - 1), random.integers(n, 0, classes - 1)
    counts = [0] * (clusters * classes)
    for cluster, true_class in zip(found, truth, strict=True):
        counts[cluster * classes + true_class] += 1
    table = Output("table", counts, cols=classes, before=[0] * len(counts))
    sizes = [Value("n", n), Value("clusters", clusters), Value("classes", classes)]
    return Case([Input("found", found), Input("truth", truth), table, *sizes], Launch(items=(n, 1), group=(64, 1)))


exercise = Exercise(
    kind="write",
    points=Points(right=5, clean=5),
    sizes=[(1, 1, 1), (7, 2, 3), (65, 4, 3), (200, 5, 5), (501, 3, 8)],
    make_case=make_case,
)
