"""The inner loop of negative sampling: one row's steps of gradient descent against rows that stand still."""

from importlib import import_module

import numpy as np

from harness.core.compiled import Deferred, compiled
from harness.core.types import Floats, Ints

GROUP = 4
"""A step takes this many partners and as many noise rows, whose products then share one pass over the row."""

_LINE = 16  # The numbers in a cache line.

_step = Deferred(lambda: import_module("harness.embedding.simd").step)
prefetch = Deferred(lambda: import_module("harness.embedding.simd").prefetch)


def aligned_rows(rows: int, dimensions: int) -> Floats:
    """Zeros whose rows are padded to whole cache lines, and start on one. The padding stays zero in training."""
    width = -(-dimensions // _LINE) * _LINE
    flat = np.zeros(rows * width + _LINE, np.float32)
    offset = -flat.ctypes.data % 64 // 4
    return flat[offset : offset + rows * width].reshape(rows, width)


@compiled(allocates=False)
def descend(
    moving: Floats,
    node: int,
    fixed: Floats,
    partners: Ints,
    count: int,
    pool: Ints,
    drawn: int,
    weight: np.float32,
    rate: np.float32,
) -> int:
    """Pull a row toward ``count`` partners, and push it from as many of the pool. Returns the place in the pool."""
    last, zero = count - 1, np.float32(0)
    for at in range(0, count, GROUP):
        for ahead in range(at + GROUP, min(at + 2 * GROUP, count)):
            prefetch(fixed, partners[ahead])
        if drawn + GROUP > len(pool):
            drawn = 0
        # The last group may be short. It then repeats a partner, at the rate 0.
        near = partners[at], partners[min(at + 1, last)], partners[min(at + 2, last)], partners[min(at + 3, last)]
        noise = pool[drawn], pool[drawn + 1], pool[drawn + 2], pool[drawn + 3]
        b, c, d = rate if at + 1 < count else zero, rate if at + 2 < count else zero, rate if at + 3 < count else zero
        _step(moving, node, fixed, (*near, *noise), (rate, b, c, d, weight * rate, weight * b, weight * c, weight * d))
        drawn += GROUP
    return drawn
