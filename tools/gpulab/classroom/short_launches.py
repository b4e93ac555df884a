"""Finds a launch that has too few threads on just those inputs whose answers are wrong."""

import math
import re
from collections.abc import Sequence
from itertools import product

from classroom.case import Value
from gpulab.classroom.evidence import Remark, Run, blanks_of, launches_by_line


def short_launch(runs: Sequence[Run], code: str) -> Remark | None:
    """`code` has no comments, and its lines keep their numbers."""
    answered = [run for run in runs if run.answers]
    failed = [run for run in answered if not run.is_right]
    if not 0 < len(failed) < len(answered) or not all(map(_leaves_something_unwritten, failed)):
        return None
    for line, launches in launches_by_line(answered).items():
        call = re.match(r"[^;]*?(\w+)\s*(?:<[^<>;]*>\s*)?<<<[^;]*>>>([^;]*)", code.split("\n", line - 1)[-1])
        if call is None or len(launches) != len(answered):
            continue
        for more, name in product((0, 1), _bounds_given(_kernel_named(call[1], code), call[2])):
            short = [one for one in launches if math.prod(one.sizes) < _value_named(name, one.run) + more]
            if [id(one.run) for one in short] == list(map(id, failed)):
                threads, size = math.prod(short[0].sizes), _value_named(name, short[0].run)
                needed = name + " + 1" * more
                return Remark(
                    "grid-too-small",
                    f"at line {line}: the launch has only {threads:,} threads where {name} is {size:,}",
                    f"The answer is wrong on just those inputs where this launch has fewer threads than {needed}.",
                    f"work out this launch's number of blocks from {needed}, and round it up.",
                )
    return None


def _leaves_something_unwritten(run: Run) -> bool:
    answers = zip(run.case.outputs, run.answers or [], strict=True)
    return any(finding.name == "unwritten-read" for finding in run.findings) or any(
        blank in found and blank not in output.expected
        for output, found in answers
        for blank in {output.element.unwritten, *blanks_of(output)}
    )


def _value_named(name: str, run: Run) -> float:
    return next((one.value for one in run.case.arguments if isinstance(one, Value) and one.name == name), 0)


def _bounds_given(kernel: str, arguments: str) -> list[str]:
    """The names in those arguments that the kernel's guards compare with."""
    # A kernel that asks for the size of its grid may give a thread several elements.
    if "gridDim" in kernel or not (head := re.search(r"\(([^()]*)\)\s*\{", kernel)):
        return []
    pairs = zip(re.findall(r"(\w+)\s*(?:,|$)", head[1]), arguments.split(","), strict=False)
    guarded = [given for own, given in pairs if re.search(rf"\bif\s*\([^;]*[<>]=?\s*{own}\b", kernel)]
    return re.findall(r"\w+", " ".join(guarded))


def _kernel_named(kernel: str, code: str) -> str:
    """Up to the next kernel, which may be more."""
    return next((part for part in code.split("__global__") if re.match(rf"[^{{]*\b{kernel}\s*\(", part)), "")
