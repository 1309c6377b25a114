"""Euclidean distance: the mean distance from a gene's row of the adjacency matrix to those of the known genes.

The score is minus that mean. Directions are ignored, and weights are taken as shares of the largest.
"""

import numpy as np

from harness import Floats, Graph, Ints, ranker

from ._graphs import symmetric

_BLOCK_CELLS = 2**20


def squared_lengths(graph: Graph) -> tuple[Graph, Floats]:
    graph = symmetric(graph)
    return graph, graph.adjacency.power(2).sum(axis=1)


@ranker("ed", prepare=squared_lengths)
def ed(graph: Graph, known: Ints, *, prepared: tuple[Graph, Floats]) -> Floats:
    adjacency, squares = prepared[0].adjacency, prepared[1]
    total = np.zeros(len(graph))
    for block in np.array_split(known, min(len(known), 1 + len(known) * len(graph) // _BLOCK_CELLS)):
        distances = ((-2 * adjacency[block]) @ adjacency).toarray()
        distances += squares
        distances += squares[block, None]
        total += np.sqrt(np.maximum(distances, 0, out=distances), out=distances).sum(axis=0)
    return -total / len(known)
