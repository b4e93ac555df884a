"""How ranks is checked."""

from classroom import Case, Exercise, Input, Launch, Output, Points, Random, Value


def make_case(random: Random, n: int) -> Case:
    places = random.shuffled(range(n))
    ordered = sorted(random.shuffled(range(-500, 500))[:n])
    arrays = (Input("keys", [ordered[place] for place in places]), Output("places", places))
    return Case([*arrays, Value("n", n)], Launch(items=(n, 1), group=(32, 1)))


exercise = Exercise(kind="debug", points=Points(right=4, clean=6), sizes=[1, 5, 32, 33, 70], make_case=make_case)
