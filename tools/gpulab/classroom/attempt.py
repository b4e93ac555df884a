"""One student's file on one runner: compiled once, then run on each case in a fresh folder."""

import re
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from classroom.case import Case
from gpulab.classroom.evidence import Doubt, Remark, Run
from gpulab.classroom.exchange import NoAnswerError, collect_answers, leave_case, write_for_anyone
from gpulab.classroom.machine import ROOM_TO_RUN, lack_of_room, require_room
from gpulab.classroom.process import CRASHES, KEPT_BYTES, MEGABYTE, Finished, Limits
from gpulab.classroom.runners.runner import JOURNAL, Runner, changed_signature, read_notes
from gpulab.classroom.sandbox import PROGRAM, Host
from gpulab.classroom.scratch import scratch_folder
from gpulab.classroom.seal import Key
from gpulab.classroom.task import Task
from gpulab.errors import MachineError, UnavailableError, in_words

_COMPILE_LIMITS = Limits(cpu_seconds=30, memory_megabytes=2048)
_KILLS = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGXCPU)
_NOT_EXECUTED = (126, 127)  # as a shell reports it
# GCC's last words when a part of it is killed. A student's code can print them too, but not as the last.
_COMPILER_KILLED = re.compile(
    r"^[\w.+-]+: fatal error: ((?:Killed|Terminated|Hangup) signal terminated program \w+"
    r"|ld terminated with signal (?:1|9|15) \[\w+\])\ncompilation terminated\.\n(?:gpulab sim: .*\n)*\Z",
    re.MULTILINE,
)


class DoesNotCompileError(Exception):
    def __init__(self, remark: Remark, doubt: Doubt | None = None) -> None:
        super().__init__(remark.headline)
        self.remark = remark
        self.doubt = doubt


@dataclass
class Attempt:
    task: Task
    runner: Runner
    host: Host
    limits: Limits
    scratch: Path
    warnings: list[str]  # the compiler's, about the student's own file
    compile_for_partner: Callable[[], "Attempt"] | None = None
    has_used_partner: bool = False

    @cached_property
    def counting(self) -> "Attempt":
        """The one that counts and estimates. A partner compiles only when it is needed, and raises as `compiled`."""
        if self.compile_for_partner is None:
            return self
        partner = self.compile_for_partner()
        self.has_used_partner = True
        return partner

    @property
    def places(self) -> list[str]:
        """Where it has run."""
        return [self.runner.where, *([self.counting.runner.where] if self.has_used_partner else [])]

    def run_all(self, cases: Sequence[Case]) -> list[Run]:
        """A wrong answer does not end it, since further cases often show which mistake it is. Large ones would not."""
        runs: list[Run] = []
        for case in cases:
            is_handed_over = self.compile_for_partner is not None and self.runner.is_for_partner(case)
            has_failed = any(run.failure or ((case.is_large or is_handed_over) and not run.is_right) for run in runs)
            if has_failed and not self.task.exercise.credit_for_each_case:
                break
            run = (self.counting if is_handed_over else self).run(case)
            # No kernel can crash Oclgrind, which checks each access. But it has a fault of its own, with vectors.
            if self.compile_for_partner and not is_handed_over and run.failure and run.failure.name == "crash":
                run = self.counting.run(case)
            runs.append(run)
        return runs

    def run(self, case: Case, is_timed: bool = False, settings: Mapping[str, str] | None = None) -> Run:
        """`is_timed` is for a real device. `settings` are added to the runner's own."""
        require_room(self.scratch.parent, ROOM_TO_RUN)
        with scratch_folder(self.scratch, "run-") as folder:
            run = self._run_in(folder, case, is_timed, {**self.runner.settings, **(settings or {})})
            # A watcher that cannot write its findings says nothing, and the code would pass for clean.
            if lack_of_room(self.scratch, ROOM_TO_RUN):
                run.answers, run.findings = None, []
                run.failure, run.doubt = Remark("file-limit", "it filled the disk"), Doubt(can_be_settled=False)
        if run.doubt and case.is_large:  # the control run is too small to find a disk that this one has filled
            require_room(self.scratch, 2 * case.array_bytes() + MEGABYTE)
        return run

    def _run_in(self, folder: Path, case: Case, is_timed: bool, settings: Mapping[str, str]) -> Run:
        leave_case(self.task, case, folder)
        key = Key()
        key.leave_for(folder / JOURNAL)
        command = self.runner.run_command(self.task, case, is_timed)
        finished = self.host.run(command, folder, self.limits, settings)
        notes = read_notes(folder)
        if "unavailable" in notes and not self.runner.is_watcher:
            raise UnavailableError(f"a run {self.runner.where}: {notes['unavailable'][0]}")

        run = Run(case, printed=finished.printed, where=self.runner.where)
        try:
            if finished.code == 0 and not finished.limit_reached:
                run.answers = collect_answers(self.task, case, folder)
            if run.answers is None:
                run.failure = self._explain_failure(finished, notes.get("error", []))
                run.doubt = self._doubt_about(finished)
        except NoAnswerError as error:
            run.failure, run.doubt = Remark("bad-output-file", str(error)), Doubt()
        try:
            self.runner.add_findings(run, folder, key)
            run.times_ms = [float(ms) for ms in notes.get("ms", [])]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            run.answers = None
            run.failure = run.failure or Remark("damaged-report", "the program damaged the check's own files")
            run.doubt = run.doubt or Doubt()
        if self.task.exercise.allows_stale_reads:
            run.findings = [finding for finding in run.findings if not finding.is_stale_read]
        if run.is_over_budget:
            run.doubt = None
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
        number = _signal_of(finished)
        if number in CRASHES:
            return Remark("crash", f"the program crashed: {signal.strsignal(number)}")
        if self.task.exercise.is_program and number not in _KILLS:
            return Remark("ended-early", f"the program ended with exit code {finished.code}, and should with 0")
        how = f"was ended by {signal.Signals(number).name}" if number in _KILLS else "ended"
        return Remark(
            "ended-early", f"the program {how} before {self.task.function} had returned, so there is no answer"
        )

    def _doubt_about(self, finished: Finished) -> Doubt | None:
        if finished.limit_reached:
            return _doubt_about_limit(finished)
        if self.task.language == "OpenCL":
            _require_not_killed(finished, "a run")  # a kernel has no way to send a signal
        if _signal_of(finished) in _KILLS or finished.code in _NOT_EXECUTED:
            # Nothing tells who sent a signal. But one from outside should also find a control that runs for longer.
            return Doubt(repeats=2, busy_seconds=1.5 * finished.seconds + 0.5, can_be_settled=False)
        return Doubt()


