"""Works out every page and the picture, and only then writes or compares."""

import argparse
import difflib
import sys
from pathlib import Path

from classroom.course import ROOT
from classroom.errors import exit_code_of
from classroom.stored import write_whole
from figures.manual import PAGES
from figures.page import Page
from figures.picture import PICTURE, current_picture
from figures.shelf import Shelf


def main() -> int:
    parser = argparse.ArgumentParser(description="Rewrites the manual's figures from records/.", allow_abbrev=False)
    parser.add_argument("--check", action="store_true", help="write nothing, and exit with 1 if a figure disagrees")
    parser.add_argument("--root", metavar="FOLDER", type=Path, default=ROOT, help="another copy of gpulab")
    flags = parser.parse_args()
    return exit_code_of(lambda: _update(flags.root, flags.check))


def _update(root: Path, only_checks: bool) -> int:
    shelf = Shelf(root / "records")
    wanted = {root / PICTURE: current_picture(root / PICTURE, shelf)}
    for name, fill in PAGES.items():
        page = Page(root / name)
        fill(page, shelf)
        wanted[page.path] = page.text

    stale = False
    for path, text in wanted.items():
        found = path.read_text(encoding="utf-8") if path.exists() else ""
        if found == text:
            continue
        stale = True
        print(f"{path.relative_to(root)} {'disagrees with the records' if only_checks else 'is rewritten'}")
        if path.suffix == ".md":
            changes = difflib.ndiff(found.splitlines(keepends=True), text.splitlines(keepends=True))
            sys.stdout.writelines(line for line in changes if line[0] in "-+")
        if not only_checks:
            write_whole(path, text.encode())
    return int(stale and only_checks)
