"""The figures of lesson 06."""

from collections.abc import Callable

from figures.columns import bold_if, factor, per_cent, show_commands, times, when_the_gpu_wins
from figures.page import Column, Page
from figures.shelf import Shelf, Taken
from report.records import END_TO_END
from report.wording import three_digits


def fill(page: Page, shelf: Shelf) -> None:
    kron, grid = shelf["bfs-kron"], shelf["bfs-grid"]
    page.tables({"`kron:22`": _ladder(kron), "`grid:2048`": _ladder(grid)})
    page.sentence(
        "and queues {} too many vertices ({} on the grid)",
        *(_twice(taken, "cuda/idempotent") for taken in (kron, grid)),
    )
    page.sentence("and is {} times as fast", factor(kron.ms("cuda/aggregated"), kron.ms("cuda/balanced")))
    _levels(page, shelf["bfs-levels"])
    _short_levels(page, grid)
    _partitions(page, shelf)
    _billion_edges(page, shelf["bfs-billion"])
    rivals = (three_digits(grid.ms(variant, END_TO_END)) for variant in ("cuda/run-ahead", grid.best_of_ours("cpu")))
    page.sentence("with its transfers step 8 takes {} ms, and the CPU's best {}. ", *rivals)
    show_commands(page, "06", kron, grid, shelf["bfs-billion"])
    when_the_gpu_wins(page, "06", shelf["bfs-sweep"])


def _ladder(taken: Taken) -> Column:
    return bold_if(lambda cells: cells[1].startswith(f"`{taken.best_of_ours('cuda')}`"), times(taken))


def _twice(taken: Taken, variant: str) -> str:
    return per_cent(taken.result(variant)["nodes_redundance"] / 100)


def _levels(page: Page, taken: Taken) -> None:
    def by_level(variant: str, key: str, text: Callable[[int], str]) -> Column:
        return lambda cells: text(taken.result(variant)[key][int(cells[0])])

    def ms(ns: int) -> str:
        return f"{ns / 1e6:.3f}"

    page.tables(
        {
            "frontier": by_level("cuda/balanced", "level_vertices", "{:,}".format),
            "its edges": by_level("cuda/balanced", "level_edges", "{:,}".format),
            "step 5, ms": by_level("cuda/balanced", "level_ns", ms),
            "step 7, ms": by_level("cuda/device-loop", "level_ns", ms),
            "step 7 goes": by_level(
                "cuda/device-loop", "level_bottom_up", lambda up: "bottom-up" if up else "top-down"
            ),
        }
    )


def _short_levels(page: Page, grid: Taken) -> None:
    def microseconds(step: str) -> float:
        return 1e3 * grid.ms_each(f"cuda/{step}", "search_depth")

    with_host = [microseconds(step) for step in ("queue", "idempotent", "aggregated", "balanced", "direction-switch")]
    page.sentence("Steps 2 to 6 take {} to {} µs a level", f"{min(with_host):.0f}", f"{max(with_host):.0f}")
    page.sentence("the host,** and takes {} µs", f"{microseconds('device-loop'):.1f}")
    page.sentence("trips to memory, and takes {} µs", f"{microseconds('run-ahead'):.1f}")
    page.sentence("It expands only {} of the vertices twice", _twice(grid, "cuda/run-ahead"))
    page.sentence("and is {} times too slow", factor(microseconds("device-loop"), microseconds("run-ahead")))


def _partitions(page: Page, shelf: Shelf) -> None:
    def taken(cells: list[str]) -> Taken:
        graph, method = (cell.strip("`") for cell in cells[:2])
        return shelf[f"bfs-{graph.partition(':')[0]}-{method}"]

    def count(key: str) -> Column:
        return lambda cells: f"{taken(cells).result('cuda/partitioned')[key]:,}"

    def ms(cells: list[str]) -> str:
        return three_digits(taken(cells).ms("cuda/partitioned"))

    page.tables({"edges cut": count("cut_edges"), "bytes exchanged": count("bytes_exchanged"), "ms": ms})


def _billion_edges(page: Page, taken: Taken) -> None:
    def load_time(cells: list[str]) -> str | None:
        return f"{taken.result('cuda/device-loop')['load_time'] / 1e3:.0f} s" if cells[0] == "`kron:25`" else None

    page.tables({"`load_time`": load_time})
    page.sentence(
        "searches take {} ms on the CPU, {} ms in CUDA and {} ms in OpenCL",
        *(three_digits(taken.ms(taken.best_of_ours(backend))) for backend in ("cpu", "cuda", "opencl")),
    )
