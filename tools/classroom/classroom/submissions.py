"""Tells which uploads are whose, and takes the exercises' files, and nothing else, from them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from classroom.errors import InputError
from classroom.process import MEGABYTE
from classroom.task import Task
from classroom.uploads import UNREADABLE, Upload, cannot_read, is_junk, list_uploads, with_zips_opened

MOST_SOURCE_BYTES = MEGABYTE

# Canvas puts a whole class in one folder, and numbers a file that is handed in again: ann_LATE_12_345_reverse-1.cu.
_CANVAS_NAME = re.compile(r"([^_]+)_(?:late_)?(\d+)_\d+_(.+?)(?:-\d+)?(\.\w+)", re.IGNORECASE)

Groups = dict[str, list[Upload]]  # by the folder or archive at the top; loose files are under ""


@dataclass
class Submission:
    student: str
    sources: dict[str, bytes] = field(default_factory=dict)  # by the exercise's name
    notes: list[str] = field(default_factory=list)  # what the teacher should look at


def read_submissions(path: Path, tasks: Sequence[Task], is_single: bool) -> tuple[list[Submission], list[str]]:
    """Also returns the names of the files that belong to no student."""
    uploads = list_uploads(path)
    wanted = {task.file_name for task in tasks}
    groups = _group(uploads)
    if path.is_dir():  # an empty folder is still a student
        groups = {entry.name: [] for entry in path.iterdir() if entry.is_dir() and not is_junk(entry.name)} | groups
    if is_single or _is_one_students(path, groups, wanted):
        return [_read_submission(path.resolve().name, uploads, tasks)], []

    strays = groups.pop("", [])
    if len(groups) == 1:
        groups = _without_wrapper(groups, wanted)
        strays += groups.pop("", [])
    if not groups:
        raise InputError(f"{path} holds no folder or zip file of a student")
    short_names = {entry: entry[:-4] if entry.lower().endswith(".zip") else entry for entry in groups}
    uses = Counter(short_names.values())
    submissions = [
        _read_submission(short if uses[short] == 1 else entry, groups[entry], tasks)
        for entry, short in sorted(short_names.items())
    ]
    return submissions, [stray.path.name for stray in strays]


def _group(uploads: Sequence[Upload]) -> Groups:
    groups: Groups = {}
    for upload in uploads:
        if canvas := len(upload.path.parts) == 1 and _CANVAS_NAME.fullmatch(upload.path.name):
            upload = replace(upload, path=PurePosixPath(f"{canvas[1]}_{canvas[2]}", canvas[3] + canvas[4]))
        is_loose = len(upload.path.parts) == 1 and not upload.holds_others
        groups.setdefault("" if is_loose else upload.path.parts[0], []).append(upload)
    return groups


def _exercises_in(uploads: Sequence[Upload], wanted: set[str]) -> set[str]:
    return {upload.path.name.lower() for upload in uploads} & wanted


def _is_one_students(path: Path, groups: Groups, wanted: set[str]) -> bool:
    holders = {name for name, uploads in groups.items() if _exercises_in(uploads, wanted)}
    if "work" in holders:
        if holders - {"work", ""} or any(name.lower().endswith(".zip") for name in groups):
            raise _ambiguous(path, "give the folder work the name of its student")
        return True
    if holders == {""} and len(groups) > 1:
        raise _ambiguous(path, "move the exercises' files that lie at its top into a student's folder")
    return holders == {""}


def _without_wrapper(groups: Groups, wanted: set[str]) -> Groups:
    """A folder that is alone at the top may be a student's, or the class's."""
    [(name, uploads)] = groups.items()
    inner = _group([replace(one, path=one.path.relative_to(name)) for one in uploads if len(one.path.parts) > 1])
    students = [files for entry, files in inner.items() if entry]
    if len(students) < 2 or "work" in inner or _exercises_in(inner.get("", []), wanted):
        return groups
    copies = Counter(exercise for files in students for exercise in _exercises_in(files, wanted))
    if max(copies.values(), default=0) < 2 and sum(any(one.holds_others for one in files) for files in students) < 2:
        raise _ambiguous(name, "name that folder itself, unzipped")
    return inner


def _ambiguous(place: object, if_a_class: str) -> InputError:
    return InputError(f"is {place} a class, or one student's work? For one student, add --single; else {if_a_class}")


def _read_submission(student: str, handed_in: Sequence[Upload], tasks: Sequence[Task]) -> Submission:
    submission = Submission(student)
    uploads = list(with_zips_opened(handed_in, submission.notes))
    for task in tasks:
        _take_file(submission, task, uploads)
    if not submission.sources and not submission.notes:
        submission.notes.append("no exercise's file was found")
    return submission


def _take_file(submission: Submission, task: Task, uploads: Sequence[Upload]) -> None:
    copies = []
    named = [upload for upload in uploads if upload.path.name.lower() == task.file_name]
    for upload in sorted(named, key=lambda one: (one.path.parent.name != "work", len(one.path.parts), one.path)):
        try:
            copies.append((upload.path, upload.read_whole(MOST_SOURCE_BYTES)))
        except UNREADABLE as error:
            submission.notes.append(cannot_read(upload, error))
    # A starter that came along unchanged is not the student's answer, if there is another.
    copies = [(path, source) for path, source in copies if not task.is_starter(source)] or copies
    if copies:
        path, source = copies[0]
        submission.sources[task.name] = source
        submission.notes += [f"{path} was marked, and not {other}" for other, text in copies if text != source][:3]
        if b"\0" in source:
            submission.notes.append(f"{path} is not UTF-8 text, so it does not compile")
    if not copies or task.is_starter(copies[0][1]):
        near = [upload for upload in uploads if upload not in named and _is_near_miss(upload.path.name.lower(), task)]
        submission.notes += [f"{one.path} was not marked: the name must be {task.file_name}" for one in near[:3]]


def _is_near_miss(name: str, task: Task) -> bool:
    has_the_name = re.search(rf"(?<![a-z]){task.name}(?![a-z])", name.replace("_", "-"))
    return has_the_name is not None and task.suffix in name and ".old-" not in name
