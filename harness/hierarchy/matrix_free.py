"""Average linkage on squared distances, exactly, in memory linear in the points.

The mean squared distance between two branches is ``square[a] + square[b] - 2 centre[a] · centre[b]``, where ``square``
is the mean squared length of a branch's points. Each branch lists a few nearest others, found by matrix products, and
a bound that no unlisted one is below. Merging only averages distances, so the list holds until all of it is past the
bound. Each round merges every two branches that are each other's nearest.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from harness.core.compiled import compiled
from harness.core.threads import in_threads
from harness.core.types import Floats, Ints

_LISTED = 12
_ROWS, _COLUMNS = 256, 1024


class _Branches(NamedTuple):
    centre: Floats
    square: Floats
    size: Floats
    height: Floats
    parent: Ints  # a retired point's successor; itself while it stands for a branch
    listed: Ints
    bound: Floats
    nearest: Ints  # -1 where the list must be made again
    gap: Floats


def matrix_free_merges(points: Floats) -> tuple[Ints, Floats]:
    """The pairs that merge, children before parents, and their heights."""
    size = len(points)
    tree = _Branches(
        points.copy(),
        np.einsum("ij,ij->i", points, points),
        np.ones(size),
        np.zeros(size),
        np.arange(size),
        np.zeros((size, _LISTED), np.int64),
        np.zeros(size),
        np.full(size, -1),
        np.zeros(size),
    )
    alive, rounds = np.arange(size), []
    pool, centres = alive, tree.centre
    while len(alive) > 1:
        if len(alive) < 0.9 * len(pool):  # Retired rows stay in the product until dropping them is worth a copy.
            pool, centres = alive, tree.centre[alive]
        stale = alive[tree.nearest[alive] < 0]
        squares = np.where(tree.parent[pool] == pool, tree.square[pool], np.inf)
        blocks = [stale[first : first + _ROWS] for first in range(0, len(stale), _ROWS)]
        in_threads(partial(_relist, tree, pool, centres, squares), blocks)
        other = tree.nearest[alive]
        chosen = (tree.nearest[other] == alive) & (alive < other)
        chosen[np.argmin(tree.gap[alive])] |= not chosen.any()  # Ties can make a cycle in which no two agree.
        pairs = np.column_stack([alive[chosen], other[chosen]])
        alive = np.setdiff1d(alive, pairs[:, 1], assume_unique=True)
        _merge(tree, pairs, alive)
        centres[np.searchsorted(pool, pairs[:, 0])] = tree.centre[pairs[:, 0]]
        rounds.append((pairs, tree.height[pairs[:, 0]]))
    return np.concatenate([pairs for pairs, _ in rounds]), np.concatenate([heights for _, heights in rounds])


def _relist(tree: _Branches, pool: Ints, centres: Floats, squares: Floats, rows: Ints) -> None:
    listed = np.repeat(rows[:, None], _LISTED, axis=1)
    values = np.full(listed.shape, np.inf, centres.dtype)
    scaled = -2 * tree.centre[rows]
    for first in range(0, len(pool), _COLUMNS):
        part = slice(first, first + _COLUMNS)
        _keep_least(scaled @ centres[part].T, squares[part], pool[part], rows, listed, values)
    tree.listed[rows], tree.nearest[rows] = listed, listed[:, 0]
    tree.gap[rows], tree.bound[rows] = values[:, 0] + tree.square[rows], values[:, -1] + tree.square[rows]


@compiled
def _keep_least(products: Floats, squares: Floats, columns: Ints, rows: Ints, listed: Ints, values: Floats) -> None:
    for i in range(len(rows)):
        product, worst, nearer = products[i], values[i, -1], 0
        for j in range(len(product)):  # This count is vectorised, and spares most rows the branching loop.
            nearer += product[j] + squares[j] < worst
        for j in range(len(product) if nearer else 0):
            value = product[j] + squares[j]
            if value < worst and columns[j] != rows[i]:
                at = _LISTED - 1
                while at > 0 and values[i, at - 1] > value:
                    values[i, at], listed[i, at] = values[i, at - 1], listed[i, at - 1]
                    at -= 1
                values[i, at], listed[i, at] = value, columns[j]
                worst = values[i, -1]


@compiled(fastmath={"reassoc", "contract"})
def _merge(tree: _Branches, pairs: Ints, alive: Ints) -> None:
    centre, square, size, height, parent, listed, bound, nearest, gap = tree
    changed = np.zeros(len(parent), np.bool_)
    for row in range(len(pairs)):
        a, b = pairs[row, 0], pairs[row, 1]
        share = size[b] / (size[a] + size[b])
        for i in range(centre.shape[1]):
            centre[a, i] += share * (centre[b, i] - centre[a, i])
        square[a] += share * (square[b] - square[a])
        height[a] = max(np.sqrt(max(gap[a], 0.0)), height[a], height[b])
        size[a] += size[b]
        parent[b], nearest[a], changed[a], changed[b] = a, -1, True, True
    for a in alive:
        if changed[a] or not changed[nearest[a]]:
            continue
        nearest[a], gap[a] = -1, bound[a]
        for at in range(_LISTED):
            b = listed[a, at]
            while parent[b] != b:
                b = parent[b]
            listed[a, at] = b
            product = centre[a, 0] * centre[b, 0]
            for i in range(1, centre.shape[1]):
                product += centre[a, i] * centre[b, i]
            if b != a and square[a] + square[b] - 2 * product <= gap[a]:
                nearest[a], gap[a] = b, square[a] + square[b] - 2 * product
