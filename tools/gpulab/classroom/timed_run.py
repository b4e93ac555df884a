"""The run on the large input whose time is marked."""

from dataclasses import replace

from classroom.exercise import Speed
from gpulab.classroom.attempt import Attempt
from gpulab.classroom.cases import case_of_size
from gpulab.classroom.evidence import Run
from gpulab.classroom.runners.watcher_journal import TIMING_MATTERS
from gpulab.classroom.speed import Timing

# The budget of steps is what should stop it, since that is the same everywhere. So the clock leaves ample room.
_LEAST_SECONDS = 40


def time_the_large_input(attempt: Attempt, speed: Speed, seed: int, smaller: Run) -> Timing:
    case = case_of_size(attempt.task, seed, speed.size)
    patient = replace(
        attempt, limits=replace(attempt.limits, cpu_seconds=max(attempt.limits.cpu_seconds, _LEAST_SECONDS))
    )
    run = patient.run(case, settings=attempt.runner.speed_settings)
    # The OpenMP watcher lets the threads take short turns on this input alone.
    if attempt.task.language == "OpenMP" and run.answers and not run.findings and not run.is_right:
        run.findings += [TIMING_MATTERS] * patient.run(case).is_right
    return Timing(attempt.task, speed, run, smaller)


def was_stopped(run: Run) -> bool:
    has_hit_a_limit = run.failure is not None and run.failure.name in ("time-limit", "memory-limit") and not run.doubt
    return run.is_over_budget or has_hit_a_limit
