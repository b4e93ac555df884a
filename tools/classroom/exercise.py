"""What an exercise.py declares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from classroom.case import Case

KINDS = {"write": "write the kernel", "debug": "find the bug", "tune": "make it fast"}

Size = int | tuple[int | float | str, ...]


@dataclass(frozen=True)
class Points:
    right: int
    clean: int
    efficient: int = 0

    @property
    def total(self) -> int:
        return self.right + self.clean + self.efficient


@dataclass(frozen=True)
class AtMost:
    """A target for one count, on the last of the exercise's sizes. `advice` is given if it is missed."""

    count: str
    most: float
    advice: str = ""


@dataclass(frozen=True)
class AtLeast:
    """As AtMost."""

    count: str
    least: float
    advice: str = ""


@dataclass(frozen=True)
class Tier:
    """An answer that takes at most `within` times as long as the solution earns `points`. `advice` leads there."""

    within: float
    points: int
    advice: str = ""
    targets: Sequence[AtMost | AtLeast] = ()  # that it must meet too, on the input that is timed


@dataclass(frozen=True)
class Speed:
    """Efficiency is the time for `size`. `solution` is the solution's, which `verify` tells you. Best tier first."""

    size: Size
    solution: float
    tiers: Sequence[Tier]
    least_lanes: float = 8  # per cent of a warp's that must be busy, for the best tier
    least_steps: float = 0  # for each element of the answer, of kernels that are given data which the host has made


@dataclass(frozen=True)
class Exercise:
    kind: Literal["write", "debug", "tune"]
    points: Points
    sizes: Sequence[Size]
    make_case: Callable[..., Case]
    mistakes: Mapping[str, str] = field(default_factory=dict)
    cures: Mapping[str, str] = field(default_factory=dict)
    targets: Sequence[AtMost | AtLeast] = ()
    timed_size: Size | None = None
    speed: Speed | None = None
    is_program: bool = False
    host_may_work: bool = False
    credit_for_each_case: bool = False
    allows_stale_reads: bool = False
