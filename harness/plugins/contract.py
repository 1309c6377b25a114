"""The graphs that every method, ranker and embedder must take."""

from itertools import combinations

import numpy as np

from harness.core.graph import Graph, numbered


def usual_graph() -> Graph:
    """Four noisy modules of 15: no two runs of a method that ignores its seed are likely to agree on it."""
    sources, targets = np.triu_indices(60, 1)
    chance = np.where(sources // 15 == targets // 15, 0.35, 0.1)
    drawn = np.random.default_rng(0).random(len(chance)) < chance
    return Graph.from_positions(numbered(60), sources[drawn], targets[drawn])


def awkward_graphs() -> dict[str, Graph]:
    """By what is awkward about each."""
    cliques = [edge for first in (0, 5, 10) for edge in combinations(range(first, first + 5), 2)]
    ring = [*cliques, (4, 5), (9, 10), (14, 0)]
    return {
        "separate components and a lone node": Graph.from_edges(cliques, nodes=[15]),
        "weights from 1e-6 to 1e6": Graph.from_edges((a, b, 10.0 ** ((a + b) % 13 - 6)) for a, b in ring),
        "directions, with dead ends": Graph.from_edges(cliques, directed=True),
        "weights and directions": Graph.from_edges(((a, b, 1 + a % 3) for a, b in ring), directed=True),
        "a star": Graph.from_edges((0, leaf) for leaf in range(1, 20)),
        "a complete graph": Graph.from_edges(combinations(range(8), 2)),
        "one edge": Graph.from_edges([(0, 1)]),
        "no edges": Graph.from_edges([], nodes=range(4)),
        "one node": Graph.from_edges([], nodes=[0]),
    }
