"""Seeded inputs with the character of real data: clustered, ordered, full of ties, or far from the origin."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import scipy.io
import scipy.sparse

Array: TypeAlias = np.ndarray
Random: TypeAlias = np.random.Generator


def normal(random: Random, rows: int, dims: int) -> Array:
    return random.standard_normal((rows, dims), dtype=np.float32)


def mixture(random: Random, rows: int, dims: int) -> Array:
    """500 clusters, whose sizes fall as 1, 1/2, 1/3 and so on. They fill at most 16 of the dimensions."""
    hidden_dims = min(dims, 16)
    sizes = 1 / np.arange(1, 501)
    cluster_of = random.choice(len(sizes), rows, p=sizes / sizes.sum())
    centres = 3 * normal(random, len(sizes), hidden_dims)
    hidden = centres[cluster_of] + normal(random, rows, hidden_dims)
    turned = hidden @ normal(random, hidden_dims, dims) / np.float32(hidden_dims**0.5)
    return turned + np.float32(0.1) * normal(random, rows, dims)


def pixels(random: Random, rows: int, dims: int) -> Array:
    """Bytes, about half of which are 0, like the grey values of MNIST and the descriptors of SIFT."""
    return (30 * mixture(random, rows, dims)).round().clip(0, 255)


def embeddings(random: Random, rows: int, dims: int) -> Array:
    """Vectors of length 1 that all lean the same way, like a language model's."""
    vectors = mixture(random, rows, dims) + normal(random, rows, dims)
    vectors += 3 * normal(random, 1, dims)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def towns(random: Random, rows: int, dims: int) -> Array:
    """200 clusters, each thousands of times narrower than the map."""
    places = random.uniform(-90, 90, (200, dims)).astype(np.float32)
    town_of = random.integers(len(places), size=rows)
    return places[town_of] + np.float32(0.05) * normal(random, rows, dims)


def scan(random: Random, rows: int, dims: int) -> Array:
    """A wavy surface, line by line."""
    side = rows**0.5
    line, place = np.divmod(np.arange(rows), int(side)) / np.float32(side)
    waves = [np.sin((3 + wave) * line) * np.cos((5 + wave) * place) / 5 for wave in range(dims - 2)]
    return (100 * np.column_stack([line, place, *waves]) + 0.01 * normal(random, rows, dims)).astype(np.float32)


def series(random: Random, rows: int, dims: int) -> Array:
    """Each row is one smoothed signal at several times, five steps apart."""
    delay, smoothing = 5, 64
    noise = random.standard_normal(rows + delay * dims + smoothing)
    signal = np.convolve(noise, np.hanning(smoothing), "valid")
    return np.column_stack([signal[delay * d :][:rows] for d in range(dims)]).astype(np.float32)


def _lattice(side: int, dims: int) -> Array:
    vertices = np.arange(side**dims).reshape((side,) * dims)
    starts = [vertices.take(range(side - 1), axis).ravel() for axis in range(dims)]
    ends = [vertices.take(range(1, side), axis).ravel() for axis in range(dims)]
    return np.array([np.concatenate(starts), np.concatenate(ends)])


def roads(random: Random, vertices: int) -> Array:
    """A square lattice that has lost 35% of its edges, with its vertices shuffled."""
    side = int(vertices**0.5)
    new_names = random.permutation(side * side)
    edges = _lattice(side, 2)
    return new_names[edges[:, random.random(edges.shape[1]) < 0.65]]


def mesh(_: Random, vertices: int) -> Array:
    return _lattice(round(vertices ** (1 / 3)), 3)


def uniform(random: Random, vertices: int) -> Array:
    return random.integers(vertices, size=(2, 8 * vertices))


def web(random: Random, vertices: int) -> Array:
    """Edges that favour the first vertices, and 20 chains of 1,000 vertices that hang from those hubs."""
    chain, chained = 1000, 20_000
    linked = vertices - chained
    links = (linked * random.random((2, 8 * linked)) ** 4).astype(np.int64)
    ends = np.arange(linked, vertices)
    starts = np.where((ends - linked) % chain == 0, random.integers(100, size=chained), ends - 1)
    return np.hstack([links, [starts, ends]])


_POINTS = {make.__name__: make for make in (normal, mixture, pixels, embeddings, towns, scan, series)}
_GRAPHS = {make.__name__: make for make in (roads, mesh, uniform, web)}
ITERATIONS = 10


@dataclass(frozen=True)
class Case:
    program: str
    kind: str
    rows: int
    dims: int = 0
    k: int = 0
    queries: int = 0  # with none, the points of knn are their own queries

    @property
    def name(self) -> str:
        sizes = [str(size) for size in (self.dims, self.queries) if size]
        return "-".join(["field", self.program, self.kind, *sizes])

    def write(self, folder: Path, shrink: int) -> list[str]:
        """Writes the input, with its rows divided by `shrink`, and returns the flags that solve it in that folder."""
        random, rows = np.random.default_rng(1), self.rows // shrink
        if self.program == "bfs":
            edges = _GRAPHS[self.kind](random, rows)
            size = edges.max() + 1
            lower = scipy.sparse.coo_array((np.ones(edges.shape[1]), (edges.max(0), edges.min(0))), (size, size))
            scipy.io.mmwrite(folder / "graph.mtx", lower, field="pattern", symmetry="symmetric")
            return ["--input", "graph.mtx", "--source", "largest-degree"]
        table = _POINTS[self.kind](random, rows + self.queries, self.dims)
        np.save(folder / "points.npy", table[:rows])
        flags = ["--input", "points.npy", "-k", str(self.k)]
        if self.program == "kmeans":
            return [*flags, "--init", "first", "--iterations", str(ITERATIONS)]
        if self.queries:
            np.save(folder / "queries.npy", table[rows:])
            flags += ["--queries", "queries.npy"]
        return flags


CASES = [
    Case("knn", "pixels", 1_000_000, dims=128, k=100, queries=10_000),
    Case("knn", "pixels", 60_000, dims=784, k=10, queries=10_000),
    Case("knn", "embeddings", 500_000, dims=384, k=10, queries=1000),
    Case("knn", "embeddings", 500_000, dims=384, k=10, queries=8),
    Case("knn", "mixture", 100_000, dims=50, k=15),
    Case("knn", "towns", 1_000_000, dims=3, k=8),
    Case("knn", "scan", 500_000, dims=3, k=16),
    Case("knn", "normal", 1_000_000, dims=3, k=8),
    Case("knn", "series", 131_072, dims=6, k=4),
    Case("kmeans", "pixels", 500_000, dims=128, k=1024),
    Case("kmeans", "pixels", 60_000, dims=784, k=10),
    Case("kmeans", "embeddings", 200_000, dims=384, k=256),
    Case("kmeans", "mixture", 4_000_000, dims=8, k=32),
    Case("kmeans", "towns", 4_000_000, dims=2, k=1000),
    Case("kmeans", "pixels", 8_000_000, dims=3, k=256),
    Case("bfs", "roads", 4_000_000),
    Case("bfs", "mesh", 4_096_000),
    Case("bfs", "uniform", 2_000_000),
    Case("bfs", "web", 2_000_000),
]
