"""The figures of lesson 03."""

from figures.columns import by_variant, per_cent, show_commands, times, when_the_gpu_wins
from figures.page import Page
from figures.shelf import Shelf
from report.wording import three_digits


def fill(page: Page, shelf: Shelf) -> None:
    large, small = shelf["reduction-large"], shelf["reduction-small"]
    page.sentence("2^28 elements need {} ms", three_digits(large.least_ms("cuda/wide-loads")))
    page.tables({"2^28, ms": times(large), "2^20, ms": times(small)})
    for backend, name in (("cuda", "CUDA"), ("opencl", "OpenCL")):
        microseconds = by_variant(lambda variant: 1e3 * small.ms(variant), backend)
        page.tables({f"{name} 2^28, ms": times(large, backend), f"{name} 2^20, µs": microseconds})
    page.sentence("it reaches {} of the memory's limit", per_cent(large.share_of_limit("cuda/wide-loads")))
    show_commands(page, "03", large, small)
    when_the_gpu_wins(page, "03", shelf["reduction-sweep"])