@contextmanager
def compiled(task: Task, source: bytes, case: Case, runner: Runner, host: Host, limits: Limits) -> Iterator[Attempt]:
    """`case` is any one, for the types of its arguments. Raises DoesNotCompileError, and MachineError."""
    if b"\0" in source:
        raise DoesNotCompileError(Remark("does-not-compile", "this is not UTF-8 text: was it saved as UTF-16?"))
    try:
        require_room(host.temporary_folder(), ROOM_TO_RUN)
        with scratch_folder(host.temporary_folder()) as scratch, ExitStack() as partners:
            printed = _compile(task, source, case, runner, host, scratch / PROGRAM)
            warnings = re.findall(
                rf"^(?:\S*/)?({re.escape(task.file_name)}:\d+:\d+: warning: .*)", printed, re.MULTILINE
            )
            attempt = Attempt(task, runner, host, limits, scratch, warnings)
            if task.exercise.points.efficient and (make_partner := runner.make_partner):
                attempt.compile_for_partner = lambda: partners.enter_context(
                    compiled(task, source, case, make_partner(), host, limits)
                )
            yield attempt
    except OSError as error:
        raise MachineError(f"a run could not be set up: {in_words(error)}") from error


def _compile(task: Task, source: bytes, case: Case, runner: Runner, host: Host, folder: Path) -> str:
    """Returns what the compiler printed."""
    folder.mkdir()
    write_for_anyone(folder / task.file_name, source)
    finished = host.run(runner.prepare(task, case, folder), folder, _COMPILE_LIMITS, {})
    if finished.limit_reached:
        limit = _explain_limit(finished, _COMPILE_LIMITS)
        remark = Remark("does-not-compile", f"the compiler was stopped: {limit.headline}")
        raise DoesNotCompileError(remark, _doubt_about_limit(finished))
    _require_not_killed(finished, "the compiler")
    if finished.code != 0:
        if finished.printed_bytes < KEPT_BYTES and (killed := _COMPILER_KILLED.search(finished.printed)):
            raise MachineError(f"the compiler was killed from outside: {killed[1]}")
        remark = runner.explain_compile_error(task, finished.printed, read_notes(folder))
        # A compiler that lacks room or has lost a process says "fatal error", or names no line.
        names_a_line = re.search(r"^\S+:\d+(:\d+)?: error: ", finished.printed, re.MULTILINE)
        doubt = Doubt(needs_control=False) if names_a_line else Doubt(repeats=2, can_be_settled=False)
        raise DoesNotCompileError(remark, doubt)
    if refusal := runner.refusal(task, folder):
        raise DoesNotCompileError(refusal)
    return finished.printed


def _signal_of(finished: Finished) -> int:
    """bubblewrap reports a signal as a shell does."""
    return -finished.code if finished.code < 0 else finished.code - 128


def _require_not_killed(finished: Finished, what: str) -> None:
    if (number := _signal_of(finished)) in _KILLS:
        raise MachineError(f"{what} was killed from outside, by {signal.Signals(number).name}")


def _doubt_about_limit(finished: Finished) -> Doubt | None:
    """The other limits count what the code itself has used. But it may have waited for a machine that had stalled."""
    return Doubt() if finished.limit_reached == "waiting" else None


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
