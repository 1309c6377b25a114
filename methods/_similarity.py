"""The node similarity of affinity propagation and hierarchical clustering."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from harness import Floats, Ints, compiled, in_threads

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_COLUMNS = 64  # Few enough for a block of walks to stay in the processor's cache.
_ROUNDING = 1e-13


def walk_similarity(matrix: csr_array, steps: int) -> Floats:
    """For a connected undirected graph, the correlation of where walks of ``steps`` steps from two nodes end.

    Each node gets a loop of its mean weight, so that neighbours are alike even without a shared neighbour. The ends'
    distributions are centred on the stationary one and scaled by it, which keeps hubs from making all nodes alike.
    """
    from scipy.sparse import diags_array

    size = matrix.shape[0]
    matrix = matrix + diags_array(matrix.sum(axis=1) / np.diff(matrix.indptr))
    roots = np.sqrt(matrix.sum(axis=1))
    step = (diags_array(1 / roots) @ matrix @ diags_array(1 / roots)).astype(np.float32).tocsr()
    stationary = (roots / np.linalg.norm(roots)).astype(np.float32)
    dense = step.toarray() if 4 * step.nnz > size**2 else None
    similarity = np.empty((size, size), np.float32)

    def centred(ends: Floats) -> Floats:
        return np.asarray(ends - np.outer(stationary, stationary @ ends), order="C")

    def fill(start: int) -> None:
        # The step is symmetric, so the inner products of two walks' ends are one walk of twice the length.
        ends = centred(step[start : start + _COLUMNS].toarray().T)
        for _ in range(2 * steps - 1):
            ends = _multiply(step.indptr, step.indices, step.data, ends) if dense is None else dense @ ends
        similarity[start : start + _COLUMNS] = centred(ends).T

    in_threads(fill, range(0, size, _COLUMNS))
    # In a clique every walk is stationary at once, and what is left is rounding error.
    norms = np.sqrt(np.maximum(similarity.diagonal(), _ROUNDING))
    similarity /= norms
    similarity /= norms[:, None]
    return np.clip(similarity, -1, 1, out=similarity)


@compiled(fastmath={"contract"})
def _multiply(starts: Ints, columns: Ints, values: Floats, block: Floats) -> Floats:
    """A CSR matrix times a dense one. Unlike SciPy's, it is built for this processor and takes four rows at once."""
    result = np.zeros(block.shape, np.float32)
    for row in range(len(block)):
        total, end = result[row], starts[row + 1]
        rest = end - (end - starts[row]) % 4
        for i in range(starts[row], rest, 4):
            a, b, c, d = block[columns[i]], block[columns[i + 1]], block[columns[i + 2]], block[columns[i + 3]]
            p, q, r, s = values[i], values[i + 1], values[i + 2], values[i + 3]
            for j in range(len(total)):
                total[j] += p * a[j] + q * b[j] + r * c[j] + s * d[j]
        for i in range(rest, end):
            a, p = block[columns[i]], values[i]
            for j in range(len(total)):
                total[j] += p * a[j]
    return result
