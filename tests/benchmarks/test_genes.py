"""The genes task beside networkx and gensim."""

from functools import cache
from itertools import cycle

import networkx as nx
import numpy as np
import pytest

import harness
from harness import Dataset, Graph, Modules
from harness.plugins.calls import Trial
from harness.plugins.registry import load_registry
from harness_datasets.diseases import menche, pathways


@cache
def generated(size):
    random = np.random.default_rng(0)
    sets = {f"disease {i}": random.choice(size, 20, replace=False).tolist() for i in range(10)}
    return Dataset(Graph.from_edges(nx.powerlaw_cluster_graph(size, 8, 0.3, seed=0).edges), Modules.from_sets(sets))


def load(name, real, request):
    if name != "real":
        return generated({"tiny": 100, "usual": 10_000, "tenfold": 100_000}[name])
    request.getfixturevalue("data")
    return real()


def rank_all(name, dataset):
    plugin, trial = load_registry().get("ranker", name), Trial(dataset.graph, 0)
    work = trial.prepare(plugin, setting := plugin.setting())
    for genes in dataset.truth.members():
        trial.scores(plugin, setting, work, genes, genes[:0])


@pytest.mark.parametrize("name", ["tiny", "real"])
def test_rwr_for_every_disease(race, name, request):
    dataset = load(name, pathways, request)
    network, sets = dataset.graph.to_networkx(), dataset.truth.sets()
    damping = 1 - load_registry().get("ranker", "rwr").setting()["restart"]

    def loop():
        # networkx keeps its own tolerance, which is far looser than ours.
        for genes in sets:
            nx.pagerank(network, damping, dict.fromkeys(genes, 1))

    race(f"RWR, {len(sets)} diseases", ours=lambda: rank_all("rwr", dataset), peers={"networkx.pagerank": loop})


@pytest.mark.parametrize("name", ["tiny", "real"])
def test_rank_for_a_second_gene_list(race, name, request, tmp_path):
    dataset, path = load(name, menche, request), tmp_path / "network.tsv"
    nx.write_edgelist(dataset.graph.to_networkx(), path, delimiter="\t", data=False)
    lists = cycle(dataset.truth.sets())
    harness.rank(path, next(lists))
    race(
        f"rank, a further gene list, {len(dataset.graph):,} nodes",
        ours=lambda: harness.rank(path, next(lists), out=tmp_path / "ranked.tsv", threads=1),
        peers={"gensim's skip-gram": lambda: harness.node2vec(dataset.graph, trainer="gensim")},
    )


@pytest.mark.parametrize("name", ["tiny", "usual", "tenfold"])
@pytest.mark.parametrize("ranker", ["proximity-blend", "rwr", "diamond", "spl", "ed"])
def test_growth(race, ranker, name):
    dataset = load(name, None, None)
    race(f"{ranker}, 10 diseases, {len(dataset.graph):,} nodes", ours=lambda: rank_all(ranker, dataset), peers={})
