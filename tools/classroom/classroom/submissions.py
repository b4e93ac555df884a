"""Takes the exercises' files, and nothing else, from what students handed in. Nothing is ever unpacked to disk."""

import io
import lzma
import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from classroom.errors import InputError
from classroom.process import MEGABYTE
from classroom.task import Task

MOST_SOURCE_BYTES = MEGABYTE
_MOST_ZIP_BYTES = 512 * MEGABYTE
_MOST_NESTED_ZIPS = 2  # a course site's download, with each student's own inside
_UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


@dataclass(frozen=True)
class _File:
    path: PurePosixPath  # from the top of what was handed in; a zip counts as a folder
    read: Callable[[int], bytes]  # up to so many bytes


@dataclass
class Submission:
    student: str
    sources: dict[str, bytes] = field(default_factory=dict)  # by the exercise's name
    notes: list[str] = field(default_factory=list)  # what the teacher should look at


def read_submissions(path: Path, tasks: Sequence[Task], is_single: bool) -> tuple[list[Submission], list[str]]:
    """Also returns the names of the files that belong to no student."""
    if not path.is_dir() and not zipfile.is_zipfile(path):
        raise InputError(f"{path} is {'neither a folder nor a zip file' if path.exists() else 'not there'}")
    top = PurePosixPath()
    files = list(_files_in_folder(path, top) if path.is_dir() else _files_in_zip(zipfile.ZipFile(path), top))
    wanted = {task.file_name for task in tasks}
    if not is_single and not path.is_dir():
        files = _without_wrapper(files, wanted)
    holders = {file.path.parent.parts[:1] for file in files if file.path.name.lower() in wanted}
    if is_single or (holders and holders <= {(), ("work",)} and not any(map(_is_zip, files))):
        return [_read_submission(path.resolve().name, files, tasks)], []

    groups: dict[str, list[_File]] = {}
    if path.is_dir():  # an empty folder is still a student
        groups = {entry.name: [] for entry in path.iterdir() if entry.is_dir() and not _is_junk(entry.name)}
    strays = []
    for file in files:
        if len(file.path.parts) > 1 or _is_zip(file):
            groups.setdefault(file.path.parts[0], []).append(file)
        else:
            strays.append(file.path.name)
    if not groups:
        raise InputError(f"{path} holds no folder or zip file of a student")
    short_names = {entry: entry[:-4] if entry.lower().endswith(".zip") else entry for entry in groups}
    uses = Counter(short_names.values())
    submissions = [
        _read_submission(short if uses[short] == 1 else entry, groups[entry], tasks)
        for entry, short in sorted(short_names.items())
    ]
    return submissions, strays


def _without_wrapper(files: list[_File], wanted: set[str]) -> list[_File]:
    """To zip a class's folder puts that folder in the zip."""
    if len({file.path.parts[0] for file in files}) != 1 or any(len(file.path.parts) < 2 for file in files):
        return files
    inner = [_File(PurePosixPath(*file.path.parts[1:]), file.read) for file in files]
    students = {file.path.parts[0] for file in inner if len(file.path.parts) > 1 and file.path.name.lower() in wanted}
    students |= {file.path.parts[0] for file in inner if _is_zip(file)}
    return inner if len(students) > 1 else files


def _is_junk(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _is_zip(file: _File) -> bool:
    return file.path.suffix.lower() == ".zip"


def _read_file(path: Path, most: int) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise OSError("it is a link, or no plain file")  # it could lead to a solution, or to another student's work
    with path.open("rb") as file:
        return file.read(most)


def _files_in_folder(folder: Path, prefix: PurePosixPath) -> Iterator[_File]:
    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not _is_junk(name))
        for path in (Path(parent, name) for name in sorted(names) if not _is_junk(name)):
            yield _File(prefix / path.relative_to(folder).as_posix(), partial(_read_file, path))


def _files_in_zip(archive: zipfile.ZipFile, prefix: PurePosixPath) -> Iterator[_File]:
    def read(member: zipfile.ZipInfo, most: int) -> bytes:
        with archive.open(member) as file:
            return file.read(most)

    for member in archive.infolist():
        name = member.filename.replace("\\", "/")  # as some of Windows' tools write it
        path = PurePosixPath(name.lstrip("/"))
        if path.parts and not name.endswith("/") and not any(map(_is_junk, path.parts)):
            yield _File(prefix / path, partial(read, member))


def _with_zips_opened(files: Sequence[_File], notes: list[str], depth: int) -> Iterator[_File]:
    for file in files:
        if not _is_zip(file):
            yield file
            continue
        try:
            if depth == _MOST_NESTED_ZIPS:
                raise ValueError("it lies inside too many others")
            inner = list(_files_in_zip(zipfile.ZipFile(io.BytesIO(_read_whole(file, _MOST_ZIP_BYTES))), file.path))
            yield from _with_zips_opened(inner, notes, depth + 1)
        except _UNREADABLE as error:
            notes.append(f"{file.path} cannot be read: {error}")


def _read_whole(file: _File, most: int) -> bytes:
    data = file.read(most + 1)
    if len(data) > most:
        raise ValueError(f"it is over {most // MEGABYTE} MB")
    return data


def _read_submission(student: str, handed_in: Sequence[_File], tasks: Sequence[Task]) -> Submission:
    submission = Submission(student)
    files = list(_with_zips_opened(handed_in, submission.notes, 0))
    for task in tasks:
        _take_file(submission, task, files)
    if not submission.sources and not submission.notes:
        submission.notes.append("no exercise's file was found")
    return submission


def _take_file(submission: Submission, task: Task, files: Sequence[_File]) -> None:
    copies = []
    named = [file for file in files if file.path.name.lower() == task.file_name]
    for file in sorted(named, key=lambda one: (one.path.parent.name != "work", len(one.path.parts), one.path)):
        try:
            copies.append((file.path, _read_whole(file, MOST_SOURCE_BYTES)))
        except _UNREADABLE as error:
            submission.notes.append(f"{file.path} cannot be read: {error}")
    # A starter that came along unchanged is not the student's answer, if there is another.
    copies = [(path, source) for path, source in copies if not task.is_starter(source)] or copies
    if copies:
        path, source = copies[0]
        submission.sources[task.name] = source
        submission.notes += [f"{path} was marked, and not {other}" for other, text in copies if text != source][:3]
    if not copies or task.is_starter(copies[0][1]):
        near = [file for file in files if file not in named and _is_near_miss(file.path.name.lower(), task)]
        submission.notes += [f"{file.path} was not marked: the name must be {task.file_name}" for file in near[:3]]


def _is_near_miss(name: str, task: Task) -> bool:
    return task.name in name.replace("_", "-") and task.suffix in name and ".old-" not in name
