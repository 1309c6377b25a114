"""The node similarity of affinity propagation and hierarchical clustering."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from harness import Floats, in_threads

from ._products import COLUMNS, normalised, times

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_ROUNDING = 1e-13


def walk_similarity(matrix: csr_array, steps: int) -> Floats:
    """For a connected undirected graph, the correlation of where walks of ``steps`` steps from two nodes end.

    Each node gets a loop of its mean weight, so that neighbours are alike even without a shared neighbour. The ends'
    distributions are centred on the stationary one and scaled by it, which keeps hubs from making all nodes alike.
    """
    from scipy.sparse import csr_array

    size = matrix.shape[0]
    places = np.arange(size + 1, dtype=np.int32)
    matrix = matrix + csr_array((matrix.sum(axis=1) / np.diff(matrix.indptr), places[:-1], places), shape=matrix.shape)
    strengths = matrix.sum(axis=1)
    step, roots = normalised(matrix, strengths).astype(np.float32), np.sqrt(strengths)
    stationary = (roots / np.linalg.norm(roots)).astype(np.float32)
    dense = step.toarray() if 4 * step.nnz > size**2 else None
    similarity = np.empty((size, size), np.float32)

    def centred(ends: Floats) -> Floats:
        return np.asarray(ends - np.outer(stationary, stationary @ ends), order="C")

    def fill(start: int) -> None:
        # The step is symmetric, so the inner products of two walks' ends are one walk of twice the length.
        ends = centred(step[start : start + COLUMNS].toarray().T)
        for _ in range(2 * steps - 1):
            ends = times(step, ends) if dense is None else dense @ ends
        similarity[start : start + COLUMNS] = centred(ends).T

    in_threads(fill, range(0, size, COLUMNS))
    # In a clique every walk is stationary at once, and what is left is rounding error.
    norms = np.sqrt(np.maximum(similarity.diagonal(), _ROUNDING))
    similarity /= norms
    similarity /= norms[:, None]
    return np.clip(similarity, -1, 1, out=similarity)
