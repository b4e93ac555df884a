"""Says more of a wrong answer that fits no known mistake, by trying the reference and the code on changed inputs."""

import math
from collections.abc import Sequence
from dataclasses import replace

from classroom.case import Case, Input, Output
from classroom.elements import Numbers
from gpulab.classroom.attempt import Attempt
from gpulab.classroom.dependence import find_dependence
from gpulab.classroom.evidence import Remark, Run
from gpulab.classroom.reference import try_reference
from gpulab.classroom.symptoms import is_only_on_special_inputs

_MOST_RUNS_TRIED = 3  # the later ones hold extreme values, which an int would lose too
_MOST_RUNS_PROBED = 2


def with_experiments(remark: Remark, attempt: Attempt, runs: Sequence[Run]) -> Remark:
    """`remark` is a `wrong-answer`. What is found takes the place of its headline, which has only guessed."""
    failed = [run for run in runs if run.answers and not run.is_right and not run.case.is_large]
    if not failed or not attempt.task.reference.is_file():
        return remark
    if names := _inputs_without_fractions(attempt, failed[:_MOST_RUNS_TRIED]):
        headline = f"this is the answer for {names} without the fractions: is an element kept in an int?"
        return Remark(remark.name, headline)

    def try_out(case: Case) -> tuple[Sequence[Numbers], Sequence[Numbers]] | None:
        expected = try_reference(attempt.task, case)
        found = attempt.run(case).answers if expected else None
        return (expected, found) if expected and found else None

    # Thrust's and CUB's kernels take too long to start, for so many runs.
    quick = [run for run in failed if not run.counts.get("library_launches")]
    for run in quick[:_MOST_RUNS_PROBED]:
        if dependence := find_dependence(run, try_out):
            evidence = f"With {run.case.label()}: {dependence.evidence}"
            if is_only_on_special_inputs(runs):  # the author's word on those says more
                return replace(remark, details=evidence)
            return Remark(remark.name, dependence.fact, evidence)
    return remark


def _inputs_without_fractions(attempt: Attempt, failed: Sequence[Run]) -> str | None:
    def explains(names: Sequence[str], run: Run) -> bool:
        inputs = [one for one in run.case.arrays if isinstance(one, Input) and one.name in names]
        whole = {one.name: [math.modf(value)[1] for value in one.values] for one in inputs}
        guesses = try_reference(attempt.task, run.case.with_inputs(whole))
        if guesses is None or run.answers is None:
            return False
        return all(map(Output.matches, run.case.outputs, guesses, run.answers))

    reals = [one.name for one in failed[0].case.arrays if isinstance(one, Input) and one.element.is_real]
    choices = [*([name] for name in reals), *[reals] * (len(reals) > 1)]
    return next((" and ".join(names) for names in choices if all(explains(names, run) for run in failed)), None)
