"""The inner loop of negative sampling: one row's steps of gradient descent against rows that stand still."""

import numpy as np

from harness.core.compiled import compiled
from harness.core.types import Floats, Ints

GROUP = 4
"""A step takes this many partners and as many noise rows, whose products then share one pass over the row."""

_LANES = 16
_REACH, _CELLS = 8.0, 2048
_LOGISTIC = (1 / (1 + np.exp(-np.linspace(-_REACH, _REACH, _CELLS + 1)))).astype(np.float32)


def aligned_rows(rows: int, dimensions: int) -> Floats:
    """Zeros whose rows are padded to whole cache lines, and start on one. The padding stays zero in training."""
    width = -(-dimensions // _LANES) * _LANES
    flat = np.zeros(rows * width + _LANES, np.float32)
    offset = -flat.ctypes.data % 64 // 4
    return flat[offset : offset + rows * width].reshape(rows, width)


@compiled(inline="always", fastmath=True)
def _logistic(x: np.float32) -> np.float32:
    cell = min(
        max(x * np.float32(_CELLS / _REACH / 2) + np.float32(_CELLS / 2 + 0.5), np.float32(0)), np.float32(_CELLS)
    )
    return np.float32(_LOGISTIC[np.uint32(cell)])


@compiled(fastmath=True)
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
    zero, one = np.float32(0), np.float32(1)
    for at in range(0, count, GROUP):
        if drawn + GROUP > len(pool):
            drawn = 0
        last = count - 1
        a, b, c, d = partners[at], partners[min(at + 1, last)], partners[min(at + 2, last)], partners[min(at + 3, last)]
        e, f, g, h = pool[drawn], pool[drawn + 1], pool[drawn + 2], pool[drawn + 3]
        drawn += GROUP
        sa = sb = sc = sd = se = sf = sg = sh = zero
        for i in range(moving.shape[1]):
            x = moving[node, i]
            sa += x * fixed[a, i]
            sb += x * fixed[b, i]
            sc += x * fixed[c, i]
            sd += x * fixed[d, i]
            se += x * fixed[e, i]
            sf += x * fixed[f, i]
            sg += x * fixed[g, i]
            sh += x * fixed[h, i]
        rb, rc, rd = (
            rate if at + 1 < count else zero,
            rate if at + 2 < count else zero,
            rate if at + 3 < count else zero,
        )
        sa, sb, sc, sd = (
            rate * (one - _logistic(sa)),
            rb * (one - _logistic(sb)),
            rc * (one - _logistic(sc)),
            rd * (one - _logistic(sd)),
        )
        se, sf, sg, sh = (
            weight * rate * _logistic(se),
            weight * rb * _logistic(sf),
            weight * rc * _logistic(sg),
            weight * rd * _logistic(sh),
        )
        for i in range(moving.shape[1]):
            moving[node, i] += (sa * fixed[a, i] + sb * fixed[b, i] + sc * fixed[c, i] + sd * fixed[d, i]) - (
                se * fixed[e, i] + sf * fixed[f, i] + sg * fixed[g, i] + sh * fixed[h, i]
            )
    return drawn
