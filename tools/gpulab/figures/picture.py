"""The `picture` marker: a sweep with a warm cache, or else CUDA's roofline, as the report draws them."""

import hashlib
from dataclasses import replace
from pathlib import Path

from gpulab.errors import InputError
from gpulab.report.figures import Figure
from gpulab.report.figures.roofline import rooflines
from gpulab.report.figures.sweep import axes_of_sweeps, time_against_size
from gpulab.report.records import Record


def current_picture(path: Path, record: Record, subject: str) -> str:
    """Each version of gnuplot draws a little differently. So the picture carries a seal, and stays while that holds."""
    title, figure = (_sweep if record.sweep else _roofline)(_without_opencl(record), subject or record.program)
    if figure is None:
        raise InputError(f"{record.path} is no sweep, and has no roofline for CUDA")

    def sealed(drawing: str) -> str:
        seal = hashlib.sha256(f"{title}{figure.caption}{figure.plot.script()}{drawing}".encode()).hexdigest()
        return f"{drawing}\n<!-- {seal[:16]} -->\n"

    found = path.read_text(encoding="utf-8") if path.exists() else ""
    return found if found == sealed(found.rpartition("\n<!--")[0]) else sealed(figure.plot.draw(path.stem))


def _sweep(record: Record, subject: str) -> tuple[str, Figure | None]:
    title = f"{subject}: an {record.label} against {record.threads} cores"
    return title, next(iter(time_against_size(record, title, axes_of_sweeps([record]))), None)


def _roofline(record: Record, subject: str) -> tuple[str, Figure | None]:
    title = f"{subject} on an {record.label}"
    return title, next((figure for figure in rooflines(record, title) if figure.name == "roofline-cuda"), None)


def _without_opencl(record: Record) -> Record:
    """Its curves would crowd CUDA's, and tell the same story."""
    if record.sweep is None:
        return record
    best = [one for one in record.sweep.best if one.backend != "opencl"]
    crossovers = [one for one in record.sweep.crossovers if one.backend != "opencl"]
    return replace(record, sweep=replace(record.sweep, best=best, crossovers=crossovers))
