"""Holds a run's counts against an exercise's targets."""

import math
from dataclasses import dataclass, replace

from classroom.exercise import AtLeast, AtMost
from gpulab.classroom.counts import COUNTS, Count
from gpulab.classroom.evidence import Remark, Run
from gpulab.classroom.runners.simulated_opencl import in_opencl_words


@dataclass(frozen=True)
class Measure:
    target: AtMost | AtLeast
    run: Run
    language: str

    @property
    def count(self) -> Count:
        count = COUNTS[self.language][self.target.count]
        if self.language != "OpenCL":
            return count
        return replace(count, title=in_opencl_words(count.title), meaning=in_opencl_words(count.meaning))

    @property
    def value(self) -> float:
        """A count that is missing meets no target."""
        return self.run.counts.get(self.target.count, math.nan)

    @property
    def is_met(self) -> bool:
        target = self.target
        return self.value <= target.most if isinstance(target, AtMost) else self.value >= target.least

    @property
    def bound(self) -> str:
        target = self.target
        return f"at most {_shown(target.most)}" if isinstance(target, AtMost) else f"at least {_shown(target.least)}"

    def __str__(self) -> str:
        return f"{_shown(self.value)} {self.count.title}, where the target is {self.bound}"

    def remark(self) -> Remark:
        key = self.target.count
        words = key.replace("_", "-")
        name, place = self.count.too_low or f"too-few-{words}", ""
        if isinstance(self.target, AtMost):
            lines = [(counts[key], line) for line, counts in self.run.counts_by_line if counts.get(key) and line]
            worst = max(lines, key=lambda pair: pair[0], default=None)
            place = f"The highest count is at line {worst[1]}: {_shown(worst[0])}." if worst else ""
            name = self.count.too_high or f"too-many-{words}"
        return Remark(name, str(self), "\n".join(filter(None, (place, self.count.meaning, self.target.advice))))


def _shown(number: float) -> str:
    return f"{number:,.2f}".rstrip("0").rstrip(".")
