"""Bayesian planted partition: the posterior of a degree-corrected block model, with a confidence per node."""

import numpy as np

from harness import Graph, Modules, method

from .._checks import require_count
from .._graphs import symmetric
from .inference import infer
from .network import network_of


@method("bp", grid={"coarsen": [True, False]})
def bp(
    graph: Graph, *, seed: int, k: int | None = None, coarsen: bool = True, chains: int = 3, effort: int = 1
) -> Modules:
    """Bayesian planted partition. Infers the number of modules, and gives each node the probability of its module.

    Uses weights, and counts a pair of opposite arcs as a heavier edge. A node with no edge stays unassigned.
    Where modules nest, ``coarsen`` reports the top level; turn it off for the finest, such as protein complexes.
    ``chains`` independent searches vote, and ``effort`` multiplies the length of each.

    >>> cliques = [(a, b) for a in range(15) for b in range(a) if a // 5 == b // 5]
    >>> bp(Graph.from_edges([*cliques, (0, 5), (6, 10), (11, 1)]), seed=0).labels.tolist()
    [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2]
    """
    require_count("bp.chains", chains, least=2)
    require_count("bp.effort", effort)
    if k is not None:
        require_count("k", k)
    graph = symmetric(graph)
    labels, confidence = np.full(len(graph), -1), np.zeros(len(graph))
    linked = np.flatnonzero(graph.degrees)
    if len(linked):
        network = network_of(graph if len(linked) == len(graph) else graph.subgraph(linked))
        labels[linked], confidence[linked] = infer(network, seed, k, coarsen, chains, effort)
    return Modules.from_labels(labels, confidence=confidence)
