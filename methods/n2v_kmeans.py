"""node2vec (Grover and Leskovec 2016), then k-means on the directions of the vectors."""

import warnings

import numpy as np

import harness
from harness import Floats, Graph, Ints, method

from ._checks import require_count
from ._counts import most_modular, sharing_k
from ._graphs import rescaled, symmetric, within_components


def directions(
    graph: Graph,
    *,
    seed: int,
    dimensions: int = 128,
    walks: int = 10,
    length: int = 80,
    window: int = 10,
    epochs: int = 1,
    negatives: int = 5,
    p: float = 1.0,
    q: float = 1.0,
    directed: bool = False,
) -> Floats:
    """Centred node2vec vectors of length 1."""
    if not graph.edge_count:
        return np.zeros((len(graph), 1), np.float32)
    shape = {"dimensions": dimensions, "walks": walks, "length": length, "window": window, "epochs": epochs}
    walked = rescaled(graph) if directed else symmetric(graph)
    vectors = harness.node2vec(walked, seed=seed, negatives=negatives, p=p, q=q, **shape)  # type: ignore[arg-type]
    vectors = vectors - vectors[symmetric(graph).degrees > 0].mean(axis=0)
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30))


@method("n2v-kmeans", prepare=directions)
def n2v_kmeans(graph: Graph, *, seed: int, prepared: Floats, k: int | None = None, restarts: int = 10) -> Ints:
    """k-means on node2vec vectors, for k modules or the most modular count.

    Uses weights, and directions if ``directed``.
    """
    require_count("n2v-kmeans.restarts", restarts)
    graph = symmetric(graph)
    positions = np.flatnonzero(graph.degrees) if k is None else sharing_k(graph, k)
    points = prepared[positions]

    def split(count: int, starts: int = 1) -> Ints:
        labels = np.full(len(graph), -1)
        labels[positions] = _k_means(points, count, starts, seed)
        return labels

    if k is not None:
        return split(k, restarts)
    if not graph.edge_count:
        return np.arange(len(graph))
    # One start is enough to compare counts. The shift by 1 gives lone nodes a module each.
    rough = most_modular(graph, split, len(positions))
    return within_components(graph, split(int(rough.max()) + 1, restarts) + 1)


def _k_means(points: Floats, count: int, starts: int, seed: int) -> Ints:
    if count == len(points):
        return np.arange(count)
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    # Its sums, and so its result, vary with the number of threads. It warns if points coincide, which does no harm.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        return np.asarray(KMeans(count, n_init=starts, random_state=seed % 2**32).fit_predict(points))
