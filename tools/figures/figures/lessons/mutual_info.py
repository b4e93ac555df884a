"""The figures of lesson 04's mutual information."""

from figures.columns import factor, show_commands, times
from figures.page import Page
from figures.shelf import Shelf
from report.records import END_TO_END
from report.wording import three_digits


def fill(page: Page, shelf: Shelf) -> None:
    rows, surrogates = both = shelf["mutual-info-rows"], shelf["mutual-info-surrogates"]
    page.tables(
        {
            "65,536 rows, ms": times(rows, clock=END_TO_END),
            "4,096 rows and 200 surrogates, ms": times(surrogates, clock=END_TO_END),
        }
    )
    page.sentence(
        "`cpu/sorted` takes {} times as long as `cuda/brute-force`; at 4,096 with surrogates, {} times as long",
        *(factor(taken.ms("cpu/sorted", END_TO_END), taken.ms("cuda/brute-force", END_TO_END)) for taken in both),
    )
    two_dims = shelf["mutual-info-two-dims"]
    page.sentence(
        "`cuda/sorted` takes {} ms against brute force's {}. ",
        *(three_digits(two_dims.ms(variant, END_TO_END)) for variant in ("cuda/sorted", "cuda/brute-force")),
    )
    show_commands(page, "mutual-info", *both)
