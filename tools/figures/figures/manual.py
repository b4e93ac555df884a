"""Which figure of which page comes from which record."""

import re
from collections.abc import Callable

from figures.page import Column, Page
from figures.shelf import Shelf, Taken
from report.records import CLOCKS, END_TO_END
from report.wording import three_digits, time_text


def _by_variant(figure: Callable[[str], float], backend: str = "") -> Column:
    """For a ladder's table, whose rows name a variant. A column for one back end gives that to the bare names."""

    def column(cells: list[str]) -> str | None:
        name = re.search(r"`([a-z/-]+)`", " ".join(cells[:2]))
        if name is None:
            return None
        value = figure(f"{backend}/{name[1]}" if backend else name[1])
        return three_digits(value) if value else ""

    return column


def _an_iteration(taken: Taken) -> Callable[[str], float]:
    return lambda variant: taken.ms_each(variant, "iterations")


def _show_commands(page: Page, lesson: str, *records: Taken) -> None:
    for taken in records:
        page.must_show(f"./gpulab run {lesson} {taken.flags()}".strip())


def _when_the_gpu_wins(page: Page, lesson: str, sweep: Taken) -> None:
    verdicts = (sweep.verdict("cuda", clock) for clock in CLOCKS)
    page.sentence("Against 16 cores, CUDA on an H100 {} without transfers. With them it {}.", *verdicts)
    _show_commands(page, lesson, sweep)


def _front_page(page: Page, shelf: Shelf) -> None:
    def verdict(clock: str) -> Column:
        return lambda cells: shelf[f"{cells[0].strip('`')}-sweep"].verdict("cuda", clock)

    page.tables(dict(zip(("CUDA, without transfers", "with them"), map(verdict, CLOCKS), strict=True)))

    rows = {
        "sum 2^28 floats": "reduction-large",
        "sum 2^20 floats": "reduction-small",
        "the 8 nearest of 65,536 points of 8 dimensions": "knn-narrow",
        "a k-means iteration: 2^24 points, 2 dimensions, 16 clusters": "kmeans-narrow",
        "the same: 2^20 points, 64 dimensions, 256 clusters": "kmeans-wide",
    }

    def best(backend: str) -> Column:
        def column(cells: list[str]) -> str | None:
            if cells[0] not in rows:
                return None
            taken = shelf[rows[cells[0]]]
            ms = _an_iteration(taken) if taken.record.program == "kmeans" else taken.ms
            return time_text(ms(taken.best_of_ours(backend)))

        return column

    def library(cells: list[str]) -> str | None:
        return f"CUB {time_text(shelf[rows[cells[0]]].ms('cuda/cub'))}" if cells[0].startswith("sum ") else None

    page.tables({"our CUDA": best("cuda"), "our OpenCL": best("opencl"), "a library": library})


def _vector_add(page: Page, shelf: Shelf) -> None:
    launches = shelf["launch-cost"]

    def ns(variant: str) -> float:
        return 1e6 * launches.ms_each(variant, "value")

    page.tables({"CUDA, ns": _by_variant(ns, "cuda"), "OpenCL, ns": _by_variant(ns, "opencl")})
    page.sentence("a call on the host, takes {} ns", three_digits(ns("cpu/host-function")))
    _show_commands(page, "launch-cost", launches)
    _when_the_gpu_wins(page, "01", shelf["vector-add-sweep"])


def _matrix_add(page: Page, shelf: Shelf) -> None:
    _when_the_gpu_wins(page, "02", shelf["matrix-add-sweep"])


