"""Lists the files in a folder or a zip file, as one. Nothing is ever unpacked to disk."""

import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from classroom.errors import InputError
from classroom.process import MEGABYTE

UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)

_ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".tgz", ".gz", ".xz", ".bz2")
_MOST_ZIP_BYTES = 512 * MEGABYTE
_MOST_NESTED_ZIPS = 2


@dataclass(frozen=True)
class Upload:
    path: PurePosixPath  # from the top of what was handed in; a zip counts as a folder
    read: Callable[[int], bytes]  # up to so many bytes
    is_closed_folder: bool = False  # then `read` raises the reason

    @property
    def holds_others(self) -> bool:
        return self.is_closed_folder or self.path.suffix.lower() in _ARCHIVES

    def read_whole(self, most: int) -> bytes:
        data = self.read(most + 1)
        if len(data) > most:
            raise ValueError(f"it is over {most // MEGABYTE} MB")
        return data


def is_junk(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def list_uploads(path: Path) -> list[Upload]:
    try:
        return list(_in_folder(path) if path.is_dir() else _in_zip(zipfile.ZipFile(path), PurePosixPath()))
    except FileNotFoundError as error:
        raise InputError(f"{path} is not there") from error
    except UNREADABLE as error:
        raise InputError(f"{path} cannot be read as a folder or a zip file: {error}") from error


def with_zips_opened(uploads: Sequence[Upload], notes: list[str], depth: int = 0) -> Iterator[Upload]:
    """Adds to `notes` each that cannot be opened."""
    for upload in uploads:
        if not upload.holds_others:
            yield upload
            continue
        try:
            if depth == _MOST_NESTED_ZIPS:
                raise ValueError("it lies inside too many others")
            inner = list(_in_zip(zipfile.ZipFile(io.BytesIO(upload.read_whole(_MOST_ZIP_BYTES))), upload.path))
            yield from with_zips_opened(inner, notes, depth + 1)
        except UNREADABLE as error:
            notes.append(cannot_read(upload, error))


def cannot_read(upload: Upload, error: Exception) -> str:
    return f"{upload.path} cannot be read: {getattr(error, 'strerror', None) or error}"


def _read_file(path: Path, most: int) -> bytes:
    if path.is_dir() and not path.is_symlink():
        raise OSError("this folder is closed to you")
    if path.is_symlink() or not path.is_file():
        raise OSError("it is a link, or no plain file")  # it could lead to a solution, or to another student's work
    with path.open("rb") as file:
        return file.read(most)


def _in_folder(top: Path) -> Iterator[Upload]:
    waiting = [top]
    for folder in waiting:
        for path in sorted(path for path in folder.iterdir() if not is_junk(path.name)):
            if path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK):
                waiting.append(path)
            else:
                yield Upload(PurePosixPath(path.relative_to(top)), partial(_read_file, path), path.is_dir())


def _in_zip(archive: zipfile.ZipFile, prefix: PurePosixPath) -> Iterator[Upload]:
    def read(member: zipfile.ZipInfo, most: int) -> bytes:
        with archive.open(member) as file:
            return file.read(most)

    for member in archive.infolist():
        name = member.filename.replace("\\", "/")  # as some of Windows' tools write it
        path = PurePosixPath(name.lstrip("/"))
        if path.parts and not name.endswith("/") and not any(map(is_junk, path.parts)):
            yield Upload(prefix / path, partial(read, member))
