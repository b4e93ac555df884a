"""One student's file on one runner: compiled once, then run on each case in a fresh folder."""

import signal
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from classroom.case import Case
from classroom.errors import UnavailableError
from classroom.evidence import Remark, Run
from classroom.process import MEGABYTE, Finished, Limits, read_left_file
from classroom.runners.runner import Runner, changed_signature, read_notes
from classroom.sandbox import PROGRAM, Host
from classroom.task import Task

_COMPILE_LIMITS = Limits(cpu_seconds=30, memory_megabytes=2048)


class DoesNotCompileError(Exception):
    def __init__(self, remark: Remark) -> None:
        super().__init__(remark.headline)
        self.remark = remark


@dataclass
class Attempt:
    task: Task
    runner: Runner
    host: Host
    limits: Limits
    scratch: Path

    def run_all(self, cases: Sequence[Case]) -> list[Run]:
        """A wrong answer does not end it, since the larger cases often show which mistake it is."""
        runs: list[Run] = []
        for case in cases:
            runs.append(self.run(case))
            if runs[-1].failure is not None:
                break
        return runs

    def run(self, case: Case, is_timed: bool = False) -> Run:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        _write_for_anyone(folder / "input", case.input_file())
        command = self.runner.run_command(self.task, case, is_timed)
        finished = self.host.run(command, folder, self.limits, self.runner.settings)
        notes = read_notes(folder)
        if "unavailable" in notes and not self.runner.is_watcher:
            raise UnavailableError(f"a run {self.runner.where}: {notes['unavailable'][0]}")

        run = Run(case, printed=finished.printed)
        answer = read_left_file(folder / "answer", case.answer_bytes() + 1) or b""
        if finished.limit_reached or finished.code != 0 or len(answer) != case.answer_bytes():
            run.failure = self._explain_failure(finished, notes.get("error", []))
        else:
            run.answers = case.read_answer(answer)
        try:
            self.runner.add_findings(run, folder)
            run.times_ms = [float(ms) for ms in notes.get("ms", [])]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            run.answers = None
            run.failure = run.failure or Remark("damaged-report", "the program damaged the check's own files")
        if run.answers is not None and not run.findings and "error" in notes:
            run.findings.append(Remark("refused", f"a launch was refused: {notes['error'][0]}"))
        return run

    def _explain_failure(self, finished: Finished, errors: Sequence[str]) -> Remark:
        if finished.limit_reached:
            return _explain_limit(finished, self.limits)
        if errors and errors[0].startswith("clSetKernelArg"):
            return changed_signature(self.task, errors[0])
        if errors:
            return Remark("device-error", f"the run ended with an error: {errors[0]}")
        # bubblewrap reports a signal as a shell does.
        number = -finished.code if finished.code < 0 else finished.code - 128
        if number in (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGTRAP, signal.SIGABRT):
            return Remark("crash", f"the program crashed: {signal.strsignal(number)}")
        return Remark(
            "ended-early", f"the program ended before {self.task.function} had returned, so there is no answer"
        )


@contextmanager
def compiled(task: Task, source: bytes, case: Case, runner: Runner, host: Host, limits: Limits) -> Iterator[Attempt]:
    """`case` is any one, for the types of its arguments. Raises DoesNotCompileError."""
    if b"\0" in source:
        raise DoesNotCompileError(Remark("does-not-compile", "this is not UTF-8 text: was it saved as UTF-16?"))
    with tempfile.TemporaryDirectory(prefix="gpulab-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch) / PROGRAM
        folder.mkdir()
        _write_for_anyone(folder / task.file_name, source)
        finished = host.run(runner.prepare(task, case, folder), folder, _COMPILE_LIMITS, {})
        if finished.limit_reached:
            limit = _explain_limit(finished, _COMPILE_LIMITS)
            raise DoesNotCompileError(Remark("does-not-compile", f"the compiler was stopped: {limit.headline}"))
        if finished.code != 0:
            raise DoesNotCompileError(runner.explain_compile_error(task, finished.printed, read_notes(folder)))
        yield Attempt(task, runner, host, limits, Path(scratch))


def _write_for_anyone(path: Path, data: bytes) -> None:
    """The sandbox may run as another user. The folder above keeps everyone else out."""
    path.write_bytes(data)
    path.chmod(0o644)


def _explain_limit(finished: Finished, limits: Limits) -> Remark:
    if finished.limit_reached in ("time", "waiting") and finished.printed_bytes > MEGABYTE:
        return Remark("floods-output", "it was still printing when its time ran out")
    return {
        "time": Remark("time-limit", f"it was still running after {limits.cpu_seconds:g} s: does every loop end?"),
        "waiting": Remark("time-limit", f"it had not ended after {limits.wall_seconds:g} s: what does it wait for?"),
        "memory": Remark("memory-limit", f"it took over {limits.memory_megabytes} MB of memory"),
        "processes": Remark("process-limit", f"it started over {limits.processes} processes"),
        "files": Remark("file-limit", f"it wrote over {limits.file_megabytes} MB of files"),
    }[str(finished.limit_reached)]
