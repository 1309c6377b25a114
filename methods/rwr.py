"""Random walk with restart: the share of its time that a walk from the known genes spends at each gene.

The walk follows weights and directions. At each step it starts again with the chance ``restart``, and always at a gene
that no edge leaves.
"""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING, Annotated

import numpy as np

from harness import Floats, Graph, Ints, Range, ranker

from ._graphs import rescaled

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TOLERANCE = 1e-10


def transitions(graph: Graph) -> csr_array:
    """Column ``j`` holds the chances of the steps from gene ``j``."""
    from scipy.sparse import diags_array

    graph = rescaled(graph)
    return (diags_array(1 / np.where(graph.degrees > 0, graph.strengths, 1)) @ graph.adjacency).T.tocsr()


@ranker("rwr", prepare=transitions)
def rwr(graph: Graph, known: Ints, *, prepared: csr_array, restart: Annotated[float, Range(0.001, 1)] = 0.5) -> Floats:
    start = np.zeros(len(graph))
    start[known] = restart / len(known)
    # Without directions the eigenvalues are real, and Chebyshev's weights at least halve the number of steps.
    radius = 0.0 if graph.directed else 1 - restart
    before, visits, weight = start, start, 1.0
    for step in count():
        after = (1 - restart) * (prepared @ visits) + start
        if np.abs(after - visits).sum() < TOLERANCE * restart:
            break
        before, visits = visits, before + weight * (after - before)
        weight = 1 / (1 - radius**2 * weight / (4 if step else 2))
    # Walks that ended at a dead end start again, which scales all visits alike.
    return np.asarray(np.maximum(after, 0) / after.sum())