def _reduction(page: Page, shelf: Shelf) -> None:
    large, small = shelf["reduction-large"], shelf["reduction-small"]
    page.tables({"2^28, ms": _by_variant(large.ms), "2^20, ms": _by_variant(small.ms)})
    for backend, name in (("cuda", "CUDA"), ("opencl", "OpenCL")):
        microseconds = _by_variant(lambda variant: 1e3 * small.ms(variant), backend)
        page.tables({f"{name} 2^28, ms": _by_variant(large.ms, backend), f"{name} 2^20, µs": microseconds})
    (wide_loads,) = (run for run in large.record.runs if run.variant == "cuda/wide-loads")
    page.sentence("it reaches {} of the memory's limit", f"{wide_loads.share_of_limit:.0%}")
    _show_commands(page, "03", large, small)
    _when_the_gpu_wins(page, "03", shelf["reduction-sweep"])


def _knn(page: Page, shelf: Shelf) -> None:
    narrow = shelf["knn-narrow"]
    page.tables({"narrow, ms": _by_variant(narrow.ms)})
    page.tables({"CUDA narrow": _by_variant(narrow.ms, "cuda"), "OpenCL narrow": _by_variant(narrow.ms, "opencl")})
    _show_commands(page, "04", narrow)
    _when_the_gpu_wins(page, "04", shelf["knn-sweep"])


def _kmeans(page: Page, shelf: Shelf) -> None:
    records = {problem: shelf[f"kmeans-{problem}"] for problem in ("small", "narrow", "wide")}
    page.tables({problem: _by_variant(_an_iteration(taken)) for problem, taken in records.items()})
    narrow, wide = records["narrow"].ms, _an_iteration(records["wide"])
    page.sentence("and yet is {} times as fast", three_digits(narrow("cuda/global-atomics") / narrow("cuda/fused")))
    page.sentence("Step 7 does the wide problem in {} ms", three_digits(wide("cuda/tensor-cores")))
    page.sentence("step 8 computes for {} ms of its {}. ", *(three_digits(narrow("cuda/cells", one)) for one in CLOCKS))
    _show_commands(page, "05", *records.values(), shelf["kmeans-1000"])
    _where_the_graph_pays(page, shelf)
    _when_the_gpu_wins(page, "05", shelf["kmeans-sweep"])


def _where_the_graph_pays(page: Page, shelf: Shelf) -> None:
    launches, graph = both = ("cuda/fused", "cuda/graph")
    variants = {
        "`cpu/serial`": "cpu/serial",
        "`cpu/openmp`": "cpu/openmp",
        "`cpu/blocked`": "cpu/blocked",
        "launches: `cuda/fused`": launches,
        "graph: `cuda/graph`": graph,
    }

    def whole_run(variant: str) -> Column:
        def column(cells: list[str]) -> str:
            taken = shelf[f"kmeans-{cells[0].replace(',', '')}"]
            winner = min(variants.values(), key=lambda rival: taken.ms(rival, END_TO_END))
            figure = three_digits(taken.ms(variant, END_TO_END))
            return f"**{figure}**" if variant == winner else figure

        return column

    page.tables({title: whole_run(variant) for title, variant in variants.items()})
    overheads = [f"{1e3 * shelf['kmeans-10'].ms_each(variant, 'iterations'):.0f}" for variant in both]
    page.sentence("overhead: {} µs an iteration with plain launches, and {} with the graph", *overheads)
    page.sentence("to explain the {} µs that an iteration", overheads[0])
    for name, words in (
        ("kmeans-two-iterations", "which take {} ms of `compute_ms` as launches and {} as a graph"),
        ("kmeans-1000000", "those two are {} and {}. "),
    ):
        page.sentence(words, *(three_digits(shelf[name].ms(variant)) for variant in both))


def _bfs(page: Page, shelf: Shelf) -> None:
    _when_the_gpu_wins(page, "06", shelf["bfs-sweep"])


PAGES: dict[str, Callable[[Page, Shelf], None]] = {
    "README.md": _front_page,
    "01-vector-add/README.md": _vector_add,
    "02-matrix-add/README.md": _matrix_add,
    "03-reduction/README.md": _reduction,
    "04-knn/README.md": _knn,
    "05-kmeans/README.md": _kmeans,
    "06-bfs/README.md": _bfs,
}
