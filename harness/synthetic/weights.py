"""The weights of an LFR graph: each node's strength is its degree to the power beta, and muw of it leaves its module."""

import numpy as np

from harness.core.compiled import compiled
from harness.core.graph import Graph
from harness.core.types import Bools, Floats, Ints

MAX_SWEEPS = 30
TOLERANCE = 1e-3
# Both ends of an edge correct it at once, so a full step would overshoot.
DAMPING = 0.8


def with_weights(graph: Graph, inside: Bools, muw: float, beta: float) -> Graph:
    """The graph with positive weights. In a directed one, degrees and strengths count arcs both in and out.

    As in the original program, each node spreads what it lacks evenly over its edges, again and again.
    """
    from scipy.sparse import csr_array

    sources, targets, _ = graph.edges()
    # A node has two accounts: 2i for its edges between modules, and 2i + 1 for those within.
    first, second = 2 * sources + inside, 2 * targets + inside
    edges = np.bincount(first, minlength=2 * len(graph)) + np.bincount(second, minlength=2 * len(graph))
    shares = np.where(edges.reshape(-1, 2) > 0, [muw, 1 - muw], 0.0)
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
    wanted = (shares * edges.reshape(-1, 2).sum(axis=1, keepdims=True) ** float(beta)).ravel()

    weights, held = np.zeros(len(sources)), np.zeros(len(wanted))
    for sweep in range(MAX_SWEEPS):
        steps = (DAMPING if sweep else 0.5) * (wanted - held) / np.maximum(edges, 1)
        held = _spread(weights, first, second, steps)
        if np.abs(wanted - held).sum() < TOLERANCE * wanted.sum():
            break
    # Some nodes cannot have their share (they may have no edge between modules), but the whole graph can.
    between, within = held.reshape(-1, 2).sum(axis=0)
    if between and within:
        weights *= np.where(inside, (1 - muw) / within, muw / between) * wanted.sum()

    matrix = csr_array((weights, (sources, targets)), shape=graph.adjacency.shape)
    return Graph(graph.nodes, matrix if graph.directed else matrix + matrix.T, graph.directed, True)


@compiled
def _spread(weights: Floats, first: Ints, second: Ints, steps: Floats) -> Floats:
    """Move each weight by the steps of its two accounts, but at most halve it. Returns what the accounts then hold."""
    held = np.zeros(len(steps))
    for i in range(len(weights)):
        weights[i] = max(weights[i] + steps[first[i]] + steps[second[i]], weights[i] / 2)
        held[first[i]] += weights[i]
        held[second[i]] += weights[i]
    return held
