"""Works out expected answers with an exercise's reference.cpp, where Python would take too long."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from classroom.case import Case, Computed, Output
from classroom.elements import Numbers
from gpulab.classroom.calls import call_of
from gpulab.classroom.machine import ROOM_TO_COMPILE, ROOM_TO_RUN, require_room
from gpulab.classroom.process import CRASHES, Limits
from gpulab.classroom.sandbox import Host
from gpulab.classroom.scratch import scratch_folder
from gpulab.classroom.task import Task
from gpulab.classroom.toolchain import read_toolchain
from gpulab.errors import InputError, MachineError, in_words

_LIMITS = Limits(cpu_seconds=60, memory_megabytes=4096, file_megabytes=1024)
_LIMITS_OF_A_TRY = Limits(cpu_seconds=1)
# With no fused multiply-add, every processor gives the same answer.
_FLAGS = ("-std=c++20", "-O2", "-ffp-contract=off")


def with_computed_answers(task: Task, case: Case) -> Case:
    """The reference is the author's own code, and has the same rights as exercise.py."""
    if not any(isinstance(output.expected, Computed) for output in case.outputs):
        return case
    if not task.reference.is_file():
        raise InputError(f"{task.folder}: an answer is Computed, and there is no {task.reference.name} to compute it")
    try:
        parts = iter(case.split_answer(_answer_of(task, case)))
    except OSError as error:
        raise MachineError(f"the expected answer could not be worked out: {in_words(error)}") from error

    def completed(output: Output, data: bytes) -> Output:
        if not isinstance(output.expected, Computed):
            return output
        return replace(output, expected=output.answer_from(data), type=output.expected.type)

    arguments = [completed(one, next(parts)) if isinstance(one, Output) else one for one in case.arguments]
    return replace(case, arguments=arguments)


def try_reference(task: Task, case: Case) -> list[Numbers] | None:
    """For an input that the author has not made, and that may therefore be too much for it."""
    try:
        return case.read_answer(_answer_of(task, case, _LIMITS_OF_A_TRY))
    except InputError:
        return None


def _answer_of(task: Task, case: Case, limits: Limits = _LIMITS) -> bytes:
    program = _program_for(task, call_of("reference", case))
    with scratch_folder() as folder:
        require_room(folder, ROOM_TO_RUN)
        (folder / "reference").write_bytes(program)
        (folder / "input").write_bytes(case.input_file())
        # A thread that forks while that file is open would keep it from being run. A copy by another process cannot.
        command = ["sh", "-c", "install -m 700 reference runnable && exec ./runnable"]
        _run(task, command, folder, f"at {case.label()}", limits)
        if not (folder / "answer").exists():
            raise InputError(f"{task.reference} ends the program at {case.label()}, and must return")
        answer = (folder / "answer").read_bytes()
    if len(answer) != case.answer_bytes():
        raise MachineError("the expected answer could not be written down whole; make room, or set TMPDIR")
    return answer


@lru_cache(maxsize=16)
def _program_for(task: Task, call: str) -> bytes:
    toolchain = read_toolchain()
    with scratch_folder() as folder:
        require_room(folder, ROOM_TO_COMPILE)
        (folder / "reference.cpp").write_bytes(task.reference.read_bytes())
        (folder / "main.cpp").write_text(
            '#include <reference_driver.hpp>\n#include "reference.cpp"\n'
            f"int main() {{ return gpulab::driver::run_reference([](void** p) {{ {call}; }}); }}\n"
        )
        command = [toolchain.compiler, *_FLAGS, "-I", str(toolchain.drivers), "main.cpp", "-o", "program"]
        _run(task, command, folder, "to compile, or does not take the case's arguments")
        return (folder / "program").read_bytes()


def _run(task: Task, command: list[str], folder: Path, when: str, limits: Limits = _LIMITS) -> None:
    finished = Host().run(command, folder, limits, {})
    if finished.code == 0 and not finished.limit_reached:
        return
    cause = finished.printed.strip()[:2000] or f"it ended with code {finished.code}"
    is_authors = finished.limit_reached or re.search(r":\d+: (fatal )?error: ", cause) or -finished.code in CRASHES
    raise (InputError if is_authors else MachineError)(f"{task.reference} fails {when}: {cause}")
