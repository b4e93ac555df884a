"""Makes the pictures in the lessons' READMEs: runs a step with --explain, works the page's controls, and saves."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from gpulab.browser import CHROMIUM, Browser
from gpulab.errors import InputError, UnavailableError
from gpulab.files import write_whole
from gpulab.project import BUILD, COMMAND, ROOT, pick_lessons


@dataclass(frozen=True)
class Picture:
    lesson: str  # its folder, or that of a further program inside it
    variant: str
    kind: str  # the page's name for it
    flags: str
    settings: Mapping[str, str] = field(default_factory=dict)  # a control's name, and words of its option or its value

    @property
    def path(self) -> Path:
        return Path(self.lesson, "pictures", f"{self.variant}-{self.kind}.svg")


_END_TO_END = {"Variant": "from end to end"}
_ONE_WARP = "--size 32 --block-size 32"
_FIRST_ROUND = {"access": "2"}

PICTURES = (
    Picture("01-vector-add", "pinned", "timeline", "--size 2^22", _END_TO_END),
    Picture("01-vector-add", "overlapped", "timeline", "--size 2^22"),
    Picture("02-matrix-add/convolution", "thread-per-pixel", "bounds", "--size 2^20"),
    Picture("02-matrix-add/convolution", "halo-tile", "access", "--rows 64 --cols 256"),
    Picture("02-matrix-add", "uncoalesced", "access", "--rows 256 --cols 256"),
    Picture("02-matrix-add", "coalesced", "access", "--rows 256 --cols 256"),
    Picture("02-matrix-add/matmul", "uncoalesced", "access", "--size 64"),
    Picture("02-matrix-add/matmul", "thread-squares", "occupancy", "--rows 2048 --inner 16 --cols 2304"),
    Picture("03-reduction", "interleaved-tree", "rounds", _ONE_WARP),
    Picture("03-reduction", "strided-tree", "rounds", _ONE_WARP),
    Picture("03-reduction", "strided-tree", "access", "--size 256 --block-size 256", _FIRST_ROUND),
    Picture("03-reduction", "sequential-tree", "rounds", _ONE_WARP),
    Picture("03-reduction", "sequential-tree", "access", "--size 256 --block-size 256", _FIRST_ROUND),
    Picture("03-reduction/scan", "kogge-stone", "rounds", "--size 16 --block-size 16"),
    Picture("03-reduction/scan", "brent-kung", "rounds", "--size 16 --block-size 16"),
    Picture("06-bfs", "thread-per-vertex", "threads", ""),
    Picture("06-bfs", "queue", "threads", ""),
    Picture("06-bfs", "balanced", "threads", "", {"Launch": "2 of"}),
)

_SET_CONTROL = """(name, words) => {
  const control = document.getElementsByName(name)[0];
  control.value = control.options ? [...control.options].find((option) => option.text.includes(words)).value : words;
  for (const event of ["input", "change"]) control.dispatchEvent(new Event(event, { bubbles: true }));
}"""


def run(words: Sequence[str]) -> int:
    flags = _parser().parse_args(words)
    lessons = {lesson.name for lesson in pick_lessons(flags.lessons)}
    if CHROMIUM is None:
        raise UnavailableError("the pictures are drawn by Chromium; install chromium")
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        closing(Browser(Path(scratch, "profile"))) as browser,
    ):
        for picture in (one for one in PICTURES if one.path.parts[0] in lessons):
            page = Path(scratch, "page.html")
            _write_page(picture, page)
            write_whole(flags.output / picture.path, _drawn(picture, page, browser).encode())
            print(picture.path)
    return 0


def _write_page(picture: Picture, page: Path) -> None:
    program = BUILD / "bin" / Path(picture.lesson[3:]).name
    if not program.exists():
        raise UnavailableError(f"{program} is not built; run {COMMAND} build {picture.lesson[:2]}")
    flags = ["--variant", f"sim/{picture.variant}", "--no-timing", *picture.flags.split(), "--explain", str(page)]
    finished = subprocess.run([program, *flags], capture_output=True, text=True, check=False)
    if finished.returncode != 0:
        raise InputError(f"sim/{picture.variant} of {picture.lesson} failed:\n{finished.stdout}{finished.stderr}")


def _drawn(picture: Picture, page: Path, browser: Browser) -> str:
    browser.open(page, 1280)
    try:
        for setting in picture.settings.items():
            browser.evaluate(f"({_SET_CONTROL})(...{json.dumps(setting)})")
        return str(browser.evaluate(f"document.querySelector('[data-picture={picture.kind}]').figure.fileText()"))
    except RuntimeError as error:
        raise InputError(f"the page of sim/{picture.variant} does not have {picture.path}: {error}") from error


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python3 tools/main.py pictures",
        description="Draws the pictures in the lessons' READMEs again, from the pages of --explain.",
        allow_abbrev=False,
    )
    parser.add_argument("--lessons", metavar="01,03", help="only these lessons' pictures")
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, default=ROOT, help="write the lessons' folders there"
    )
    return parser
