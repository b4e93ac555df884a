"""The answers that `verify` tries, and what must become of each."""

import re
from dataclasses import dataclass
from typing import Literal

from gpulab.classroom.cases import make_cases
from gpulab.classroom.host_work import steps_for_each_element
from gpulab.classroom.lazy import lazy_answers
from gpulab.classroom.runners.cuda import STEP_BUDGET
from gpulab.classroom.speed import Timing
from gpulab.classroom.task import Task
from gpulab.classroom.verdict import Verdict
from gpulab.errors import InputError

FEWEST_WRONG_ANSWERS = 2

_MOST_DRIFT = 0.05  # of the solution's time from the stated one; a seed moves it a little
_LEAST_MARGIN = 0.08  # of a sample's time from a tier's limit
_NOT_RUN = ("does-not-compile", "cannot-be-called", "unsupported", "forbidden")
_FOR_LAZINESS = ("no-kernel", "host-work")


@dataclass(frozen=True)
class Sample:
    task: Task
    kind: Literal["solution", "starter", "wrong", "tier", "lazy"]
    title: str  # for a wrong answer, the name of its mistake
    source: bytes
    points: int = 0  # for being efficient, of a tier's sample

    def fault_in(self, verdict: Verdict) -> str | None:
        first = verdict.remarks[0].name if verdict.remarks else None
        if self.kind == "solution":
            return _fault_in_solution(verdict)
        if self.kind == "wrong":
            return None if self.title in (first, verdict.first_effect) else f"its first remark must be [{self.title}]"
        if self.kind == "starter" and (first is None or first in _NOT_RUN):
            return "it must compile, and fail"
        if self.kind == "lazy" and first not in _FOR_LAZINESS and not verdict.is_clean:
            return "it must be right and clean, or it shows nothing: is reference.cpp plain C?"
        if self.kind == "starter" and not verdict.timing:
            return None
        if self.kind == "lazy" and " of each " in self.title:  # it is parallel in part, and may earn a part
            return "it must lose points" if verdict.has_passed else None
        if (verdict.efficient_points or 0) != self.points:
            return f"it must earn {self.points} points for being efficient, and earns {verdict.efficient_points or 0}"
        return _too_close(verdict.timing)


def samples_of(task: Task, seed: int) -> list[Sample]:
    samples = [solution_of(task), starter_of(task), *wrong_answers(task), *tier_samples(task)]
    if task.exercise.speed:
        lazy = lazy_answers(task, make_cases(task, seed)[0])
        samples += [Sample(task, "lazy", f"lazy, by {name}", source.encode()) for name, source in lazy.items()]
    return samples


def solution_of(task: Task) -> Sample:
    return Sample(task, "solution", "solution", task.solution.read_bytes())


def starter_of(task: Task) -> Sample:
    return Sample(task, "starter", "starter", task.starter.read_bytes())


def tier_samples(task: Task) -> list[Sample]:
    """Best first. Where speed is the exercise, each lower tier needs an answer that shows what it is for."""
    samples = []
    tiers = task.exercise.speed.tiers if task.exercise.speed else []
    for points in sorted({tier.points for tier in tiers}, reverse=True)[1:]:
        path = task.folder / f"tier-{points}{task.suffix}"
        if path.exists():
            samples.append(Sample(task, "tier", path.stem, path.read_bytes(), points))
        elif task.exercise.kind == "tune":
            raise InputError(f"{path} is missing: an answer that earns the tier of {points} points")
    return samples


def wrong_answers(task: Task) -> list[Sample]:
    """wrong-answers.txt gives each as '[its-name]' and then edits to the solution: '- old text', '+ new text'."""
    path = task.folder / "wrong-answers.txt"
    solution = task.solution.read_text(encoding="utf-8", errors="replace")
    _, *sections = re.split(r"^\[(.+)\].*$", path.read_text(encoding="utf-8", errors="replace"), flags=re.MULTILINE)
    samples = []
    for name, edits in zip(sections[::2], sections[1::2], strict=True):
        source = solution
        for old, new in re.findall(r"^- (.+)\n?(?:\+ (.*))?", edits, re.MULTILINE):
            if source.count(old) != 1:
                raise InputError(f"{path}: in [{name}], '{old}' is in the solution {source.count(old)} times, not once")
            source = source.replace(old, new)
        samples.append(Sample(task, "wrong", name, source.encode()))
    if len(samples) < FEWEST_WRONG_ANSWERS:
        raise InputError(f"{path} has fewer than {FEWEST_WRONG_ANSWERS} wrong answers")
    return samples


def _fault_in_solution(verdict: Verdict) -> str | None:
    timing = verdict.timing
    if timing and timing.time is not None:
        if abs(timing.time / timing.speed.solution - 1) > _MOST_DRIFT:
            return f"its Speed must say solution={float(f'{timing.time:.3g}'):g}"
        if timing.run.counts.get("steps", 0) > STEP_BUDGET / 3:
            return "it takes over a third of the steps that an answer may, so choose a smaller size for its Speed"
        if timing.speed.least_steps and 3 * timing.speed.least_steps > (steps := steps_for_each_element(timing.run)):
            return f"it takes {steps:.0f} steps for each element, and least_steps may be at most a third of that"
    return _too_close(timing) if verdict.has_passed else "it must pass"


def _too_close(timing: Timing | None) -> str | None:
    if timing is None or (time := timing.time) is None:
        return None
    if any(abs(time / timing.limit_of(tier) - 1) < _LEAST_MARGIN for tier in timing.speed.tiers):
        return "its time is so close to a tier's limit that an answer like it could fall on either side"
    return None
