"""Finds an input that a wrong element leaves out, uses although it should not, or counts with the wrong weight.

It changes some of the inputs, and runs both the reference and the student's code again. What it reports, it has seen.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from classroom.case import Case, Input, Output
from classroom.elements import Numbers
from gpulab.classroom.evidence import Run

_MOST_INPUTS = 10_000  # elements in all, since each halving takes a run
_MOST_LOOKALIKES = 2
_WEIGHTS = {-1: "has the wrong sign", 2: "counts twice", **{times: f"counts {times} times" for times in range(3, 33)}}

Place = tuple[int, int]  # the number of an argument, and an index into it
# The expected answers and the student's on a changed case, or None if either has none.
Trial = Callable[[Case], tuple[Sequence[Numbers], Sequence[Numbers]] | None]


@dataclass(frozen=True)
class Dependence:
    fact: str
    evidence: str


class _NoAnswerError(Exception):
    pass


def find_dependence(run: Run, try_out: Trial) -> Dependence | None:
    """`run` has a wrong answer."""
    arguments = run.case.arguments
    places = [
        (number, index)
        for number, one in enumerate(arguments)
        if isinstance(one, Input) and _may_be_changed(one)
        for index in range(one.length)
    ]
    if not 0 < len(places) <= _MOST_INPUTS or (target := _worst_element(run)) is None:
        return None
    probe = _Probe(run, *target, try_out)
    with suppress(_NoAnswerError):
        return next(filter(None, map(probe.judge, probe.suspects(places))), None)
    return None


def _may_be_changed(one: Input) -> bool:
    """An array that is sorted, or has each index once, probably has to be so."""
    values = list(one.values)
    is_sorted = len(values) > 2 and values == sorted(values)
    return len(set(filter(math.isfinite, values))) > 1 and not is_sorted and sorted(values) != [*range(len(values))]


def _worst_element(run: Run) -> tuple[int, int] | None:
    """The number of its output, and its index. One that was never written depends on nothing."""
    assert run.answers is not None
    errors = {
        (number, index): abs(found[index] - output.expected[index])
        for number, (output, found) in enumerate(zip(run.case.outputs, run.answers, strict=True))
        if output.canonical is None
        for index, agrees in enumerate(output.agreement(output.expected, found))
        if not agrees and found[index] != output.element.unwritten
    }
    return max((place for place, error in errors.items() if math.isfinite(error)), key=errors.__getitem__, default=None)


class _Probe:
    """Watches one wrong element."""

    def __init__(self, run: Run, number: int, index: int, try_out: Trial) -> None:
        assert run.answers is not None
        self._case, self._number, self._index, self._try_out = run.case, number, index, try_out
        self._output = run.case.outputs[number]
        self._wanted, self._found = self._output.expected[index], run.answers[number][index]
        self._inputs = {number: one for number, one in enumerate(run.case.arguments) if isinstance(one, Input)}
        finite = {number: list(filter(math.isfinite, one.values)) for number, one in self._inputs.items()}
        self._ranges = {number: (min(values), max(values)) for number, values in finite.items() if values}

    def suspects(self, places: Sequence[Place]) -> Iterator[Place]:
        # Where the element is a copy, a minimum or a maximum, its value shows where it came from.
        for value in (self._wanted, self._found):
            lookalikes = [place for place in places if self._value_at(place) == value]
            yield from sorted(lookalikes, key=lambda place: abs(place[1] - self._index))[:_MOST_LOOKALIKES]
        # Otherwise the error moves only with the inputs that are mishandled, so halving leads to one of them.
        shift = self._shift_of_error(places)
        while shift and len(places) > 1:
            first, second = places[: len(places) // 2], places[len(places) // 2 :]
            own = self._shift_of_error(first)
            places, shift = (first, own) if abs(own) >= abs(shift - own) else (second, shift - own)
        if shift:
            yield places[0]

    def judge(self, place: Place) -> Dependence | None:
        wanted, found = self._with_changed([place])
        should_move, moves = not self._are_equal(wanted, self._wanted), not self._are_equal(found, self._found)
        element, source = _name(self._output, self._index), _name(self._inputs[place[0]], place[1])
        if should_move and found == self._found:
            fact = f"{element} should depend on {source}, and does not: where is that lost?"
        elif moves and wanted == self._wanted:
            fact = f"{element} depends on {source}, and should not: which index or test lets that in?"
        elif should_move and moves and (weight := _named_weight(found - self._found, wanted - self._wanted)):
            fact = f"in {element}, {source} {weight}"
        else:
            return None
        return Dependence(
            f"{self._output.name} is wrong; {fact}",
            f"The check changed only {source}, from {self._value_at(place):.10g} to {self._other_value(place):.10g}. "
            f"The right {element} then {_change(self._wanted, wanted)}, and yours {_change(self._found, found)}.",
        )

    def _are_equal(self, one: float, other: float) -> bool:
        return self._output.matches([one], [other])

    def _shift_of_error(self, places: Sequence[Place]) -> float:
        wanted, found = self._with_changed(places)
        shift = (found - wanted) - (self._found - self._wanted)
        return shift if math.isfinite(shift) else 0

    def _value_at(self, place: Place) -> float:
        return self._inputs[place[0]].values[place[1]]

    def _other_value(self, place: Place) -> float:
        """The further end of its array's range, which keeps it within what the exercise allows."""
        low, high = self._ranges[place[0]]
        return high if 2 * self._value_at(place) < low + high else low

    def _with_changed(self, places: Sequence[Place]) -> tuple[float, float]:
        values = {one.name: list(one.values) for one in self._inputs.values()}
        for number, index in places:
            values[self._inputs[number].name][index] = self._other_value((number, index))
        if (answers := self._try_out(self._case.with_inputs(values))) is None:
            raise _NoAnswerError
        wanted, found = map(operator.itemgetter(self._number), answers)
        return wanted[self._index], found[self._index]


def _named_weight(moved: float, should_have: float) -> str | None:
    return next((name for one, name in _WEIGHTS.items() if math.isclose(moved, one * should_have, rel_tol=1e-3)), None)


def _name(array: Input | Output, index: int) -> str:
    if array.length == 1:
        return array.name
    return (
        f"{array.name}[{index}]"
        if array.cols is None
        else "{}(row {}, column {})".format(array.name, *divmod(index, array.cols))
    )


def _change(before: float, after: float) -> str:
    return f"stays {before:.10g}" if after == before else f"goes from {before:.10g} to {after:.10g}"
