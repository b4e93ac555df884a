"""Times `auto` and other libraries in one run, on inputs like real ones. docs/field.md says how to use it."""

import argparse
import dataclasses
import importlib.metadata
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from inputs import CASES, Case
from measuring import Measurement, measure_clustering, measure_search
from peers import PEERS, Peer


def run_ours(case: Case, options: argparse.Namespace, folder: Path) -> dict[str, Any]:
    variants = ",".join(f"{backend}/auto" for backend in options.backends)
    flags = [*case.write(folder, options.shrink), "--variant", variants, "--repeat", "3", "--label", options.label]
    command = [options.bin.resolve() / case.program, *flags, "--json", "-"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{case.name}: {done.stderr}")
    return dict(json.loads(done.stdout))


def run_peer(peer: Peer, case: Case, folder: Path, our_ms: float) -> Measurement | None:
    """None if it does not solve such problems."""
    if case.program == "bfs" or peer.only_dims not in (None, case.dims):
        return None
    points = np.load(folder / "points.npy")
    if case.program == "kmeans":
        return measure_clustering(peer.clustering(points, case.k), points, case.k) if peer.clustering else None
    # No peer leaves a point out of its own list, so each is asked for one more.
    queries, k = (np.load(folder / "queries.npy"), case.k) if case.queries else (points, case.k + 1)
    return measure_search(
        peer.search(points, queries, k), points, queries, max(1500, 3 * our_ms), peer.backend == "cuda"
    )


def installed_versions() -> dict[Peer, str]:
    versions = {}
    for peer in PEERS:
        try:
            versions[peer] = importlib.metadata.version(peer.package)
        except importlib.metadata.PackageNotFoundError:
            print(f"{peer.name} is left out; pip install {peer.package}", file=sys.stderr)
    return versions


def take(case: Case, options: argparse.Namespace, versions: dict[Peer, str]) -> dict[str, Any]:
    """Our record, with the further key `peers`."""
    with tempfile.TemporaryDirectory() as folder:
        record = run_ours(case, options, Path(folder))
        ours = {run["backend"]: run["compute_ms"]["median"] for run in record["runs"]}
        print(case.name, *(f"\n  {backend + '/auto':<14}{ms:10.3f} ms" for backend, ms in ours.items()), flush=True)
        record["peers"] = {}
        for peer, version in versions.items():
            try:
                found = run_peer(peer, case, Path(folder), ours[peer.backend]) if peer.backend in ours else None
            except Exception as error:  # whatever another library throws must not cost the rest of the run
                print(f"  {peer.name:<14}could not run: {type(error).__name__}: {str(error)[:200]}", flush=True)
                continue
            if found:
                record["peers"][peer.name] = {"version": version, "backend": peer.backend} | dataclasses.asdict(found)
                bound = "" if found.finished else " or more"
                print(
                    f"  {peer.name:<14}{found.ms:10.3f} ms{bound}; {found.wrong} of {found.checked} wrong", flush=True
                )
    return record


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder of the programs")
    parser.add_argument("folder", type=Path, help="for the records; one that is there already stays")
    parser.add_argument("--label", default="this machine")
    parser.add_argument("--backends", nargs="+", choices=["cpu", "cuda", "opencl"], default=["cpu", "cuda", "opencl"])
    parser.add_argument("--only", default="", metavar="TEXT", help="only the cases that have this in their names")
    parser.add_argument("--shrink", type=int, choices=[1, 4, 16, 64], default=1, help="divide the rows by this")
    options = parser.parse_args()
    cases = [case for case in CASES if options.only in case.name]
    if not cases:
        parser.error(f"no case has '{options.only}' in its name; they are {', '.join(case.name for case in CASES)}")
    versions = installed_versions()
    options.folder.mkdir(parents=True, exist_ok=True)
    for case in cases:
        path = options.folder / (
            f"{case.name}.json" if options.shrink == 1 else f"{case.name}-by-{options.shrink}.json"
        )
        if not path.exists():
            path.write_text(json.dumps(take(case, options, versions), indent=1) + "\n")


if __name__ == "__main__":
    main()
