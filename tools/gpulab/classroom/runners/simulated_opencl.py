"""OpenCL in the CUDA simulator, which counts, estimates times and is quick enough for large inputs."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from classroom.case import Case, Value
from gpulab.classroom.evidence import Estimate, Remark, Run
from gpulab.classroom.runners.cuda import Simulator
from gpulab.classroom.runners.runner import EXECUTABLE
from gpulab.classroom.seal import Key
from gpulab.classroom.task import Task

_OPENCL_WORDS = {
    "thread": "work-item",
    "threads": "work-items",
    "Threads": "Work-items",
    "block": "work-group",
    "blocks": "work-groups",
    "local array": "private array",
    "local memory": "private memory",
    "shared memory": "local memory",
    "Shared memory": "Local memory",
    "shared array": "local array",
    "__shared__": "local",
    "__syncthreads()": "barrier(CLK_LOCAL_MEM_FENCE)",
    "__threadfence()": "mem_fence(CLK_GLOBAL_MEM_FENCE)",
    "threadIdx": "get_local_id",
}
# The check makes the launch, and OpenCL has no way to order a warp alone.
_ONLY_FOR_CUDA = re.compile(r" (The launch at|Even the lanes of one warp) [^.]*\.")
_CUDA_WORD = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, _OPENCL_WORDS))})(?![\w\[-])")


class OpenclSimulator(Simulator):
    def prepare(self, task: Task, case: Case, folder: Path) -> list[str]:
        return [self._simulator, "-w", task.file_name, self._driver, "-o", EXECUTABLE]

    def refusal(self, task: Task, folder: Path) -> Remark | None:
        """A kernel has no way to reach the watcher."""
        return None

    def run_command(self, task: Task, case: Case, is_timed: bool) -> list[str]:
        assert case.launch is not None
        roles = "".join("v" if isinstance(one, Value) else "a" for one in case.arguments)
        launch = " ".join([task.function, *case.launch.words(), roles])
        return ["env", f"GPULAB_LAUNCH={launch}", *super().run_command(task, case, is_timed)]

    def explain_compile_error(self, task: Task, printed: str, notes: Mapping[str, list[str]]) -> Remark:
        if lack := re.search(r":(\d+): error: (the simulator does not support .*)", printed):
            return Remark("unsupported", f"at line {lack[1]}: {lack[2]}", "No exercise needs that. Do without it.")
        return super().explain_compile_error(task, printed, notes)

    def add_findings(self, run: Run, folder: Path, key: Key) -> None:
        super().add_findings(run, folder, key)
        run.findings = [
            Remark(one.name, in_opencl_words(one.headline), in_opencl_words(one.details), in_opencl_words(one.cure))
            for one in run.findings
        ]
        if run.estimate:
            parts = [replace(part, bound_by=in_opencl_words(part.bound_by)) for part in run.estimate.parts]
            run.estimate = Estimate(run.estimate.time, parts)


def in_opencl_words(text: str) -> str:
    return _CUDA_WORD.sub(lambda word: _OPENCL_WORDS[word[0]], _ONLY_FOR_CUDA.sub("", text))
