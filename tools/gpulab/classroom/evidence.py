"""What running a student's code has shown."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from classroom.case import Case, Output
from classroom.elements import Numbers

_FRESH_MEMORY = (0xFFFAD3B7).to_bytes(4, "little") * 2  # what the simulator's cudaMalloc leaves: its unwritten_word
_RACES = ("no-barrier", "race-between-blocks", "race-in-one-line", "two-writers")


@dataclass(frozen=True)
class Remark:
    """One thing to tell the student. Tests and teachers know it by its name."""

    name: str
    headline: str
    details: str = ""
    cure: str = ""  # the usual one
    is_stale_read: bool = False  # a race of a plain read with an atomic

    @property
    def family(self) -> str:
        return "race" if self.name in _RACES else self.name


@dataclass(frozen=True)
class Clue:
    """Something that right code does too, but that may explain a failure."""

    name: str
    line: int  # 0 if it is not the student's
    what: str
    cure: str


@dataclass(frozen=True)
class Doubt:
    """Goes with a failure that a fault of the machine could have caused too."""

    repeats: int = 1  # how often it must happen again before it is the code's
    needs_control: bool = True
    busy_seconds: float = 0  # for the control run
    can_be_settled: bool = True  # if not, each `grade` tries the file again


@dataclass(frozen=True)
class Part:
    """Of a run's time: one kernel's, say."""

    name: str
    time: float
    bound_by: str  # a sentence, with no capital and no full stop
    active_lanes: float = 100  # per cent, of a kernel
    launches: int = 1


@dataclass(frozen=True)
class Estimate:
    time: float  # in the unit of the language's Speed
    parts: Sequence[Part]


@dataclass(frozen=True)
class Glimpse:
    """Some short pieces of an array that the host has filled for kernels."""

    array_bytes: int
    pieces: Sequence[bytes]


@dataclass
class Run:
    """On one case."""

    case: Case
    answers: list[Numbers] | None = None
    failure: Remark | None = None  # why there are no answers
    doubt: Doubt | None = None  # about the failure
    findings: list[Remark] = field(default_factory=list)
    clues: list[Clue] = field(default_factory=list)
    counts: dict[str, float] = field(default_factory=dict)
    counts_by_line: list[tuple[int, Mapping[str, float]]] = field(default_factory=list)
    printed: str = ""
    where: str = ""  # as its runner says
    times_ms: list[float] = field(default_factory=list)
    estimate: Estimate | None = None
    glimpses: list[Glimpse] = field(default_factory=list)  # only of a run whose launches are left out
    is_over_budget: bool = False  # so the simulator stopped it

    def clues_named(self, name: str) -> list[Clue]:
        """Those at the student's own lines."""
        return [clue for clue in self.clues if clue.name == name and clue.line]

    @cached_property
    def is_right(self) -> bool:
        """Ask only once the run is over."""
        return self.answers is not None and all(
            output.matches(output.expected, found)
            for output, found in zip(self.case.outputs, self.answers, strict=True)
        )


@dataclass(frozen=True)
class Launch:
    """The first that one line has made in a run."""

    run: Run
    clue: Clue

    @property
    def sizes(self) -> list[int]:
        """The number of blocks, and the threads of each."""
        return [math.prod(map(int, shape)) for shape in re.findall(r"\((\d+),(\d+),(\d+)\)", self.clue.what)]


def launches_by_line(runs: Sequence[Run]) -> dict[int, list[Launch]]:
    by_line: dict[int, list[Launch]] = {}
    for run in runs:
        for clue in run.clues_named("launch-shape"):
            by_line.setdefault(clue.line, []).append(Launch(run, clue))
    return by_line


@dataclass(frozen=True)
class Access:
    line: int
    action: str  # "reads", "writes", "atomically updates"

    @property
    def place(self) -> str:
        return f"line {self.line}" if self.line else "a line"


def blanks_of(output: Output) -> Numbers:
    """What elements show that no kernel wrote, as a pattern that repeats.

    An answer for the host comes by way of the student's own array, and a copy brings back its gaps too.
    """
    return [output.element.unwritten] if output.place == "device" else output.element.array_of(_FRESH_MEMORY)


def name_race(one: Access, other: Access, worker: str, other_group: str | None) -> tuple[str, str]:
    """Its name and its headline. `other_group` is the word for a block, if the two are in different ones."""
    first, second = sorted((one, other), key=lambda access: (access.action != "reads", access.line))
    rival = f"a {worker} of another {other_group}" if other_group else f"another {worker}"
    if first.action == second.action:
        where = f"at {first.place}" if first.line == second.line else f"at {first.place} and {second.place}"
        return "two-writers", f"{where}, two {worker}s write one element, with nothing to order them"
    if first.line == second.line:
        story = f"one {worker} {first.action} what {rival} {second.action}"
        return "race-in-one-line", f"at {first.place}, {story}, in no fixed order"
    story = f"{first.place} {first.action} what {rival} {second.action} at {second.place}"
    if other_group:
        return "race-between-blocks", f"{story}, and no barrier can order two {other_group}s"
    return "no-barrier", f"{story}, with no barrier between"


def out_of_bounds_remark(access: Access, details: str, cure: str) -> Remark:
    return Remark("out-of-bounds", f"{access.place} {access.action or 'reaches'} outside an array", details, cure)


def cure_for_index(worker: str, group: str) -> str:
    return (
        f"work out the index for that {worker}. If it has no work, guard it with an `if`: the last {group} has "
        f"{worker}s to spare. If it has, the index or its bound is wrong."
    )
