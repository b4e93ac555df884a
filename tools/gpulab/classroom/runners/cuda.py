"""CUDA: in the simulator, and on a GPU."""

import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

from classroom.case import Case
from gpulab.classroom import symbols
from gpulab.classroom.calls import call_of
from gpulab.classroom.evidence import (
    Access,
    Clue,
    Estimate,
    Glimpse,
    Part,
    Remark,
    Run,
    cure_for_index,
    name_race,
    out_of_bounds_remark,
)
from gpulab.classroom.runners.runner import (
    EXECUTABLE,
    JOURNAL,
    MAIN,
    Runner,
    changed_signature,
    read_journal,
    write_around,
)
from gpulab.classroom.seal import Key
from gpulab.classroom.task import Task
from gpulab.classroom.toolchain import Toolchain
from gpulab.errors import UnavailableError

STEP_BUDGET = 80_000_000  # some seconds of simulating. Unlike seconds, steps are the same on every machine.

_FEWEST_SLOW_LAUNCHES = 8
_C_HEADERS = "\n".join(f"#include <{name}>" for name in ("cstdint", "cstdio", "cstdlib", "cstring"))  # given to all


class Simulator(Runner):
    where = "in the simulator"
    is_watcher = True
    settings: Mapping[str, str] = MappingProxyType(
        {
            "GPULAB_SIM_REPORT": "/dev/null",
            "GPULAB_SIM_JOURNAL": JOURNAL,
            "GPULAB_SIM_GPU": "h100",
            "GPULAB_SIM_FREE_ALLOCATIONS": "1",
            "GPULAB_SIM_CORES": "1",  # the budget counts one core's steps
            "GPULAB_SIM_MAX_STEPS": "10000000",  # no exercise computes for long, so an endless loop is named sooner
        }
    )
    speed_settings = MappingProxyType(
        {"GPULAB_SIM_BUDGET": str(STEP_BUDGET), "GPULAB_SIM_MAX_STEPS": str(2 * STEP_BUDGET)}
    )

    def __init__(self, toolchain: Toolchain) -> None:
        if toolchain.simulator is None:
            raise UnavailableError(f"the simulator, which finds races and counts: {toolchain.why_no['SIM']}")
        self._simulator = toolchain.simulator
        self._driver = str(Path(toolchain.simulator).parents[1] / "lib/gpulab/sim/libgpulab_cuda_driver.a")

    def prepare(self, task: Task, case: Case, folder: Path) -> list[str]:
        compile_only = f'"$0" -c "$1" -o {symbols.OBJECT} && {symbols.LIST_THEM}'
        link = f'"$0" {symbols.OBJECT} "${{@:2}}" -o {EXECUTABLE}'
        driver = [] if task.exercise.is_program else [self._driver]
        return ["bash", "-c", f"{compile_only} && {link}", self._simulator, _write_entry(task, case, folder), *driver]

    def refusal(self, task: Task, folder: Path) -> Remark | None:
        if symbols.defines_main(folder) and not task.exercise.is_program:
            return changed_signature(task, "It has a main of its own.")
        return symbols.forbidden_in(folder)

    def add_findings(self, run: Run, folder: Path, key: Key) -> None:
        findings, last = read_journal(run, folder, key)
        run.findings += [_remark_on(one) for one in findings if not one["is_note"] or one["finding"] == "refused"]
        run.clues = [_clue_in(one) for one in findings if one["is_note"]]
        run.is_over_budget = last.get("is_over_budget", False)
        for one in last.get("glimpses", []):
            run.glimpses.append(Glimpse(one["array_bytes"], [bytes.fromhex(piece) for piece in one["pieces"]]))
        if run.answers is None:
            return
        if not last["is_complete"]:
            raise ValueError("there is an answer, although the function has not returned")
        run.estimate = _estimate_in(last)
        # Whoever is given the host's arrays has to do all the rest.
        if any(one.place != "device" for one in run.case.arrays):
            run.findings += _leaks([one for one in findings if one["finding"] == "leak"], run)


