import numpy as np
import pytest
from scipy.stats import chi2

from harness import Graph
from harness.embedding.walks import END, Walks


def random_graph(size, density, directed, weighted):
    random = np.random.default_rng(size)
    sources, targets = np.nonzero(random.random((size, size)) < density)
    weights = random.uniform(0.2, 5, len(sources)) if weighted else None
    return Graph.from_positions(list(map(str, range(size))), sources, targets, weights, directed=directed)


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.25, 4), (4, 0.25), (200, 0.0001), (0.01, 200), (30, 30)])
@pytest.mark.parametrize(("size", "directed", "weighted"), [(8, 0, 0), (8, 1, 1), (20, 0, 1), (20, 1, 0)])
def test_steps_have_the_exact_transition_probabilities(size, directed, weighted, p, q):
    graph = random_graph(size, 0.45, directed, weighted)
    walks = Walks.on(graph, seed=1, walks=300, length=60, p=p, q=q)
    steps = walks.between(0, len(walks))
    before, node, after = (steps[:, i : 58 + i][steps[:, 2:] != END] for i in range(3))
    seen = np.bincount((before * size + node) * size + after, minlength=size**3).reshape(size, size, size)

    weight = graph.adjacency.toarray()
    bias = np.where(np.eye(size), 1 / p, np.where(weight > 0, 1, 1 / q))
    exact = bias[:, None, :] * weight[None, :, :]
    expected = seen.sum(axis=2, keepdims=True) * exact / np.maximum(exact.sum(axis=2, keepdims=True), 1e-300)
    assert not seen[expected == 0].any()
    large = expected >= 5
    statistic = ((seen - expected)[large] ** 2 / expected[large]).sum()
    assert chi2.sf(statistic, large.sum() - large.any(axis=2).sum()) > 1e-4
    assert abs(seen[~large].sum() - expected[~large].sum()) <= 5 * expected[~large].sum() ** 0.5 + 1


@pytest.mark.parametrize(("p", "q"), [(200, 0.0001), (0.0001, 200), (200, 200)])
def test_walks_cross_two_hubs_of_twenty_thousand(p, q):
    graph = Graph.from_edges([(0, 1), *((hub, leaf) for hub in (0, 1) for leaf in range(2, 20_002))])
    steps = Walks.on(graph, seed=0, walks=1, p=p, q=q).between(0, len(graph))
    assert graph.adjacency[steps[:, :-1].ravel(), steps[:, 1:].ravel()].all()


def test_a_walk_ends_where_no_arc_leaves():
    walks = Walks.on(Graph.from_edges([(0, 1), (1, 2)], directed=True), seed=0, walks=1, length=4, p=2)
    assert sorted(walks.between(0, 3).tolist()) == [[0, 1, 2, END], [1, 2, END, END], [2, END, END, END]]
