"""Products of a graph's sparse matrix with blocks of dense columns, in single precision."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from harness import Floats, Ints, compiled

if TYPE_CHECKING:
    from scipy.sparse import csr_array

COLUMNS = 64
"""Few enough for a block to stay in the processor's cache."""


def normalised(matrix: csr_array, strengths: Floats) -> csr_array:
    """Each entry over the roots of its two ends' strengths."""
    scale = 1 / np.sqrt(strengths)
    values = np.repeat(scale, np.diff(matrix.indptr)) * matrix.data * scale[matrix.indices]
    return type(matrix)((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def times(matrix: csr_array, block: Floats) -> Floats:
    """``matrix @ block``. Unlike SciPy's product, it is built for this processor and takes four rows at once."""
    return _multiply(matrix.indptr, matrix.indices, matrix.data, np.ascontiguousarray(block))


@compiled(fastmath={"contract"})
def _multiply(starts: Ints, columns: Ints, values: Floats, block: Floats) -> Floats:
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
