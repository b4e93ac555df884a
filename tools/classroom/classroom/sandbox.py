"""Where a student's code is compiled and run: in the open, or in bubblewrap."""

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from classroom import process
from classroom.errors import UnavailableError
from classroom.process import Finished, Limits
from classroom.toolchain import Toolchain

PROGRAM = "program"  # the folder with the source and what is compiled from it; each run has another beside it

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_NOBODY = "65534"
_MOST_THREADS = 256


class Host:
    """No sandbox: only the limits hold."""

    def run(self, command: Sequence[str], folder: Path, limits: Limits, settings: Mapping[str, str]) -> Finished:
        # A setting of the user's own must not change a verdict.
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(("GPULAB_", "OCLGRIND_"))}
        return process.run(command, folder, limits, {**inherited, "LC_ALL": "C", "TMPDIR": str(folder), **settings})


class Bubblewrap(Host):
    """No network, no other process, and no file but the system's, our tools and this one exercise."""

    def __init__(self, toolchain: Toolchain, secrets: Sequence[Path]) -> None:
        if shutil.which("bwrap") is None:
            raise _no_sandbox("bubblewrap is not installed")
        system = [*map(Path, _SYSTEM), *(folder for folder in toolchain.installations() if folder != Path("/"))]
        self._path = os.pathsep.join([*(str(folder / "bin") for folder in toolchain.installations()), os.defpath])
        self._system = [word for path in dict.fromkeys(system) for word in _read_only(path)]
        self._tools = [word for path in toolchain.own_files() for word in _read_only(path)]
        # Only the secrets that lie among the system's files need covering, and only the outermost of those.
        exposed = {path for path in map(Path.resolve, secrets) if any(map(path.is_relative_to, system))}
        self._secrets = sorted(path for path in exposed if not any(map(path.is_relative_to, exposed - {path})))

        with tempfile.TemporaryDirectory() as scratch:
            (Path(scratch) / PROGRAM).mkdir()
            trial = self.run([toolchain.compiler, "--version"], Path(scratch) / PROGRAM, Limits(10), {})
        if trial.code != 0:
            raise _no_sandbox(f"bubblewrap does not work here ({trial.printed.strip()})")

    def run(self, command: Sequence[str], folder: Path, limits: Limits, settings: Mapping[str, str]) -> Finished:
        inside = Path("/exercise")
        words = ["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--die-with-parent"]
        folders = [str(path) for path in self._secrets if path.is_dir()]
        words += [*self._system, *(word for path in folders for word in ("--tmpfs", path))]
        words += [word for path in self._secrets if path.is_file() for word in ("--ro-bind", os.devnull, str(path))]
        words += [*self._tools, "--proc", "/proc", "--dev", "/dev", *_open_folders(inside)]
        words += ["--ro-bind", str(folder.parent / PROGRAM), str(inside / PROGRAM)]
        words += ["--bind", str(folder), str(inside / folder.name), "--chdir", str(inside / folder.name)]
        words += [word for path in (*folders, "/dev", "/") for word in ("--remount-ro", path)]
        if os.geteuid() == 0:
            # No limit on processes holds for root. In a user namespace of its own, each run has its own count.
            folder.chmod(0o777)
            words += ["setpriv", "--reuid", _NOBODY, "--regid", _NOBODY, "--clear-groups", "unshare", "--user"]
        words += ["prlimit", f"--nproc={_MOST_THREADS}", "--", *command]
        environment = {"PATH": self._path, "LC_ALL": "C", "TMPDIR": str(inside / folder.name), **settings}
        return process.run([str(shutil.which("bwrap")), *words], folder, limits, environment)


def _read_only(path: Path) -> list[str]:
    return [*_open_folders(path.parent), "--ro-bind-try", str(path), str(path)]


def _open_folders(path: Path) -> list[str]:
    """Left to itself, bubblewrap makes the folders above a mount for their owner alone."""
    return [word for folder in reversed([path, *path.parents][:-1]) for word in ("--dir", str(folder))]


def _no_sandbox(cause: str) -> UnavailableError:
    return UnavailableError(
        f"{cause}. Without it, students' code can read, change and send all that you can. "
        "If this machine is a throwaway one, add --no-sandbox"
    )
