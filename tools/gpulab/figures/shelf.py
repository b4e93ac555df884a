"""The records that come with gpulab, by the names that records/take gives them."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gpulab.errors import InputError
from gpulab.project import lesson_folders
from gpulab.report.records import (
    BACKENDS,
    CLOCKS,
    COMPUTE,
    COPY_IN,
    COPY_OUT,
    Device,
    Record,
    Run,
    fastest,
    read_record,
)

_FOLDERS = ("h100", "h100-details")


class NoTimeError(InputError):
    """The variant was skipped, or only another back end has it. A table can do without it, and a sentence cannot."""


class Taken:
    """A marker may call each public method."""

    def __init__(self, path: Path) -> None:
        self.record: Record = read_record(path)
        if bad := [run.variant for run in self.record.runs if run.status in ("wrong", "failed")]:
            raise InputError(f"{path} gives no figures, since {bad[0]} was wrong or failed")
        whole = json.loads(path.read_bytes())
        self._results = {run["variant"]: run.get("result") for run in whole["runs"]}
        self._peers: dict[str, dict[str, Any]] = whole.get("peers", {})

    def command(self) -> str:
        """What a reader types in order to measure the same."""
        program = self.record.program
        lesson = next((folder.name[:2] for folder in lesson_folders() if folder.name[3:] == program), program)
        flags = re.sub(r"^\S+| --(label|json)[ =]('[^']*'|\S+)", "", self.record.command)
        return f"./gpulab run {lesson}{flags}"

    def has(self, variant: str) -> bool:
        return variant in self._results

    def result(self, variant: str) -> dict[str, Any]:
        return dict(self._results[self._timed(variant).variant] or {})

    def ms(self, variant: str, clock: str = COMPUTE) -> float:
        return self._timed(variant, clock).ms(clock)

    def ms_each(self, variant: str, key: str, clock: str = COMPUTE) -> float:
        """Over the number of that name in its result, such as its iterations."""
        if key not in (result := self.result(variant)):
            raise InputError(f"the result of {variant} has no '{key}'; the keys are {', '.join(result)}")
        return self.ms(variant, clock) / float(result[key])

    def peer(self, name: str) -> dict[str, Any]:
        """Another library's figures, from the same run."""
        if name not in self._peers:
            raise InputError(f"{self.record.path} has no peer '{name}'; it has {', '.join(self._peers) or 'none'}")
        return self._peers[name]

    def gb_per_s(self, variant: str) -> float:
        return self._timed(variant).bytes / self.ms(variant) / 1e6

    def share_of_limit(self, variant: str) -> float:
        return self._timed(variant).share_of_limit

    def least_ms(self, variant: str) -> float:
        """For the work that the problem needs, at the limits that the variant's device was measured to have."""
        run = self._timed(variant)
        device = self._device(run.backend)
        return max(run.bytes / device.gb_per_s, run.operations / device.gflop_per_s) / 1e6

    def limit_gb_per_s(self, backend: str) -> float:
        return self._device(backend).gb_per_s

    def limit_gflop_per_s(self, backend: str) -> float:
        return self._device(backend).gflop_per_s

    def best_of_ours(self, backend: str, clock: str = COMPUTE) -> str:
        return self._best(backend, clock, ("core", "expert"))

    def best_of_core(self, backend: str, clock: str = COMPUTE) -> str:
        return self._best(backend, clock, ("core",))

    def verdict(self, backend: str, clock: str, cache: str) -> str:
        crossover = self.record.sweep.crossover(backend, clock, cache) if self.record.sweep else None
        if crossover is None:
            raise InputError(f"{self.record.path} is no sweep on {backend} with a {cache} cache and the clock {clock}")
        return crossover.text

    def best_ms(self, size: int, backend: str, cache: str) -> float:
        for best in self.record.sweep.best if self.record.sweep else []:
            if (best.size, best.backend, best.cache, best.clock) == (size, backend, cache, COMPUTE):
                return best.ms
        raise InputError(f"{self.record.path} has no {cache} time on {backend} at size {size}")

    def _best(self, backend: str, clock: str, tiers: Sequence[str]) -> str:
        best = fastest((run for run in self.record.runs if run.tier in tiers), backend, clock)
        if best is None:
            raise InputError(f"{self.record.path} has no {clock} on {backend}")
        return best.variant

    def _device(self, backend: str) -> Device:
        if backend not in self.record.devices:
            raise InputError(f"{self.record.path} has no device for {backend}")
        return self.record.devices[backend]

    def _timed(self, variant: str, clock: str = COMPUTE) -> Run:
        backend, _, name = variant.partition("/")
        if backend not in BACKENDS:
            raise InputError(f"'{variant}' has no back end before it; write it as in cuda/wide-loads")
        if clock not in (*CLOCKS, COPY_IN, COPY_OUT):
            raise InputError(f"there is no clock '{clock}'; write COMPUTE or END_TO_END")
        runs = self.record.runs
        if not any(run.variant.partition("/")[2] == name for run in runs):
            raise InputError(f"{self.record.path} has no variant {variant}")
        for run in runs:
            if run.variant == variant and run.status == "ok" and run.ms(clock):
                return run
        raise NoTimeError(f"{self.record.path} has no time for {variant}")


class Shelf:
    def __init__(self, folders: Sequence[Path]) -> None:
        """Each folder is laid out as records/ is. The first that has a record gives it."""
        self._folders = folders
        self._opened: dict[str, Taken] = {}

    def open(self, name: str) -> Taken:
        if name not in self._opened:
            paths = (folder / part / f"{name}.json" for folder in self._folders for part in _FOLDERS)
            path = next(filter(Path.is_file, paths), None) if re.fullmatch(r"[\w.-]+", name) else None
            if path is None:
                raise InputError(f"there is no record '{name}'; records/take names them")
            self._opened[name] = Taken(path)
        return self._opened[name]
