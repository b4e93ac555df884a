"""The README's picture: one sweep, as the report draws it."""

import hashlib
from pathlib import Path

from figures.shelf import Shelf
from report.figures.sweep import axes_of_sweeps, time_against_size

PICTURE = "docs/crossover.svg"


def current_picture(path: Path, shelf: Shelf) -> str:
    """Each version of gnuplot draws a little differently. So the picture carries a seal, and stays while that holds."""
    record = shelf["kmeans-sweep"].record
    title = f"20 iterations of k-means: an {record.label} against {record.threads} cores"
    (figure,) = time_against_size(record, title, axes_of_sweeps([record]))

    def sealed(drawing: str) -> str:
        seal = hashlib.sha256(f"{title}{figure.caption}{figure.plot.script()}{drawing}".encode()).hexdigest()
        return f"{drawing}\n<!-- {seal[:16]} -->\n"

    found = path.read_text(encoding="utf-8") if path.exists() else ""
    return found if found == sealed(found.rpartition("\n<!--")[0]) else sealed(figure.plot.draw("crossover"))
