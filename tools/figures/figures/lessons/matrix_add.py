"""The figures of lesson 02."""

from figures.columns import factor, show_commands, when_the_gpu_wins
from figures.lessons.vector_add import streaming_ladders
from figures.page import Page
from figures.shelf import Shelf


def fill(page: Page, shelf: Shelf) -> None:
    ladder, default = shelf["matrix-add"], shelf["matrix-add-default"]
    streaming_ladders(page, ladder)
    loop_order = factor(default.ms("cpu/by-column"), default.ms("cpu/by-row"))
    page.sentence("swapping the two loops is worth a factor of {}. ", loop_order)
    coalescing = factor(ladder.ms("cuda/uncoalesced"), ladder.ms("cuda/coalesced"))
    page.sentence("swapping x and y is worth a factor of {}. ", coalescing)
    page.sentence("yet is only {} times slower", coalescing)
    show_commands(page, "02", ladder)
    when_the_gpu_wins(page, "02", shelf["matrix-add-sweep"])
