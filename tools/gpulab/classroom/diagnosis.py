"""Names the mistake behind a wrong answer, where the evidence shows it.

A mistake is named only if it accounts for every element of every case that ran, right or wrong.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from classroom.case import Output
from classroom.elements import UNWRITTEN, Numbers
from gpulab.classroom.coverage import Written, name_coverage_mistake
from gpulab.classroom.evidence import Remark, Run
from gpulab.classroom.large_mistakes import remark_on_large, with_cause_when_large
from gpulab.classroom.symptoms import Answer, symptoms_of
from gpulab.classroom.task import Task, code_of

_FEWEST_CASES = 3  # with fewer, a wrong answer could fit a mistake by chance


def remarks_on(task: Task, source: bytes, runs: Sequence[Run]) -> list[Remark]:
    """The most telling first."""
    wrong_outputs = list(_wrong_outputs([run for run in runs if not run.case.is_large]))
    named = [remark for answers in wrong_outputs if (remark := _name_mistake(task, source, answers))]
    wrong = [number for number, run in enumerate(runs) if run.answers and not run.is_right]
    if wrong and not wrong_outputs and not runs[wrong[0]].findings:
        named = [remark_on_large(runs[wrong[0]], runs[wrong[0] - 1] if wrong[0] else None)]
    findings = _findings_to_show(task, runs)
    if wrong and not wrong_outputs and findings and not any(run.findings for run in runs[: wrong[0]]):
        findings[0] = with_cause_when_large(findings[0])
    # A watcher that ends a run says why, and says it better.
    failures = [run.failure for run in runs if run.failure and not _is_explained(run.failure, run)]
    facts = [] if named else [_state_facts(answers) for answers in wrong_outputs[:1]]
    if findings or failures:
        facts = [fact for fact in facts if fact.name == "nothing-written"]
    distinct: dict[str, Remark] = {}
    for remark in (*named, *findings, *failures, *facts):
        distinct.setdefault(remark.headline, remark)
    return list(distinct.values())


def smallest_that_fails(runs: Sequence[Run]) -> Run | None:
    return next((run for run in runs if not run.is_right), None) or next((run for run in runs if run.findings), None)


def _findings_to_show(task: Task, runs: Sequence[Run]) -> list[Remark]:
    """One mistake often makes many races, and a bad index or barrier makes some too. So one race is shown, last."""
    example = smallest_that_fails(runs)
    findings = [
        finding if run is example else replace(finding, details=f"With {run.case.label()}:\n{finding.details}")
        for run in runs
        for finding in run.findings
    ]
    # `x += 1` is both a race of two writes and one of a read and a write. The second says more.
    races = sorted((one for one in findings if one.family == "race"), key=lambda race: race.name == "two-writers")
    others = [one for one in findings if one.family != "race"]
    shown = sorted([*others, *races[:1]], key=lambda finding: finding.name == "unwritten-read")
    return [replace(one, cure=task.exercise.cures.get(one.family, one.cure)) for one in shown]


def _is_explained(failure: Remark, run: Run) -> bool:
    return bool(run.findings) and failure.name in ("ended-early", "device-error", "crash")


def _wrong_outputs(runs: Sequence[Run]) -> Iterator[list[Answer]]:
    for index in range(len(runs[0].case.outputs) if runs else 0):
        answers = [Answer(run.case.outputs[index], run.answers[index], run) for run in runs if run.answers]
        if not all(one.output.matches(one.output.expected, one.found) for one in answers):
            yield answers


def _explains(predict: Callable[[Output], Numbers | None], answers: Sequence[Answer]) -> bool:
    return all((guess := predict(one.output)) is not None and _is_as_guessed(one, guess) for one in answers)


def _is_as_guessed(answer: Answer, guess: Numbers) -> bool:
    """A NaN is never right, but a mistake may be known to give one."""
    cells = zip(answer.output.agreement(guess, answer.found), guess, answer.found, strict=False)
    return all(agrees or (math.isnan(guessed) and math.isnan(found)) for agrees, guessed, found in cells)


def _state_facts(answers: Sequence[Answer]) -> Remark:
    output = answers[0].output
    if _explains(Output.initial, answers):
        if output.before is not None:
            return Remark("unchanged", f"{output.name} ends as it began")
        return Remark("nothing-written", f"{output.name} still holds what it held before the run")
    first, *rest = symptoms_of(answers) or [""]
    details = "\n".join(f"Also, {one}{'.' * (not one.endswith('?'))}" for one in rest)
    return Remark("wrong-answer", f"{output.name} is wrong{'; ' * bool(first)}{first}", details)


def _by_columns(output: Output) -> Numbers | None:
    if output.cols is None:
        return None
    return [value for col in range(output.cols) for value in output.expected[col :: output.cols]]


def _added_to_old_contents(output: Output) -> Numbers | None:
    holds_it = output.before is None and output.element.unwritten == UNWRITTEN
    return [UNWRITTEN + value for value in output.expected] if holds_it else None


def _name_mistake(task: Task, source: bytes, answers: Sequence[Answer]) -> Remark | None:
    name = answers[0].output.name
    if len(answers) < _FEWEST_CASES or _explains(Output.initial, answers):
        return None
    for mistake, sentence in task.exercise.mistakes.items():
        if _explains(lambda output: output.mistaken.get(mistake), answers):  # noqa: B023
            return Remark(mistake, sentence)
    if _explains(_by_columns, answers):
        details = (
            f"The values are right, but {name} holds them column by column. Element (row, col) is at row * cols + col."
        )
        return Remark("rows-and-columns-swapped", "rows and columns are swapped", details)
    if _explains(_added_to_old_contents, answers):
        details = "An output is not cleared for you. Set it to zero first, or assign to it."
        return Remark("not-zeroed", f"the right values were added to what {name} held before the run", details)
    if answers[0].output.before is not None:
        return _rest_unchanged(answers)
    written = [Written.of(one.output, one.found, _blocks_of(one.run)) for one in answers]
    return name_coverage_mistake(name, written, task.language, code_of(source))


def _rest_unchanged(answers: Sequence[Answer]) -> Remark | None:
    """Of an array that is changed in place."""
    failed = [one for one in answers if one.wrong]
    reaches = {
        max((i + 1 for i, value in enumerate(one.output.initial()) if value != one.found[i]), default=0)
        for one in failed
    }
    last = failed[-1]
    if len(failed) < 2 or last.wrong[-1] < max(reaches) or 2 * max(reaches) > last.output.length:
        return None
    fact = f"only the first {max(reaches):,} of the {last.output.length:,} elements of {last.output.name} ever change"
    return Remark("wrong-answer", f"{fact}: do the grid and its loops reach the others, and with which index?")


def _blocks_of(run: Run) -> float | None:
    return (
        run.counts["blocks"] / run.counts["launches"] if run.counts.get("launches") and "blocks" in run.counts else None
    )
