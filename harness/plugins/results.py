"""Checks what a plugin returned, and says what is wrong with it in its author's terms."""

from collections.abc import Mapping, Sized
from typing import Any

import numpy as np

from harness.core.graph import Graph
from harness.core.modules import Modules
from harness.core.types import Floats


class ContractError(Exception):
    """A plugin returned something other than what its kind must."""


def as_modules(result: Any, graph: Graph) -> Modules:
    """A method's labels or ``Modules``, over the positions of the graph that it was given."""
    size = len(graph)
    if isinstance(result, Modules):
        if result.confidence is not None and result.confidence.shape != (len(result.nodes),):
            raise ContractError(f"returned {len(result.confidence)} confidences for {len(result.nodes)} nodes")
        if result.nodes not in (range(size), graph.nodes):
            for name in map(str, result.nodes):
                if name not in graph.positions:
                    raise ContractError(f'returned the node "{name}", which is not in the graph')
        return result.on(graph.nodes)
    labels = _numbers(result, size, "label", dimensions=1)
    if not np.isfinite(labels).all() or (labels != np.round(labels)).any() or (labels < -1).any():
        raise ContractError("returned labels that are not whole numbers from 0 up (or -1, for unassigned)")
    return Modules.from_labels(labels)


def as_scores(result: Any, graph: Graph) -> Floats:
    """A ranker's score per node."""
    scores = _numbers(result, len(graph), "score", dimensions=1).astype(np.float64)
    if np.isnan(scores).any():
        raise ContractError("returned a score that is NaN; give a gene that cannot be scored the lowest score")
    return scores


def as_vectors(result: Any, graph: Graph) -> Floats:
    """An embedder's row per node."""
    vectors = _numbers(result, len(graph), "vector", dimensions=2)
    if not np.isfinite(vectors).all():
        raise ContractError("returned a vector that holds NaN or infinity")
    return vectors


def _numbers(result: Any, size: int, noun: str, dimensions: int) -> Floats:
    wanted = f"one {noun} per node, in the order of graph.nodes"
    if not isinstance(result, Sized) or isinstance(result, Mapping | str | set):
        raise ContractError(f"returned {type(result).__name__}, not {wanted}")
    try:
        array = np.asarray(result)
    except ValueError:
        array = np.array(None)
    if array.ndim != dimensions or array.dtype.kind not in "biuf":
        raise ContractError(f"returned something other than numbers that give {wanted}")
    if len(array) != size:
        raise ContractError(f"returned {len(array):,} {noun}s for {size:,} nodes")
    return array.astype(np.int64) if array.dtype.kind == "b" else array