class Gpu(Runner):
    def __init__(self, toolchain: Toolchain) -> None:
        if toolchain.nvcc is None:
            raise UnavailableError("a run on a GPU, as this build has no CUDA toolkit")
        query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
        answer = subprocess.run(query, capture_output=True, text=True, check=False) if shutil.which(query[0]) else None
        if answer is None or answer.returncode != 0 or not answer.stdout.strip():
            raise UnavailableError("a run on a GPU, as there is none of NVIDIA's")
        names = set(answer.stdout.splitlines())
        self.where = f"on the {names.pop() if len(names) == 1 else 'GPU'}"
        self._nvcc, self._drivers = toolchain.nvcc, str(toolchain.drivers)

    def prepare(self, task: Task, case: Case, folder: Path) -> list[str]:
        driver = [f"{self._drivers}/cuda_driver.cpp", f"{self._drivers}/kept_allocations.cpp"]
        driver += [f"-Xlinker=--wrap={name}" for name in ("cudaMalloc", "cudaFree", "cudaDeviceReset")]
        sources = [_write_entry(task, case, folder), *([] if task.exercise.is_program else driver)]
        return [self._nvcc, "-std=c++20", "-arch=native", "--extended-lambda", "-O2", *sources, "-o", EXECUTABLE]


def _write_entry(task: Task, case: Case, folder: Path) -> str:
    entry = f'extern "C" void gpulab_entry(void** p) {{ {call_of(task.function, case)}; }}'
    return write_around(task, folder, _C_HEADERS, "" if task.exercise.is_program else entry)


def _estimate_in(last: Mapping[str, Any]) -> Estimate:
    """In microseconds."""
    parts = [
        Part(
            f"Kernel {one['name']}{_times(one['launches'])}",
            1000 * one["estimated_ms"],
            one["bound_by"],
            one["active_lanes"],
            one["launches"],
        )
        for one in last["kernels"]
    ]
    counts = last["counts"]
    if copies := counts["copies"]:
        moved = f"{counts['bytes_to_device']:,} bytes go to the device, and {counts['bytes_to_host']:,} to the host"
        parts.append(Part(f"Copying{_times(copies)}", 1000 * last["copies_ms"], moved))
    time = 1000 * last["elapsed_ms"]
    calls = counts["launches"] + copies
    if calls >= _FEWEST_SLOW_LAUNCHES and (idle := time - sum(part.time for part in parts)) > 0:
        parts.append(Part("Waiting for the host", idle, f"it makes {calls:,} launches and copies, one at a time"))
    return Estimate(time, parts)


def _times(count: int) -> str:
    return f", {count:,} times" if count > 1 else ""


def _leaks(notes: list[dict[str, Any]], run: Run) -> list[Remark]:
    cure = "free it before you return: cudaFree for cudaMalloc, and cudaFreeHost for cudaMallocHost."
    leaks = [replace(_remark_on(note), cure=cure) for note in notes]
    if left := int(run.counts["handles_left"]):
        cure = "call cudaStreamDestroy for each stream, and cudaEventDestroy for each event."
        leaks.append(Remark("leak", "a stream or an event is never destroyed", f"There are {left} left.", cure))
    return leaks


def _clue_in(note: Mapping[str, Any]) -> Clue:
    place = note["places"][0]
    return Clue(note["finding"], 0 if place["file"].startswith(MAIN) else place["line"], note["what"], note["cure"])


def _remark_on(finding: Mapping[str, Any]) -> Remark:
    # A line of the code that calls the student's would mean nothing to them.
    accesses = [
        Access(0 if place["file"].startswith(MAIN) else int(place["line"]), str(place["action"]))
        for place in finding["places"]
    ]
    kind, details = str(finding["finding"]), str(finding["what"])
    # The rest is for whole programs: a flag that `check` does not have, and races that are meant.
    cure = re.split(r" If the kernel is only very long|\n", finding["cure"])[0]
    if kind == "race" and "in another stream" in details:
        places = " and ".join(dict.fromkeys(access.place for access in accesses))
        return Remark(kind, f"at {places}, work in two streams uses the same memory, in no fixed order", details, cure)
    if kind == "race" and len(accesses) == 2 and all(access.action for access in accesses):
        other_block = "block" if finding["is_between_blocks"] else None
        is_stale_read = {access.action for access in accesses} == {"reads", "atomically updates"}
        return Remark(*name_race(accesses[0], accesses[1], "thread", other_block), details, cure, is_stale_read)
    if kind == "out-of-bounds":
        is_an_argument = "whose length is" in details
        return out_of_bounds_remark(accesses[0], details, cure_for_index("thread", "block") if is_an_argument else cure)
    place = f"at {accesses[0].place}: " if accesses[0].line else ""
    if kind == "refused":  # its title fits any call, and its first sentence says why
        why, _, rest = details.partition("\n")
        return Remark(kind, place + why.removesuffix("."), rest, cure)
    return Remark(kind, f"{place}{finding['title']}", details, cure)
