"""Other libraries on the same problems. Each gets float32 that is on its device already, and its default settings.

A library is imported only when it runs, so none is needed in order to time the rest.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from inputs import Array

AnyArray: TypeAlias = Any  # of NumPy, PyTorch or CuPy

# For the first `count` queries, the rows of the nearest points. Building an index is part of it.
Search = Callable[[int], AnyArray]


@dataclass(frozen=True)
class Clustering:
    iterate: Callable[[int], object]  # from the first k points as centroids
    first_labels: Callable[[], AnyArray]  # the nearest of those centroids for each point, by the same arithmetic


def _finished(result: AnyArray) -> AnyArray:
    import torch

    torch.cuda.synchronize()
    return result


def _on_gpu(array: Array) -> AnyArray:
    import torch

    return torch.from_numpy(array).cuda()


def scipy_search(points: Array, queries: Array, k: int) -> Search:
    from scipy.spatial import KDTree

    return lambda count: KDTree(points).query(queries[:count], k, workers=-1)[1]


def sklearn_search(points: Array, queries: Array, k: int) -> Search:
    from sklearn.neighbors import NearestNeighbors

    model = NearestNeighbors(n_neighbors=k, n_jobs=-1)
    return lambda count: model.fit(points).kneighbors(queries[:count], return_distance=False)


def faiss_search(points: Array, queries: Array, k: int) -> Search:
    import faiss

    return lambda count: faiss.knn(queries[:count], points, k)[1]


def flashlib_search(points: Array, queries: Array, k: int) -> Search:
    import flashlib

    x, q = _on_gpu(points), _on_gpu(queries)
    return lambda count: _finished(flashlib.flash_knn(q[:count], x, k)[1])


def torch_search(points: Array, queries: Array, k: int) -> Search:
    import torch

    x, q = _on_gpu(points), _on_gpu(queries)

    def search(count: int) -> AnyArray:
        lengths = (x * x).sum(1)
        parts = q[:count].split(max(1, 2**31 // len(x)))  # so that the scores take at most 8 GiB
        nearest = [torch.addmm(lengths, part, x.T, alpha=-2).topk(k, largest=False).indices for part in parts]
        return _finished(torch.cat(nearest))

    return search


def cupy_knn_search(points: Array, queries: Array, k: int) -> Search:
    import cupy
    from cupy_knn import LBVHIndex

    x, q = cupy.asarray(points), cupy.asarray(queries)
    index = LBVHIndex()
    index.prepare_knn_default(k)  # compiles its kernel

    def search(count: int) -> AnyArray:
        index.build(x)
        return index.query_knn(q[:count])[0]  # it waits for the GPU

    return search


def sklearn_clustering(points: Array, k: int) -> Clustering:
    from sklearn.cluster import KMeans

    def iterate(iterations: int) -> object:
        return KMeans(k, init=points[:k], n_init=1, max_iter=iterations, tol=0).fit(points)

    def first_labels() -> AnyArray:
        model = KMeans(k, init=points[:k], n_init=1, max_iter=1).fit(points[:k])
        model.cluster_centers_ = points[:k] - points.mean(0)  # fit() centres the points, too
        return model.predict(points - points.mean(0))

    return Clustering(iterate, first_labels)


def faiss_clustering(points: Array, k: int) -> Clustering:
    import faiss

    def iterate(iterations: int) -> object:
        # By default it would train on a sample.
        model = faiss.Kmeans(points.shape[1], k, niter=iterations, max_points_per_centroid=len(points) // k + 1)
        return model.train(points, init_centroids=points[:k])

    return Clustering(iterate, lambda: faiss.knn(points, points[:k], 1)[1])


def flashlib_clustering(points: Array, k: int) -> Clustering:
    import flashlib

    x = _on_gpu(points)

    def iterate(iterations: int) -> AnyArray:
        return _finished(flashlib.flash_kmeans(x, k, max_iters=iterations, init_centroids=x[None, :k].clone()))

    return Clustering(iterate, lambda: iterate(1)[0])


def torch_clustering(points: Array, k: int) -> Clustering:
    import torch

    x = _on_gpu(points)

    def labels_for(centroids: AnyArray) -> AnyArray:
        return torch.addmm((centroids * centroids).sum(1), x, centroids.T, alpha=-2).argmin(1)

    def iterate(iterations: int) -> AnyArray:
        centroids = x[:k]
        for _ in range(iterations):
            labels = labels_for(centroids)
            sizes = torch.bincount(labels, minlength=k).clamp(min=1)
            centroids = torch.zeros_like(centroids).index_add_(0, labels, x) / sizes[:, None]
        return _finished(centroids)

    return Clustering(iterate, lambda: labels_for(x[:k]))


@dataclass(frozen=True)
class Peer:
    name: str
    package: str  # as pip knows it
    backend: str  # the one of ours that it competes with
    search: Callable[[Array, Array, int], Search]
    clustering: Callable[[Array, int], Clustering] | None = None
    only_dims: int | None = None


PEERS = [
    Peer("SciPy", "scipy", "cpu", scipy_search),
    Peer("scikit-learn", "scikit-learn", "cpu", sklearn_search, sklearn_clustering),
    Peer("FAISS", "faiss-cpu", "cpu", faiss_search, faiss_clustering),
    Peer("FlashLib", "flashlib", "cuda", flashlib_search, flashlib_clustering),
    Peer("PyTorch", "torch", "cuda", torch_search, torch_clustering),
    Peer("cupy-knn", "cupy-knn", "cuda", cupy_knn_search, only_dims=3),
]
