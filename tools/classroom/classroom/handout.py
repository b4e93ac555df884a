"""Writes a course that builds and checks by itself, with no solution in it."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from classroom.course import OWN_EXERCISES, ROOT
from classroom.errors import InputError
from classroom.exercise import KINDS
from classroom.task import Task

_SHARED_PARTS = ("gpulab", "CMakeLists.txt", ".gitignore", "common", "tools/sim", "tools/classroom", "docs")

# The tests hold mended kernels, and a teacher's private exercises may lie anywhere.
_LEFT_OUT = ("tests", "testing", "planted", "benchmarks", "exercises", "build", "__pycache__", ".*")
_EXERCISE_FILES = ("solution.*", "wrong-answers.txt")

_README = """\
# Exercises in parallel programming

You need no GPU: CUDA runs in a simulator, and OpenCL on the CPU. You need Linux, or WSL or a container.

```sh
./gpulab exercises       # the list, with your progress and what to do next
./gpulab check           # check the next unsolved exercise; add its name for another
./gpulab check --watch   # check again each time that you save
./gpulab hint            # the next hint
./gpulab reset NAME      # start again; your version is kept beside it
```

Read an exercise's brief, and then edit its file in `work/`. The first check installs what is missing, and builds the
checker in a minute or two. [docs/exercises.md](docs/exercises.md) explains the feedback and the points.

To hand in, zip the folder `work/`, and keep the files' names.

| brief | edit | language | kind | minutes | points |
| --- | --- | --- | --- | ---: | ---: |
"""


def write_handout(target: Path, lessons: Sequence[Path], tasks: Sequence[Task]) -> int:
    target = target.resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} is already there, and a handout never overwrites; name a new folder")
    parts = [*(ROOT / part for part in _SHARED_PARTS), *lessons]
    if inside := [part for part in (*parts, ROOT / OWN_EXERCISES) if target.is_relative_to(part)]:
        raise InputError(f"{target} is inside {inside[0]}, which a handout copies; name a folder outside it")

    target.parent.mkdir(parents=True, exist_ok=True)
    # It appears whole or not at all.
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".handout-") as scratch:
        draft = Path(scratch) / "course"
        draft.mkdir()
        for part in parts:
            if part.is_dir():
                shutil.copytree(part, draft / part.relative_to(ROOT), ignore=_unwanted)
            elif part.exists():
                shutil.copy(part, draft)
        (draft / "work").mkdir()
        rows = [_add_exercise(draft, number, task) for number, task in enumerate(tasks, 1)]
        links = ", ".join(f"[{lesson.name}]({lesson.name}/README.md)" for lesson in lessons)
        reading = f"\nThe lessons are {links}. `./gpulab run {lessons[0].name[:2]}` runs one.\n" if lessons else ""
        (draft / "README.md").write_text(_README + "".join(rows) + reading, encoding="utf-8")
        draft.rename(target)
    print(f"{target} holds {len(tasks)} exercises and no solution. Its README.md says how to start.")
    return 0


def _unwanted(folder: str, names: list[str]) -> set[str]:
    unwanted = shutil.ignore_patterns(*_LEFT_OUT, *_EXERCISE_FILES)(folder, names)
    # A program that someone built in place is no part of the course.
    built = {name for name in names if Path(folder, name).is_file() and os.access(Path(folder, name), os.X_OK)}
    return unwanted | {name for name in built if not Path(name).suffix}


def _add_exercise(draft: Path, number: int, task: Task) -> str:
    """Returns its row of the README's table."""
    place = Path(task.lesson, "exercises", f"{number:02}-{task.name}")
    (draft / place).mkdir(parents=True)
    for file in task.public_files():
        shutil.copyfile(file, draft / place / file.name)
    shutil.copyfile(task.starter, draft / "work" / task.file_name)
    return (
        f"| [{task.name}]({place}/README.md) | `work/{task.file_name}` | {task.language} "
        f"| {KINDS[task.exercise.kind]} | {task.minutes} | {task.exercise.points.total} |\n"
    )
