"""The edges that are placed so far, as a hash table for compiled loops."""

from typing import NamedTuple

import numpy as np

from harness.core.compiled import compiled, random_below
from harness.core.types import Ints
from harness.synthetic.membership import share_module

EMPTY = -1


class EdgeSet(NamedTuple):
    """Node i's edges start out in ``table[rows[i]:rows[i + 1]]``.

    ``module`` and ``starts`` are the arguments of ``share_module``. If they are not empty, no edge is within a module.
    """

    table: Ints
    rows: Ints
    directed: bool
    module: Ints
    starts: Ints


@compiled(allocates=False)
def _key(directed: bool, a: int, b: int) -> int:
    """The node that keeps the edge, then the other. Of undirected edges, each node keeps about half."""
    if not directed and (a < b) == ((a ^ b) & 1):
        a, b = b, a
    return np.int64(b) << 32 | np.int64(a)  # type: ignore[return-value]


@compiled(allocates=False)
def _find(table: Ints, rows: Ints, key: int) -> int:
    """The slot that holds the key, or else the empty one where it belongs (linear probing)."""
    node = key >> 32
    slot: int = rows[node] + random_below(key, 0, rows[node + 1] - rows[node])
    while table[slot] != key and table[slot] != EMPTY:
        slot = slot + 1 if slot + 1 < len(table) else 0
    return slot


@compiled(allocates=False)
def add(edges: EdgeSet, a: int, b: int) -> bool:
    """Record an edge, unless it is a loop, is forbidden or is there already."""
    table, rows, directed, module, starts = edges
    if a == b or (len(module) and share_module(module, starts, np.int64(a), np.int64(b))):  # type: ignore[arg-type]
        return False
    key = _key(directed, a, b)
    slot = _find(table, rows, key)
    fresh = table[slot] == EMPTY
    table[slot] = key
    return bool(fresh)


@compiled(allocates=False)
def remove(edges: EdgeSet, a: int, b: int) -> None:
    """Forget an edge. The keys behind it are put in again, so that the gap hides none of them."""
    table, rows = edges.table, edges.rows
    slot = _find(table, rows, _key(edges.directed, a, b))
    table[slot] = EMPTY
    while True:
        slot = slot + 1 if slot + 1 < len(table) else 0
        key = table[slot]
        if key == EMPTY:
            return
        table[slot] = EMPTY
        table[_find(table, rows, key)] = key
