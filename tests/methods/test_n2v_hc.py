import networkx as nx
import numpy as np
import pytest

import harness
from harness import Dataset


@pytest.mark.parametrize("seed", range(8))
def test_three_cliques_in_a_ring_are_three_modules(seed):
    found = harness.cluster(nx.ring_of_cliques(3, 6), "n2v-hc", seed=seed)
    assert sorted(map(sorted, found.sets())) == [list(range(first, first + 6)) for first in (0, 6, 12)]


def test_a_size_that_is_given_holds():
    assert harness.cluster(harness.generate("football").graph, "n2v-hc", min_module_size=15).sizes.min() >= 15


def test_the_dendrogram_is_over_the_nodes_as_they_are_given():
    merges = harness.cluster(nx.ring_of_cliques(3, 6), "n2v-hc").dendrogram
    pairs = merges[merges[:, 1] < 18, :2].astype(int)
    assert len(pairs) >= 3
    assert (pairs[:, 0] // 6 == pairs[:, 1] // 6).all()


@pytest.mark.parametrize(
    ("size", "published", "seeds"), [(100, 0.615, 5), (500, 0.496, 1), (1000, 0.62, 1), (2000, 0.682, 1)]
)
def test_reaches_the_published_scores(data, size, published, seeds):
    folder = data / "oracle_lfr" / f"weighted_directed_N{size}"
    made = Dataset(
        harness.read_graph(folder / "network.dat", directed=True), harness.read_modules(folder / "community.dat")
    )
    found = [harness.cluster(made.graph, "n2v-hc", k=len(made.truth), seed=seed) for seed in range(seeds)]
    assert np.mean([harness.micro_f1(each, made.truth) for each in found]) >= published
