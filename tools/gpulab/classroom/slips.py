"""Puts a slip of the pen before the findings and wrong answers that follow from it.

A slip is a small mistake in a CUDA program whose effects show far from its line. The evidence for most of them can be
seen in right code too, so they only explain a failure. Only a swapped launch can also cause one.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gpulab.classroom.evidence import Remark, Run, launches_by_line
from gpulab.classroom.short_launches import short_launch
from gpulab.classroom.suspect_lines import bare_code, suspect_lines
from gpulab.classroom.task import code_of
from gpulab.classroom.verdict import Verdict

# The simulator's compiler has the words: "add.cu:12:5: warning: what it does; what to write [its-name]".
_IN_COMPILERS_WORDS = re.compile(r"\S+?:(\d+):\d+: (?:warning|error): ([^;]+); (.+) \[([a-z][a-z0-9-]+)\]")
_GUESSES_AT_UNSET = ("[unset-variable]", "[-Wsometimes-uninitialized]")
_SWAPPED_NAMES = re.compile(
    r"<<<\s*(?:\w*threads\w*|(?:dim_?)?block(?:_?size|_?dims?)?)\s*,\s*(?:\w*blocks\w*|\w*grid\w*)\s*[,>]",
    re.IGNORECASE,
)
_MAY_BE_CAPPED = re.compile(r"min[(<]|1024|maxThreads")
_WARP = 32
_MOST_THREADS = 1024
_GROWS = " The size of a block grows with the input, while the number of blocks stays. Over 1,024 threads are refused."
# These say that an answer is wrong, or where, but not why.
_SYMPTOMS = ("wrong-answer", "nothing-written", "unchanged", "partly-written", "remainder-missing", "edges-missing")
_MAY_LACK_THREADS = ("wrong-answer", "partly-written", "unwritten-read")


def put_slips_first(verdict: Verdict, source: bytes) -> None:
    """The compiler's warnings that have become remarks are not repeated."""
    if verdict.is_clean and not _MAY_BE_CAPPED.search(code_of(source)):
        _fault_growing_blocks(verdict, source)
    remarks = verdict.remarks
    found = [remark for remark in remarks if remark.name in ("unset-variable", "early-return")]
    # The simulator has followed each unset variable of a kernel, and so knows better than the compiler's guess.
    if verdict.task.language == "CUDA" and (not remarks or any(one.name == "unset-variable" for one in found)):
        verdict.warnings = [line for line in verdict.warnings if not line.endswith(_GUESSES_AT_UNSET)]
    if not remarks:
        return

    verdict.first_effect = remarks[0].name
    errors = [line for one in remarks if one.name == "does-not-compile" for line in one.details.splitlines()]
    written = {line: slip for line in (*errors, *verdict.warnings) if (slip := _read_from_compiler(line))}
    verdict.warnings = [line for line in verdict.warnings if line not in written]
    causes = [*written.values(), *_swapped_launches(verdict.runs, source), *found]
    if causes:
        effects = [_without_lines(one, list(written)) for one in remarks if one not in found]
        verdict.remarks = [*dict.fromkeys([*causes, *(one for one in effects if one.name not in _SYMPTOMS)])]
    else:
        verdict.remarks = _with_early_return(remarks, verdict.runs)
    if verdict.remarks[0].name in _MAY_LACK_THREADS and (short := short_launch(verdict.runs, bare_code(source))):
        verdict.remarks = [short, *(one for one in verdict.remarks if one.name not in _SYMPTOMS)]
    if verdict.remarks[0].name in ("wrong-answer", "wrong-when-large"):
        # After it, so that the name of the mistake stays the one that an exercise's author has written down.
        verdict.remarks[1:1] = suspect_lines(source)


def _fault_growing_blocks(verdict: Verdict, source: bytes) -> None:
    """Blocks that grow with the input, and with no limit, are refused on some input larger than those of the check."""
    if swapped := [one for one in _swapped_launches(verdict.runs, source) if one.details.endswith(_GROWS)]:
        verdict.is_clean, verdict.efficient_points, verdict.timing, verdict.measures = False, None, None, []
        verdict.remarks = swapped


def _read_from_compiler(line: str) -> Remark | None:
    match = _IN_COMPILERS_WORDS.fullmatch(line)
    return Remark(match[4], f"at line {match[1]}: {match[2]}", cure=f"{match[3]}.") if match else None


def _without_lines(remark: Remark, lines: Sequence[str]) -> Remark:
    return replace(remark, details="\n".join(line for line in remark.details.splitlines() if line not in lines))


def _with_early_return(remarks: list[Remark], runs: Sequence[Run]) -> list[Remark]:
    """If an answer is wrong although no thread returned early, then that is not the first thing to mend."""
    wrong = [run.clues_named("return-before-barrier") for run in runs if run.answers and not run.is_right]
    if not wrong or not all(wrong):
        return remarks
    clue = wrong[0][0]
    slip = Remark(
        "early-return",
        f"at line {clue.line}: threads return before a barrier, and leave work undone",
        clue.what,
        clue.cure,
    )
    # A finding, or a mistake that accounts for every element, is surer than this.
    surer = [remark for remark in remarks if remark.name not in _SYMPTOMS]
    return [*surer, slip, *(remark for remark in remarks if remark not in surer)]


def _swapped_launches(runs: Sequence[Run], source: bytes) -> Iterator[Remark]:
    lines = source.decode(errors="replace").split("\n")
    for line, launches in launches_by_line(runs).items():
        grids, blocks = [one.sizes[0] for one in launches], [one.sizes[1] for one in launches]
        if _look_swapped(grids, blocks, "".join(lines[line - 1 : line])):
            largest = launches[blocks.index(max(blocks))]
            details = f"With {largest.run.case.label()}:\n{largest.clue.what}"
            if len(set(blocks)) > 1:
                details += _GROWS
            headline = f"at line {line}: the number of blocks and the threads of a block are swapped in <<< >>>"
            yield Remark("swapped-launch", headline, details, "the grid comes first, as in <<<blocks, threads>>>.")


def _look_swapped(grids: Sequence[int], blocks: Sequence[int], text: str) -> bool:
    """The sizes of one launch on each input, and its line. Names count only where the sizes cannot tell."""
    if len(set(grids)) > 1 or not _is_usual_for_a_block(grids[0]):
        return False
    if len(set(blocks)) == 1:
        return not _is_usual_for_a_block(blocks[0]) and bool(_SWAPPED_NAMES.search(text))
    # A fixed grid whose blocks grow by whole warps, or only up to a limit, is meant.
    has_limit = _is_usual_for_a_block(max(blocks)) and blocks.count(max(blocks)) > 1
    return not has_limit and any(size % _WARP for size in blocks)


def _is_usual_for_a_block(size: int) -> bool:
    return 0 < size <= _MOST_THREADS and size % _WARP == 0
