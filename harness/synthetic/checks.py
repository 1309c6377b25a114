"""Refuses parameters that no generator can meet, and measures what one made."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np

from harness.core.errors import InputError
from harness.core.graph import Graph
from harness.core.limits import GB, fits
from harness.core.modules import Modules
from harness.core.types import Bools

MAX_ENDS = 2**31 - 1  # A graph's indices are int32.
BYTES_PER_END = 60
BYTES_PER_NODE = 250


def require_between(name: str, value: Any, low: float, high: float, *, whole: bool = False, why: str = "") -> None:
    """Refuse a parameter that is outside [low, high], or of the wrong type."""
    if not isinstance(value, Integral if whole else Real) or not low <= value <= high:  # type: ignore[operator]
        span = f"from {low:,} up" if math.isinf(high) else f"from {low:,} to {high:,}"
        raise InputError(f"{name} is {value}. Give a {'whole ' if whole else ''}number {span}{why and f' ({why})'}.")


def require_graph(n: int, k: float, maxk: int, t1: float, t2: float, seed: int) -> None:
    """Check the parameters that every generator has."""
    require_between("n", n, 4, MAX_ENDS, whole=True)
    require_between("maxk", maxk, 1, n - 1, whole=True, why="below n")
    require_between("k", k, 1, maxk, why="at most maxk")
    require_between("t1", t1, 0, 10, why="the exponent, without its minus sign")
    require_between("t2", t2, 0, 10, why="the exponent, without its minus sign")
    require_between("seed", seed, 0, math.inf, whole=True)
    require_room(int(n) * float(k), n, "n or k")


def require_room(ends: float, memberships: int, culprits: str) -> None:
    """Refuse a graph that is too large to index or to hold."""
    size = ends * BYTES_PER_END + int(memberships) * BYTES_PER_NODE
    if ends > MAX_ENDS or not fits(size):
        raise InputError(f"this graph is too large: it needs about {size / GB:,.1f} GB. Lower {culprits}.")


def realised(graph: Graph, truth: Modules, inside: Bools) -> dict[str, Any]:
    """What came out, under the names of the parameters. ``inside`` marks the edges whose ends share a module."""
    degrees = np.bincount(graph.adjacency.indices, minlength=len(graph))
    facts = {
        "n": len(graph),
        "edges": graph.edge_count,
        "modules": len(truth),
        "k": float(degrees.mean()),
        "mink": int(degrees.min()),
        "maxk": int(degrees.max()),
        "mu": int(np.count_nonzero(~inside)) / max(len(inside), 1),
        "minc": int(truth.sizes.min()),
        "maxc": int(truth.sizes.max()),
        "on": int(np.count_nonzero(truth.counts > 1)),
    }
    if graph.weighted:
        weights = graph.edges()[2]
        facts["muw"] = float(weights[~inside].sum() / weights.sum())
    return facts
