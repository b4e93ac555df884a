"""The figures of lesson 04."""

from collections.abc import Callable

from figures.columns import by_variant, show_commands, when_the_gpu_wins
from figures.page import Column, Page
from figures.shelf import Shelf
from report.wording import three_digits


def fill(page: Page, shelf: Shelf) -> None:
    def with_slow_steps(name: str) -> Callable[[str], float]:
        ladder, slow = shelf[name], shelf[f"{name}-slow"]
        return lambda variant: (slow if slow.has(variant) else ladder).ms(variant)

    def least(problem: str) -> str:
        return three_digits(shelf[f"knn-{problem}"].least_ms("cuda/tiled-product"))

    page.tables({"the least that an H100 needs in float32": lambda cells: f"{least(cells[0])} ms"})
    page.sentence("of the {} ms that it was said to need", least("wide"))
    for problem in ("narrow", "wide"):
        ms = with_slow_steps(f"knn-{problem}")
        page.tables({f"{problem}, ms": by_variant(ms)})
        page.tables({f"CUDA {problem}": by_variant(ms, "cuda"), f"OpenCL {problem}": by_variant(ms, "opencl")})
        show_commands(page, "04", shelf[f"knn-{problem}"])

    few = [three_digits(shelf["knn-few-queries"].ms(f"cuda/{step}")) for step in ("several-queries", "warp-select")]
    page.sentence("and step 4 takes {} ms where step 5 takes {}. ", *few)
    for name, words in (("knn-1000000-by-8", "step 7 takes {} ms. "), ("knn-wide", "does the wide problem in {} ms")):
        page.sentence(words, three_digits(shelf[name].ms("cuda/tensor-cores")))
    _beside_the_tree(page, shelf)
    when_the_gpu_wins(page, "04", shelf["knn-sweep"])


def _beside_the_tree(page: Page, shelf: Shelf) -> None:
    def brute_force(variant: str) -> Column:
        def column(cells: list[str]) -> str:
            taken = shelf[f"knn-{cells[0].replace(',', '')}-by-{cells[1]}"]
            return three_digits(taken.ms(variant)) if taken.has(variant) else ""

        return column

    page.tables({f"`{variant}`": brute_force(variant) for variant in ("cpu/blocked", "cuda/tensor-cores")})
