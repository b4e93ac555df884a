"""Holds the time of a run against an exercise's tiers."""

from dataclasses import dataclass

from classroom.exercise import Speed, Tier
from gpulab.classroom.evidence import Estimate, Part, Remark, Run
from gpulab.classroom.targets import Measure
from gpulab.classroom.task import Task
from gpulab.project import COMMAND

_LEAST_SHARE = 0.15  # of the time, for a part to be worth a sentence
_MOST_PARTS = 3
_WARP = 32
_LONGEST_BRIEF_LAUNCH = 6  # microseconds; a thread that only sets a counter or divides a sum takes 2

# What the time is called, and its unit.
_ON_A_GPU = ("Estimated time on an H100", "us")
_MEASURES = {"CUDA": _ON_A_GPU, "OpenCL": _ON_A_GPU, "OpenMP": ("Span on four cores", "accesses")}


@dataclass(frozen=True)
class Timing:
    task: Task
    speed: Speed
    run: Run
    smaller: Run  # one that has come to its end, in case `run` was stopped

    @property
    def time(self) -> float | None:
        """None if it was stopped."""
        return self.run.estimate.time if self.run.estimate and self.run.answers is not None else None

    @property
    def tier(self) -> Tier | None:
        return next((one for one in self._tiers_met if not (self._is_best(one) and self._serial_parts)), None)

    @property
    def _tiers_met(self) -> list[Tier]:
        in_time = [one for one in self.speed.tiers if self.time is not None and self.time <= self.limit_of(one)]
        return [one for one in in_time if all(measure.is_met for measure in self._measures(one))]

    @property
    def _serial_parts(self) -> list[Part]:
        """The kernels that leave nearly all lanes idle, if they take a large part of the time."""
        estimate = self.run.estimate or Estimate(0, [])
        serial = [part for part in estimate.parts if part.active_lanes < self.speed.least_lanes]
        is_all = len(serial) == len(estimate.parts)
        if is_all or 2 * sum(part.time for part in serial) > estimate.time:
            return serial
        looping = [part for part in serial if part.time > _LONGEST_BRIEF_LAUNCH * part.launches]
        return looping if 3 * sum(part.time for part in looping) > estimate.time else []

    def _is_best(self, tier: Tier) -> bool:
        return tier.points == self.speed.tiers[0].points

    def _measures(self, tier: Tier) -> list[Measure]:
        return [Measure(target, self.run, self.task.language) for target in tier.targets]

    @property
    def points(self) -> int:
        return self.tier.points if self.tier else 0

    def limit_of(self, tier: Tier) -> float:
        return tier.within * self.speed.solution

    def table(self) -> list[str]:
        title = _MEASURES[self.task.language][0]
        yours = "too long to simulate" if self.time is None else self._shown(self.time)
        rows = [f"yours: {yours}", f"our solution: {self._shown(self.speed.solution)}"]
        for tier in self.speed.tiers:
            rows.append(f"{_points(tier.points)}: up to {self._shown(self.limit_of(tier))}")
            rows += [f"  with {one.bound} {one.count.title}" for one in self._measures(tier)]
        return [f"{title}, for {self.run.case.label()}:", *("  " + row for row in rows)]

    def remark(self) -> Remark | None:
        better = [tier for tier in self.speed.tiers if tier.points > self.points]
        if not better:
            return None
        if any(map(self._is_best, self._tiers_met)):
            part = max(self._serial_parts, key=lambda one: one.time)
            busy = f"on average {part.active_lanes * _WARP / 100:.1f} of a warp's {_WARP} threads are at work"
            cure = "share the work among all the threads of a block, and do not leave it to one of them."
            return Remark("idle-lanes", "it is fast enough, but hardly parallel", f"{part.name}: {busy}.", cure)
        if self.time is not None and self.run.estimate:
            headline = f"it takes {_figure(self.time / self.speed.solution)} times as long as our solution"
            missed = [f"It has {one}." for one in self._measures(better[-1]) if not one.is_met]
            reasons = [*self._reasons(self.run.estimate), *missed]
        else:
            headline = "it does so much more work than our solution that the large input was stopped"
            if not self.run.is_over_budget and self.run.failure:
                headline = f"the large input was stopped, as {self.run.failure.headline}"
            reasons = self._reasons(self.smaller.estimate) if self.smaller.estimate else []
            reasons = [f"With {self.smaller.case.label()}:", *reasons] if reasons else []
        has_pictures = self.task.language != "OpenMP"
        offer = f"To see why in pictures: {COMMAND} check {self.task.name} --explain page.html" * has_pictures
        return Remark("too-slow", headline, "\n".join(filter(None, [*reasons, self._advice_for(better[-1]), offer])))

    def _advice_for(self, tier: Tier) -> str:
        parts = self.run.estimate.parts if self.run.estimate else []
        needs_no_copies = all(one.place == "device" for one in self.run.case.arrays)
        if parts and needs_no_copies and max(parts, key=lambda part: part.time).name.startswith("Copying"):
            return "The arrays are on the device already. Take out any copy that you made only to look at one."
        return tier.advice

    def _reasons(self, estimate: Estimate) -> list[str]:
        parts = sorted(estimate.parts, key=lambda part: -part.time)[:_MOST_PARTS]
        return [
            f"{part.name}: {self._shown(part.time)}; {part.bound_by}."
            for rank, part in enumerate(parts)
            if rank == 0 or part.time >= _LEAST_SHARE * estimate.time
        ]

    def _shown(self, time: float) -> str:
        return f"{_figure(time)} {_MEASURES[self.task.language][1]}"


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def _points(points: int) -> str:
    return f"{points} point{'s' * (points != 1)}"
