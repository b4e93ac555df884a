"""Runs a compiled file on all of an exercise's cases, and fills in its verdict."""

import statistics
from collections.abc import Sequence

from gpulab.classroom.attempt import Attempt
from gpulab.classroom.cases import case_of_size, hidden_cases, make_cases
from gpulab.classroom.diagnosis import remarks_on, smallest_that_fails
from gpulab.classroom.evidence import Doubt, Remark, Run
from gpulab.classroom.host_work import remark_on_host_work
from gpulab.classroom.other_order import in_other_order
from gpulab.classroom.speed import Timing
from gpulab.classroom.targets import Measure
from gpulab.classroom.timed_run import time_the_large_input, was_stopped
from gpulab.classroom.verdict import Verdict
from gpulab.classroom.what_if import with_experiments


def examine_under_watcher(verdict: Verdict, attempt: Attempt, source: bytes, with_hidden: bool) -> None:
    task, exercise = verdict.task, verdict.task.exercise
    runs = attempt.run_all(make_cases(task, verdict.seed))
    if all(run.is_right and not run.findings for run in runs) and runs[-1].counts.get("atomics"):
        runs[-1] = in_other_order(attempt.counting, runs[-1])
    verdict.last_run = last = runs[-1]
    right_runs = [run for run in runs if run.is_right]
    goes_on = len(right_runs) == len(runs) or exercise.credit_for_each_case
    secret = hidden_cases(task, verdict.seed) if with_hidden else []
    hidden = attempt.run_all(secret) if goes_on else []
    cases_right = sum(run.is_right for run in (*runs, *hidden))
    verdict.cases_in_all = len(exercise.sizes) + len(secret)

    telling = right_runs[-1:] if goes_on else []
    if exercise.speed and all(run.is_right and not run.findings for run in (*runs, *hidden)):
        verdict.timing = timing = time_the_large_input(attempt.counting, exercise.speed, verdict.seed, last)
        # Being too slow for the large input says nothing against the answers to the others.
        if not was_stopped(timing.run):
            runs.append(timing.run)
            verdict.cases_in_all += not timing.run.is_right
            telling += [timing.run] * timing.run.is_right

    if task.language != "OpenCL" and any(not run.counts for run in right_runs):
        verdict.doubt = Doubt()  # the watcher's report may have been lost
    elif task.language == "CUDA" and (remark := _first_on_host_work(attempt, telling, verdict.timing)):
        verdict.remarks, verdict.timing = [remark], None
        return

    verdict.cases_right = cases_right
    _judge_answers(verdict, source, runs)
    if verdict.remarks and verdict.remarks[0].name == "wrong-answer":
        verdict.remarks[0] = with_experiments(verdict.remarks[0], attempt, runs)
    if hidden and not verdict.remarks:
        verdict.remarks = _remarks_on_hidden(hidden)
    verdict.is_right &= all(run.is_right for run in hidden)
    verdict.doubt = verdict.doubt or next((run.doubt for run in hidden if run.doubt), None)
    if verdict.is_right:
        verdict.is_clean = not verdict.remarks
    if verdict.is_clean and exercise.points.efficient:
        lacks_counts = exercise.targets and attempt.compile_for_partner and not last.counts
        _judge_efficiency(verdict, attempt.counting.run(last.case) if lacks_counts else last)
    else:
        verdict.timing = None


def examine_on_device(verdict: Verdict, attempt: Attempt, source: bytes) -> None:
    task, exercise = verdict.task, verdict.task.exercise
    runs = attempt.run_all(make_cases(task, verdict.seed))
    verdict.last_run = runs[-1]
    size = exercise.timed_size or (exercise.speed.size if exercise.speed else None)
    # What the simulator gave up on could keep a GPU busy for minutes.
    is_hopeless = verdict.timing is not None and verdict.timing.time is None
    if size is not None and not is_hopeless and all(run.is_right for run in runs):
        runs.append(attempt.run(case_of_size(task, verdict.seed, size), is_timed=True))
    _judge_answers(verdict, source, runs)
    if verdict.is_right and runs[-1].times_ms:
        verdict.measured_ms = statistics.median(runs[-1].times_ms)
        verdict.times = f"{verdict.measured_ms:.3g} ms {attempt.runner.where}, for {runs[-1].case.label()}"


def _first_on_host_work(attempt: Attempt, runs: Sequence[Run], timing: Timing | None) -> Remark | None:
    for run in reversed(runs):
        least_steps = timing.speed.least_steps if timing and run is timing.run else 0
        if remark := remark_on_host_work(attempt, run, run is runs[-1], least_steps):
            return remark
    return None


def _judge_answers(verdict: Verdict, source: bytes, runs: Sequence[Run]) -> None:
    verdict.runs = runs
    verdict.remarks = remarks_on(verdict.task, source, runs)
    verdict.doubt = next((run.doubt for run in runs if run.doubt), verdict.doubt)
    verdict.is_right = all(run.is_right for run in runs)
    verdict.example = smallest_that_fails(runs)


def _judge_efficiency(verdict: Verdict, last: Run) -> None:
    task, timing = verdict.task, verdict.timing
    verdict.measures = [Measure(target, last, task.language) for target in task.exercise.targets]
    verdict.remarks = [measure.remark() for measure in verdict.measures if not measure.is_met]
    verdict.efficient_points = 0 if verdict.remarks else timing.points if timing else task.exercise.points.efficient
    if timing and (remark := timing.remark()):
        verdict.remarks.append(remark)


def _remarks_on_hidden(runs: Sequence[Run]) -> list[Remark]:
    """They show nothing of the input, and nothing that the code could have chosen to say about it."""
    failed = [run for run in runs if not run.is_right] or [run for run in runs if run.findings]
    if not failed:
        return []
    first = failed[0]
    causes = [*first.findings, *filter(None, [first.failure])]
    what = f"it gets [{causes[0].name}]" if causes else "its answer is wrong"
    headline = f"it passes every input that you can check, but on a hidden one {what}"
    return [Remark("hidden-case", headline, first.case.about and f"That input has {first.case.about}.")]
