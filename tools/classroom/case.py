"""One input to an exercise, with its expected answer. drivers/case_files.hpp is the other side of its two files."""

import math
import operator
import struct
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Literal, NoReturn

from classroom.elements import Element, Numbers, element_named, element_of

Place = Literal["device", "host", "pinned"]
Colours = Literal["grey", "rgb"]
Mistaken = Mapping[str, Numbers]

PLACES = ("device", "host", "pinned")
LARGE = 50_000  # elements in all; a case with more is too large for Python to look at one by one

_HEADER = struct.Struct("=QBBB53s")
_INPUT, _OUTPUT, _VALUE = range(3)


def _packed(name: str, role: int, place: Place, element: Element, values: Numbers) -> bytes:
    data = element.array_of(values).tobytes()
    return _HEADER.pack(len(data), role, PLACES.index(place), element.size, name.encode()[:52]) + data


@dataclass(frozen=True)
class Computed(Sequence[float]):
    """In place of an expected answer: so many elements, which the exercise's reference.cpp works out."""

    length: int
    type: str

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int | slice) -> NoReturn:
        raise TypeError("a Computed answer is not known until make_case has returned")


@dataclass(frozen=True)
class Value:
    name: str
    value: float
    type: str | None = None

    @property
    def element(self) -> Element:
        return element_named(self.type) if self.type else element_of([self.value])

    def c_type(self) -> str:
        return self.element.c_name

    def packed(self) -> bytes:
        return _packed(self.name, _VALUE, "host", self.element, [self.value])


@dataclass(frozen=True)
class Input:
    name: str
    values: Numbers
    cols: int | None = None
    type: str | None = None
    place: Place = "device"
    picture: Colours | None = None

    @cached_property
    def element(self) -> Element:
        return element_named(self.type) if self.type else element_of(self.values)

    @property
    def length(self) -> int:
        return len(self.values)

    def c_type(self) -> str:
        return f"const {self.element.c_name}*"

    def packed(self) -> bytes:
        return _packed(self.name, _INPUT, self.place, self.element, self.values)


@dataclass(frozen=True)
class Output:
    name: str
    expected: Numbers
    cols: int | None = None
    before: Numbers | None = None
    tolerance: float = 0
    canonical: Callable[[Numbers], Numbers] | None = None
    if_mistaken: Mistaken | Callable[[], Mistaken] = field(default_factory=dict)
    type: str | None = None
    place: Place = "device"
    picture: Colours | None = None

    @cached_property
    def element(self) -> Element:
        name = self.expected.type if isinstance(self.expected, Computed) else self.type
        return element_named(name) if name else element_of(self.expected)

    @cached_property
    def mistaken(self) -> Mistaken:
        return self.if_mistaken() if callable(self.if_mistaken) else self.if_mistaken

    @property
    def length(self) -> int:
        return len(self.expected)

    def c_type(self) -> str:
        return f"{self.element.c_name}*"

    def initial(self) -> Numbers:
        return array(self.element.code, [self.element.unwritten]) * self.length if self.before is None else self.before

    def packed(self) -> bytes:
        return _packed(self.name, _OUTPUT, self.place, self.element, self.initial())

    def agreement(self, wanted: Numbers, found: Numbers) -> Iterator[bool]:
        """For each element. No Python runs for one, so millions take a fraction of a second."""
        nearest = self.element.array_of(wanted) if self.element.is_real else wanted
        agrees = partial(math.isclose, rel_tol=self.tolerance, abs_tol=self.tolerance)
        return map(agrees if self.tolerance else operator.eq, nearest, found)

    def matches(self, wanted: Numbers, found: Numbers) -> bool:
        return wanted == found or all(self.agreement(wanted, found))

    def answer_from(self, data: bytes) -> Numbers:
        elements = self.element.array_of(data)
        found: Numbers = elements if len(elements) > LARGE else elements.tolist()
        # It was written for right answers. One that it chokes on is judged as it stands.
        with suppress(ArithmeticError, LookupError, TypeError, ValueError):
            found = self.canonical(found) if self.canonical else found
        return found


@dataclass(frozen=True)
class Launch:
    """For OpenCL: the work-items needed and the size of a work-group. The first is rounded up to the second."""

    items: tuple[int, int]
    group: tuple[int, int]

    def words(self) -> list[str]:
        rounded = [-(-items // group) * group for items, group in zip(self.items, self.group, strict=True)]
        return [str(number) for number in (*rounded, *self.group)]


@dataclass(frozen=True)
class Case:
    arguments: Sequence[Input | Output | Value]
    launch: Launch | None = None
    about: str = ""  # what is special about it, for a student whose code fails on it

    @property
    def arrays(self) -> list[Input | Output]:
        return [argument for argument in self.arguments if not isinstance(argument, Value)]

    @property
    def outputs(self) -> list[Output]:
        return [argument for argument in self.arguments if isinstance(argument, Output)]

    @property
    def is_large(self) -> bool:
        return sum(one.length for one in self.arrays) > LARGE

    def with_inputs(self, values: Mapping[str, Numbers]) -> "Case":
        """Those inputs are changed that `values` names. The expected answers are not."""
        arguments = [
            replace(one, values=values[one.name], type=one.element.c_name)
            if isinstance(one, Input) and one.name in values
            else one
            for one in self.arguments
        ]
        return replace(self, arguments=arguments)

    def label(self) -> str:
        return ", ".join(f"{one.name} = {one.value}" for one in self.arguments if isinstance(one, Value))

    def input_file(self) -> bytes:
        return b"".join(argument.packed() for argument in self.arguments)

    def array_bytes(self) -> int:
        return sum(one.element.size * one.length for one in self.arrays)

    def answer_bytes(self) -> int:
        return sum(output.element.size * output.length for output in self.outputs)

    def split_answer(self, data: bytes) -> list[bytes]:
        """Into one part for each output."""
        parts, start = [], 0
        for output in self.outputs:
            parts.append(data[start : start + output.element.size * output.length])
            start += len(parts[-1])
        return parts

    def read_answer(self, data: bytes) -> list[Numbers]:
        return list(map(Output.answer_from, self.outputs, self.split_answer(data)))
