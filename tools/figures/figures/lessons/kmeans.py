"""The figures of lesson 05."""

from collections.abc import Callable

from figures.columns import bold_if, by_variant, factor, show_commands, when_the_gpu_wins
from figures.page import Column, Page
from figures.shelf import Shelf, Taken
from report.records import CLOCKS, END_TO_END
from report.wording import three_digits


def fill(page: Page, shelf: Shelf) -> None:
    records = {problem: shelf[f"kmeans-{problem}"] for problem in ("small", "narrow", "wide")}
    for problem, words in (
        ("narrow", "{} ms, to move its bytes"),
        ("wide", "{} ms, for its arithmetic"),
        ("wide", "of the {} ms that it was said to need"),
    ):
        taken = records[problem]
        page.sentence(words, three_digits(taken.least_ms("cuda/fused") / taken.result("cuda/fused")["iterations"]))
    page.tables({problem: by_variant(_an_iteration(taken)) for problem, taken in records.items()})
    narrow, wide = records["narrow"].ms, _an_iteration(records["wide"])
    page.sentence("and yet is {} times as fast", factor(narrow("cuda/global-atomics"), narrow("cuda/fused")))
    page.sentence("Step 7 does the wide problem in {} ms", three_digits(wide("cuda/tensor-cores")))
    page.sentence("step 8 computes for {} ms of its {}. ", *(three_digits(narrow("cuda/cells", one)) for one in CLOCKS))
    show_commands(page, "05", *records.values(), shelf["kmeans-1000"])
    _where_the_graph_pays(page, shelf)
    when_the_gpu_wins(page, "05", shelf["kmeans-sweep"])


def _an_iteration(taken: Taken) -> Callable[[str], float]:
    return lambda variant: taken.ms_each(variant, "iterations")


def _where_the_graph_pays(page: Page, shelf: Shelf) -> None:
    launches, graph = both = ("cuda/fused", "cuda/graph")
    variants = {
        "`cpu/serial`": "cpu/serial",
        "`cpu/openmp`": "cpu/openmp",
        "`cpu/blocked`": "cpu/blocked",
        "launches: `cuda/fused`": launches,
        "graph: `cuda/graph`": graph,
    }

    def ms(cells: list[str], variant: str) -> float:
        return shelf[f"kmeans-{cells[0].replace(',', '')}"].ms(variant, END_TO_END)

    def whole_run(variant: str) -> Column:
        def wins(cells: list[str]) -> bool:
            return variant == min(variants.values(), key=lambda rival: ms(cells, rival))

        return bold_if(wins, lambda cells: three_digits(ms(cells, variant)))

    page.tables({title: whole_run(variant) for title, variant in variants.items()})
    overheads = [f"{1e3 * shelf['kmeans-10'].ms_each(variant, 'iterations'):.0f}" for variant in both]
    page.sentence("overhead: {} µs an iteration with plain launches, and {} with the graph", *overheads)
    page.sentence("to explain the {} µs that an iteration", overheads[0])
    for name, words in (
        ("kmeans-two-iterations", "which take {} ms of `compute_ms` as launches and {} as a graph"),
        ("kmeans-1000000", "those two are {} and {}. "),
    ):
        page.sentence(words, *(three_digits(shelf[name].ms(variant)) for variant in both))
