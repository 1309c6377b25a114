import networkx as nx
import numpy as np
import pytest

from harness import Graph, InputError, line
from harness.core.threads import use_threads


def test_first_order_joins_neighbours_and_second_order_those_that_share_them():
    # Two complete bipartite graphs: 0 and 1 share every neighbour, and are not linked; 0 and 10 are linked.
    network = nx.disjoint_union(*[nx.complete_bipartite_graph(10, 10)] * 2)
    first, second = np.hsplit(line(Graph.from_edges(network.edges), dimensions=32, samples=2000), 2)
    assert first[0] @ first[10] > first[0] @ first[30] + 0.5
    assert second[0] @ second[1] > max(second[0] @ second[10], second[0] @ second[20]) + 0.3


def test_weights_alone_can_make_modules():
    edges = [(i, j, 100 if i // 10 == j // 10 else 1) for i, j in nx.complete_graph(30).edges]
    vectors = line(Graph.from_edges(edges), dimensions=16)
    nearest = np.argsort(-vectors @ vectors.T, axis=1)[:, :10]
    assert (nearest // 10 == np.arange(30)[:, None] // 10).all()


def test_a_sink_has_one_half_and_an_isolated_node_none():
    vectors = line(Graph.from_edges([(0, 1)], nodes=range(3), directed=True), dimensions=5)
    assert vectors.shape == (3, 5)
    assert (vectors**2).sum(axis=1) == pytest.approx([2, 1, 0])


def test_the_seed_decides_and_threads_do_not():
    graph, results = Graph.from_edges(nx.karate_club_graph().edges), []
    for threads, seed in ((1, 0), (2, 0), (1, 1)):
        with use_threads(threads):
            results.append(line(graph, seed=seed, dimensions=8).tobytes())
    assert results[0] == results[1] != results[2]


def test_one_dimension_cannot_be_halved():
    with pytest.raises(InputError, match="dimensions is 1"):
        line(Graph.from_edges([(0, 1)]), dimensions=1)
