"""What several pages of the manual have in common."""

import re
from collections.abc import Callable

from figures.page import Column, Page
from figures.shelf import NoTimeError, Taken
from report.records import CLOCKS, COMPUTE
from report.wording import three_digits

# The forms that common/harness/sweep_record.cpp writes.
_VERDICT = (
    "never wins, up to size N"
    "|wins only at size N(?: and N)*, and not at the largest, N"
    "|wins from size N(?:, the smallest tried|, and at some below)?"
).replace("N", r"[\d^]+")


def by_variant(
    figure: Callable[[str], float], backend: str = "", text: Callable[[float], str] = three_digits
) -> Column:
    """For a ladder's table, whose rows name a variant. A column for one back end gives that to the bare names."""

    def column(cells: list[str]) -> str | None:
        name = re.search(r"`([a-z/-]+)`", " ".join(cells[:2]))
        if name is None:
            return None
        try:
            return text(figure(f"{backend}/{name[1]}" if backend else name[1]))
        except NoTimeError:
            return ""

    return column


def times(taken: Taken, backend: str = "", clock: str = COMPUTE) -> Column:
    return by_variant(lambda variant: taken.ms(variant, clock), backend)


def bold_if(is_best: Callable[[list[str]], bool], column: Column) -> Column:
    return lambda cells: f"**{column(cells)}**" if is_best(cells) else column(cells)


def factor(slow: float, fast: float) -> str:
    """Two digits, since the third of a ratio of two times is noise."""
    return f"{float(f'{slow / fast:.2g}'):,g}"


def per_cent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else f"{100 * share:.1g}%"


def show_commands(page: Page, lesson: str, *records: Taken) -> None:
    for taken in records:
        page.must_show(f"./gpulab run {lesson} {taken.flags()}".strip())


def when_the_gpu_wins(page: Page, lesson: str, sweep: Taken) -> None:
    verdicts = (sweep.verdict("cuda", clock) for clock in CLOCKS)
    page.sentence("CUDA on an H100 {} without transfers. With them it {}. ", *verdicts, shape=_VERDICT)
    show_commands(page, lesson, sweep)
