"""Where no known mistake fits: what the wrong elements have in common, on which inputs, where, and by how much.

Each sentence is a fact about all the cases that ran. The question after it is where such a fact usually leads.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from classroom.case import Output
from classroom.elements import Numbers
from gpulab.classroom.evidence import Run

_FEWEST_WRONG = 4  # elements, or inputs with one; fewer have something in common by chance
_ROUNDING = 1e-4
_WARP = 32
_RARE = 10  # one element in so many
_GROUPS = (1024, 512, 256, 128, 64, 32, 16, 8)


@dataclass(frozen=True)
class Answer:
    """One output, on one case."""

    output: Output
    found: Numbers
    run: Run

    @cached_property
    def wrong(self) -> list[int]:
        return [i for i, agrees in enumerate(self.output.agreement(self.output.expected, self.found)) if not agrees]

    @property
    def shape(self) -> tuple[int, int]:
        cols = self.output.cols or self.output.length
        return self.output.length // cols, cols


def symptoms_of(answers: Sequence[Answer]) -> list[str]:
    """The most telling first. At least one answer is wrong."""
    failed = [one for one in answers if one.wrong]
    has_enough = sum(len(one.wrong) for one in failed) >= _FEWEST_WRONG
    where, moved = (_where(failed), _by_their_order(failed)) if has_enough else (None, None)
    inputs, expected, amount = _on_which_inputs(answers), _by_what_is_expected(failed), moved or _by_how_much(failed)
    if all(one.found[i] == one.output.element.unwritten for one in failed for i in one.wrong):
        found = [amount, expected, inputs]  # that they were never written is surer than any guess from the inputs
    elif has_enough and all(map(_is_wrong_only_where_unchanged, failed)):
        first = failed[-1].wrong[0]
        found = [f"the wrong elements are unchanged, from element {first} on: which thread should change those?"]
    else:
        found = [inputs, where, expected, amount]
    return [sentence for sentence in found if sentence] or _how_many(failed)


def is_only_on_special_inputs(runs: Sequence[Run]) -> bool:
    return sum(run.is_right for run in runs) > 1 and all(run.case.about for run in runs if not run.is_right)


def _is_rare(answer: Answer) -> bool:
    return _RARE * len(answer.wrong) <= answer.output.length


def _is_wrong_only_where_unchanged(answer: Answer) -> bool:
    before = answer.output.before
    return before is not None and all(answer.found[i] == before[i] for i in answer.wrong)


def _is_all_from_first(answer: Answer) -> bool:
    return len(answer.wrong) == answer.output.length - answer.wrong[0]


def _how_many(failed: Sequence[Answer]) -> list[str]:
    if _is_rare(failed[-1]):
        return ["most elements are right: what is special about the places of the others, or about their inputs?"]
    if failed[0].output.length == 1 < failed[-1].output.length:
        return ["it is wrong even with a single element: work out your formula for that one by hand"]
    return []


def _on_which_inputs(answers: Sequence[Answer]) -> str | None:
    failed, passed = [one for one in answers if one.wrong], [one for one in answers if not one.wrong]
    if not passed:
        return None
    if is_only_on_special_inputs([one.run for one in answers]):
        return f"it is right on ordinary inputs, and wrong on one with {failed[0].run.case.about}"

    def splits(test: Callable[[Answer], bool]) -> bool:
        return len(failed) > 1 and all(map(test, failed)) and not any(map(test, passed))

    def has_blocks(one: Answer) -> bool:
        return one.run.counts.get("blocks", 0) > one.run.counts.get("launches", 0)

    # A rare mistake would show only on the larger inputs too.
    if len(passed) > 1 and not _is_rare(failed[-1]) and splits(has_blocks):
        return "it is right with one block, and wrong with several: how does a block find its part, and add its result?"
    if all(one.run.counts.get("launches", 0) > 1 and one.wrong[0] > 0 and _is_all_from_first(one) for one in failed):
        return "its start is right, and all the rest is wrong: what differs in the later launches, and their arguments?"
    if any(min(one.shape) > 1 for one in passed) and splits(lambda one: one.shape[0] != one.shape[1]):
        return "it is right on squares, and wrong on other shapes: are the numbers of rows and of columns mixed up?"
    return None


def _where(failed: Sequence[Answer]) -> str | None:
    cells = [(*divmod(i, one.shape[1]), *one.shape) for one in failed for i in one.wrong]
    is_matrix = failed[0].output.cols is not None
    if not any(one.shape[1] > 2 * _GROUPS[-1] for one in failed):
        return None
    if is_matrix:
        edges = [
            {
                "first row": row == 0,
                "last row": row == rows - 1,
                "first column": col == 0,
                "last column": col == cols - 1,
            }
            for row, col, rows, cols in cells
        ]
        if all(any(cell.values()) for cell in edges):
            alone = [name for name in edges[0] if any(cell[name] and sum(cell.values()) == 1 for cell in edges)]
            return f"only cells in the {' or '.join(alone) or 'corners'} are wrong: what happens at that edge?"
    else:
        ends = {"first" if col == 0 else "last" if col == cols - 1 else "" for _, col, _, cols in cells if cols > 1}
        if ends and all(ends):
            return f"only the {' or the '.join(sorted(ends))} element is wrong: what happens at that end?"
        reach = max(min(col + 1, cols - col) for _, col, _, cols in cells)
        if (longest := failed[-1]).output.length > _RARE * reach:
            sides = sorted({"first" if 2 * i < longest.output.length else "last" for i in longest.wrong})
            return f"only the {' or the '.join(sides)} {reach} elements are wrong: is a guard at that end too tight?"
    if is_matrix and (part := _part_of_each_tile([(row, col) for row, col, _, _ in cells])):
        return part
    columns = {col for _, col, _, _ in cells}
    what = "columns" if is_matrix else "elements"
    for group in _GROUPS:
        if len(columns) >= _FEWEST_WRONG and all(col % group in (0, group - 1) for col in columns):
            return f"only {what} beside a multiple of {group} are wrong: what happens where two blocks or warps meet?"
        if group >= _WARP and len(failed) > 1 and group <= min(columns) < group + _FEWEST_WRONG:
            return f"the first {group} {what} are always right: what is carried on to the next block, warp or round?"
    return None


def _part_of_each_tile(cells: Sequence[tuple[int, int]]) -> str | None:
    def side(indexes: Sequence[int], size: int, names: Sequence[str]) -> str | None:
        """The half of a tile in which they all lie, if they reach past the first tile."""
        halves = {2 * (index % size) // size for index in indexes}
        return names[halves.pop()] if len(halves) == 1 and max(indexes) >= size else None

    rows, columns = [row for row, _ in cells], [col for _, col in cells]
    for size in (8, 16, 32):
        down, along = side(rows, size, ("top", "bottom")), side(columns, size, ("left", "right"))
        if (down or along) and len({(row // size, col // size) for row, col in cells}) >= _FEWEST_WRONG:
            part = " ".join(filter(None, (down, along)))
            return f"only cells at the {part} of each {size} by {size} square are wrong: what does a block load there?"
    return None


def _by_what_is_expected(failed: Sequence[Answer]) -> str | None:
    wanted = {one.output.expected[i] for one in failed for i in one.wrong}
    is_telling = sum(len(one.wrong) for one in failed) >= _FEWEST_WRONG
    is_telling &= any(len(set(one.output.expected)) > 2 for one in failed)
    if is_telling and len(wanted) == 1:
        return f"only elements that should be {min(wanted):.9g} are wrong: follow that case through your code"
    if is_telling and max(wanted) < 0 and any(max(one.output.expected) > 0 for one in failed):
        return "only elements that should be negative are wrong: is there a start at 0, or an unsigned type?"
    return None


def _is_capped(answer: Answer) -> bool:
    highest = max(answer.found)
    is_telling = len(set(answer.found)) >= _FEWEST_WRONG and all(map(math.isfinite, answer.output.expected))
    return is_telling and all(answer.found[i] == highest < answer.output.expected[i] for i in answer.wrong)


def _by_their_order(failed: Sequence[Answer]) -> str | None:
    long = [one for one in failed if one.output.length > 2 * _GROUPS[-1]]
    for by, neighbour in ((1, "next one"), (-1, "one before")):
        if long and all(
            one.found[i] == one.output.expected[i + by] for one in long for i in range(1, len(one.found) - 1)
        ):
            return f"each element holds what belongs in the {neighbour}: is an index or a bound off by one?"
    if all(_is_capped(one) for one in failed):
        return "no element gets past a certain value: does a loop stop too soon, or is a type too narrow?"
    if all(sorted(one.found) == sorted(one.output.expected) for one in failed):
        return "the values are right, and in the wrong places: check the index of each, and the rule for ties"
    return None


def _by_how_much(failed: Sequence[Answer]) -> str | None:
    return how_they_differ(
        [(one.output.expected[i], one.found[i]) for one in failed for i in one.wrong], failed[0].output
    )


def how_they_differ(pairs: Sequence[tuple[float, float]], output: Output) -> str | None:
    """Of wrong elements, each as what is expected and what was found."""
    values, errors = {found for _, found in pairs}, {found - wanted for wanted, found in pairs}
    element, value, error = output.element, min(values), min(errors)
    is_cut = element.is_real and all(found in (wanted // 1, -(-wanted // 1)) for wanted, found in pairs)
    is_close = element.is_real and all(math.isclose(*pair, rel_tol=_ROUNDING) for pair in pairs)
    facts = [
        (values == {element.unwritten}, "were never written: which thread should store them, and does it get there?"),
        (not any(map(math.isfinite, values)), "are infinite or NaN: is there an overflow, or a division by 0?"),
        (
            len(values) == 1 and len(pairs) >= _FEWEST_WRONG,
            f"are all {value:.9g}: where does that come from, and is it safe to start with?",
        ),
        (
            len(errors) == 1 and len(pairs) >= _FEWEST_WRONG,
            f"are all off by {error:+.9g}: is a bound, a starting value or the rounding wrong?",
        ),
        (is_cut, "have lost their fractions: is a variable or a division an integer one?"),
        (is_close, "differ only in their last digits: is a type too narrow, or are close numbers subtracted?"),
        *(
            (
                all(one % 2**bits == 0 for one in errors),
                f"are off by multiples of {2**bits:,}: does a number overflow a type of {bits} bits?",
            )
            for bits in (32, 16, 8)
        ),
        (all(one > 0 for one in errors), "are all too high: is something added twice, or a lower candidate missed?"),
        (
            all(one < 0 for one in errors),
            "are all too low: is something left out, or a higher candidate missed?",
        ),
    ]
    return next((f"the wrong elements {fact}" for holds, fact in facts if holds), None)
