"""How long a peer takes, and how often its answer is the true one."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from inputs import ITERATIONS, Array
from peers import AnyArray, Clustering, Search

_QUICK_MS = 300  # a longer run is timed only once


@dataclass(frozen=True)
class Measurement:
    ms: float
    finished: bool  # if not, `ms` is for a part of the queries, and so is less than the whole would take
    checked: int  # queries, or points
    wrong: int  # of those


def _timed(work: Callable[[], AnyArray]) -> tuple[float, AnyArray]:
    start = time.perf_counter()
    result = work()
    return 1000 * (time.perf_counter() - start), result


def _median_ms(work: Callable[[], AnyArray], first_ms: float) -> float:
    return first_ms if first_ms > _QUICK_MS else statistics.median(_timed(work)[0] for _ in range(3))


def _count_wrong(points: Array, queries: Array, found: AnyArray, most_pairs: int) -> tuple[int, int]:
    """Holds a sample of the rows of `found` against float64. As in our own check, ties and rounding are allowed for."""
    dims = points.shape[1]
    sample = np.unique(np.linspace(0, len(found) - 1, max(8, most_pairs // len(points))).astype(int))
    rows = np.array(found[sample].tolist()).reshape(len(sample), -1)
    centre = points.mean(0, dtype=np.float64)
    table, asked = points - centre, queries[sample] - centre
    # The product only makes a short list, since it cancels even in float64.
    estimates = (table * table).sum(1) - 2 * asked @ table.T
    listed = min(2 * rows.shape[1] + 8, len(points))
    short_list = np.argpartition(estimates, listed - 1, axis=1)[:, :listed]

    def distances(chosen: Array) -> Array:
        return np.sort(np.linalg.norm(table[chosen] - asked[:, None], axis=2), axis=1)

    true = distances(short_list)[:, : rows.shape[1]]
    allowed = (dims / 2 + 7) * 2.0**-23 * true
    return len(sample), int((np.abs(distances(rows) - true) > allowed).any(1).sum())


def measure_search(search: Search, points: Array, queries: Array, patience_ms: float, on_gpu: bool) -> Measurement:
    """Asks ever more of the queries, until it has asked them all or one try has used up the patience."""
    count = min(len(queries), 2**17 if on_gpu else 64)
    search(count)  # starts threads, and loads or compiles kernels
    while True:
        ms, found = _timed(partial(search, count))
        if count == len(queries) or ms > patience_ms:
            break
        count = min(len(queries), int(count * max(4, 1.5 * patience_ms / ms)))
        if on_gpu:
            search(count)  # a new shape may need a new kernel
    finished = count == len(queries)
    if finished:
        ms = _median_ms(partial(search, count), ms)
    return Measurement(ms, finished, *_count_wrong(points, queries, found, 2**26))


def measure_clustering(clustering: Clustering, points: Array, k: int) -> Measurement:
    clustering.iterate(1)  # compiles and starts threads
    ms = _median_ms(lambda: clustering.iterate(ITERATIONS), _timed(lambda: clustering.iterate(ITERATIONS))[0])
    return Measurement(ms, True, *_count_wrong(points[:k], points, clustering.first_labels(), 2000 * k))
