"""What to say of an answer that is right on every smaller input, and wrong on a large one."""

import operator
from dataclasses import replace
from itertools import compress, islice

from classroom.case import LARGE, Output
from classroom.elements import Numbers
from gpulab.classroom.evidence import Remark, Run, blanks_of
from gpulab.classroom.symptoms import how_they_differ


def remark_on_large(run: Run, before: Run | None) -> Remark:
    """`run` has a wrong answer. `before` is the one that came before it."""
    assert run.answers is not None
    outputs = zip(run.case.outputs, run.answers, strict=True)
    output, found = next((one, found) for one, found in outputs if not one.matches(one.expected, found))
    headline = f"{output.name} is right on the smaller inputs, and wrong on a large one"
    symptom = _symptom_of(output, found)
    if run.case.launch:  # the grid is the check's own
        causes = "Look for a loop or an array of a fixed length, or a number that overflows."
        return Remark("wrong-when-large", headline, symptom + causes)
    # Where the smaller input needed fewer blocks, the grid may still have been cut off at some fixed size.
    has_same_grid = before is not None and run.counts.get("blocks", 0) == before.counts.get("blocks")
    untouched = _untouched(output, found)
    if untouched and run.counts.get("blocks"):
        fact = f"only {output.length - untouched:,} of the {output.length:,} elements of {output.name} were written"
        cure = "work out the number of blocks from the size. Or keep the grid, and let each thread loop over elements."
        if has_same_grid:
            return Remark("grid-too-small", f"{fact}: the grid is no larger for the larger inputs", cure=cure)
        return Remark("partly-written", f"{fact}: do the grid and its loops reach the end of a large input?", cure=cure)
    causes = (
        "Look for a fixed number of blocks or rounds, an array of a fixed length, or a number too large for its type."
    )
    if has_same_grid:
        causes = "The grid is no larger than for the input before. Does a thread loop over all of its elements?"
    return Remark("wrong-when-large", headline, symptom + causes)


def with_cause_when_large(finding: Remark) -> Remark:
    """`finding` came with the first wrong answer, on a large input."""
    if finding.name not in ("two-writers", "out-of-bounds"):
        return finding
    cure = (
        "the smaller inputs are right and clean, so that line may be right and its index wrong. Look at what only a "
        "large input reaches: the carry from one round of a scan to the next, a fixed length, or an overflow."
    )
    return replace(finding, headline=f"only on a large input: {finding.headline}", cure=cure)


def _symptom_of(output: Output, found: Numbers) -> str:
    is_wrong = map(operator.not_, output.agreement(output.expected, found))
    pairs = list(islice(compress(zip(output.expected, found, strict=True), is_wrong), LARGE))
    symptom = how_they_differ(pairs, output) if len(pairs) < LARGE else None
    return f"There, {symptom}\n" if symptom else ""


def _untouched(output: Output, found: Numbers) -> int:
    """0 unless those are all that is wrong."""
    if output.before is not None:
        return 0
    wrong = output.length - sum(output.agreement(output.expected, found))
    blanks = {output.element.unwritten, *blanks_of(output)}
    by_chance = sum(operator.countOf(output.expected, blank) for blank in blanks)
    untouched = sum(operator.countOf(found, blank) for blank in blanks)
    return wrong if untouched - by_chance <= wrong <= untouched else 0
