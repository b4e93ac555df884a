"""From a site's exported gradebook and our marks to the file that the site imports."""

import csv
import io
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from gpulab.classroom import stored
from gpulab.classroom.exports import Export, Student, read_export
from gpulab.classroom.matching import is_by_site_id, match_rows
from gpulab.classroom.reports import Result
from gpulab.classroom.sheets import as_text, number_in
from gpulab.classroom.submissions import Submission
from gpulab.errors import InputError


@dataclass(frozen=True)
class RosterOptions:
    path: Path
    column: str | None
    out_of: float | None
    overwrites: bool
    gives_zeros: bool


class _Outcome(Enum):
    MARKED = ""
    ABSENT = "Given 0, as they handed in nothing"
    REPLACED = "Given our mark in place of the site's"
    DIFFERS = "Left as they are, as the site has another mark; --overwrite replaces a number"
    BY_HAND = "Left as they are, as they handed in nothing but have a mark on the site"
    CLOSED = "Left as they are, as they are excused, or the site takes no mark for them"
    FAULT = "No mark yet, for a fault of this machine"
    AWAITED = "No mark, as the site has work of theirs that is not in this download, or has given them more time"
    IN_DOUBT = "No mark yet, as the work that is not in the roster may be theirs; rename it, or move it out"
    NO_ZERO = "No mark, as they handed in nothing"

    @property
    def gives_a_mark(self) -> bool:
        return self in (_Outcome.MARKED, _Outcome.ABSENT, _Outcome.REPLACED)


class RoundTrip:
    def __init__(self, options: RosterOptions, submissions: Sequence[Submission], our_points: float) -> None:
        """All that can be wrong with a roster is found here, before any marking."""
        self._options, self._our_points = options, our_points
        self._export = read_export(options.path, options.column)
        self._owners = match_rows(self._export, submissions)
        self._points = _points_to_scale_to(self._export, options.out_of, our_points)
        self._strangers = [one for one in submissions if one.student not in self._owners.values()]

    def describe(self) -> str:
        export = self._export
        source = f"from {export.site}" if export.site else "in a plain list"
        scaled = f", scaled from {self._our_points:g}" if self._points != self._our_points else ""
        return (
            f"Roster: {len(export.students)} students {source}, {len(self._owners)} of them with work. "
            f"Column: {export.title}, out of {self._points:g}{scaled}."
        )

    def write(self, folder: Path, results: Sequence[Result]) -> list[str]:
        """Returns what the teacher must know before the import."""
        export, file, history = self._export, folder / "import.csv", folder / "imports.json"
        by_name = {result.submission.student: result for result in results}
        # A mark that an earlier import has put on the site is ours to replace, as when late work comes.
        known = stored.load(history, {"marks": dict, "exported": int}) if history.exists() else {"marks": {}}
        given, exported = known["marks"], self._options.path.stat().st_mtime_ns
        rows, named = [], {outcome: list[str]() for outcome in _Outcome}
        for student in export.students:
            result = by_name[self._owners[student.line]] if student.line in self._owners else None
            mark = round(result.total * self._points / (self._our_points or 1), 2) if result else 0
            earlier = given.setdefault(f"{export.header[export.column]}: {student.ids[0]}", [])
            if exported != known.get("exported"):  # so an older mark of ours may have been put back by hand
                del earlier[:-1]
            outcome = self._outcome(student, result, [mark, *earlier])
            named[outcome].append(_introduce(student, outcome, mark))
            if outcome.gives_a_mark:
                rows.append(_row(export, student.cells, f"{mark:g}"))
                earlier[:] = [*(one for one in earlier if one != mark), mark]
            elif not export.site:  # a site would take an empty cell for the order to erase a mark
                rows.append(_row(export, student.cells, ""))
        kept = stored.replace_and_keep(file, _table(export, self._points, rows))
        stored.save(history, {"marks": given, "exported": exported})

        count = sum(len(names) for outcome, names in named.items() if outcome.gives_a_mark)
        lines = [f"{file} has the marks of {count} of the {len(export.students)} students in the roster."]
        lines += [f"The one that was there is now {kept}."] if kept else []
        lines += [f"{outcome.value}: {'; '.join(names)}" for outcome, names in named.items() if names and outcome.value]
        if self._strangers:
            lines.append(
                f"Not in the roster, so only in marks.csv: {'; '.join(one.student for one in self._strangers)}"
            )
        return lines

    def _outcome(self, student: Student, result: Result | None, our_marks: Collection[float]) -> _Outcome:
        number = number_in(student.mark)
        is_free = not student.mark or (number is not None and round(number, 2) in our_marks)
        if student.is_closed:
            return _Outcome.CLOSED
        if result is None:
            return _Outcome.BY_HAND if student.mark else self._outcome_with_no_work(student)
        if result.faults:
            return _Outcome.FAULT
        if is_free:
            return _Outcome.MARKED
        return _Outcome.REPLACED if self._options.overwrites and number is not None else _Outcome.DIFFERS

    def _outcome_with_no_work(self, student: Student) -> _Outcome:
        if student.is_awaited:
            return _Outcome.AWAITED
        if not self._options.gives_zeros:
            return _Outcome.NO_ZERO
        if self._export.site and not all(is_by_site_id(self._export, one) for one in self._strangers):
            return _Outcome.IN_DOUBT
        return _Outcome.ABSENT


def _points_to_scale_to(export: Export, asked: float | None, ours: float) -> float:
    if export.points and asked not in (None, export.points):
        raise InputError(f"{export.title} is out of {export.points:g} in the roster, and not --out-of {asked:g}")
    if asked is not None or export.points == ours or not export.site:
        return asked or ours
    if export.points:
        raise InputError(
            f"{export.title} is out of {export.points:g} in the roster, but these exercises have {ours:g} points. "
            f"To scale the marks, add --out-of {export.points:g}; else choose other exercises, or another --column"
        )
    raise InputError(
        f"the roster does not say what {export.title} is out of; look on the site, and give that as --out-of. "
        f"These exercises have {ours:g} points"
    )


def _introduce(student: Student, outcome: _Outcome, mark: float) -> str:
    who = student.ids[0] if student.name in ("", student.ids[0]) else f"{student.name} ({student.ids[0]})"
    ours = f", ours is {mark:g}" if outcome in (_Outcome.REPLACED, _Outcome.DIFFERS) else ""
    return f"{who} has {student.mark}{ours}" if student.mark else who


def _row(export: Export, cells: Sequence[str], mark: str) -> list[str]:
    def copied(index: int) -> str:
        # The site must find its key unchanged, and one with no brackets or spaces can call nothing.
        is_plain_key = index in export.keys and re.fullmatch(r"[\w.@+-]+", cells[index])
        return cells[index] if is_plain_key else as_text(cells[index])

    columns = sorted({*export.keys, *export.labels, export.column})
    return [mark if index == export.column else copied(index) for index in columns]


def _table(export: Export, points: float, rows: Sequence[Sequence[str]]) -> bytes:
    is_for_blackboard = export.site == "Blackboard"
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_ALL if is_for_blackboard else csv.QUOTE_MINIMAL)
    table.writerow(_row(export, export.header, as_text(export.header[export.column])))
    if export.site == "Canvas":
        # Canvas sets the assignment's points from this row.
        table.writerow(_row(export, ["    Points Possible", *[""] * export.column], f"{export.points or points:g}"))
    table.writerows(rows)
    return text.getvalue().encode("utf-8-sig" if is_for_blackboard else "utf-8")
