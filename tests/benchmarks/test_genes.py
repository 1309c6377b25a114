"""The genes task beside the libraries that can do the same."""

from functools import cache

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.metrics.pairwise import euclidean_distances

import harness
from harness import Dataset, Graph, Modules
from harness.plugins.registry import load_registry


@cache
def generated(size):
    random = np.random.default_rng(0)
    sets = {f"disease {i}": random.choice(size, 20, replace=False).tolist() for i in range(10)}
    return Dataset(Graph.from_edges(nx.powerlaw_cluster_graph(size, 8, 0.3, seed=0).edges), Modules.from_sets(sets))


def rank_all(name, dataset):
    plugin, graph = load_registry().get("ranker", name), dataset.graph
    setting = {**plugin.setting(), "seed": 0}
    work = plugin.prepare(graph, **plugin.shared_setting(setting))
    for genes in dataset.truth.members():
        plugin.call(graph, genes, **setting, prepared=work, negatives=np.setdiff1d(np.arange(40), genes)[:20])


def peers_of(name, dataset):
    graph, diseases = dataset.graph, dataset.truth.members()
    damping = 1 - load_registry().get("ranker", "rwr").setting()["restart"]

    def on_igraph(function):
        def call():
            network = graph.to_igraph()
            return [function(network, genes.tolist()) for genes in diseases]

        return call

    def by_scikit_network():
        from sknetwork.ranking import PageRank

        model, matrix = PageRank(damping, n_iter=100, tol=1e-10), csr_matrix(graph.adjacency, copy=True)
        return [model.fit_predict(matrix, dict.fromkeys(genes.tolist(), 1)) for genes in diseases]

    def by_networkx():
        """It keeps its own tolerance, which is far looser than ours."""
        return [nx.pagerank(network, damping, dict.fromkeys(genes, 1)) for genes in dataset.truth.sets()]

    network = graph.to_networkx() if name == "rwr" else None
    return {
        "rwr": {
            "igraph": on_igraph(
                lambda network, genes: network.personalized_pagerank(None, False, damping, None, genes)
            ),
            "scikit-network": by_scikit_network,
            "networkx": by_networkx,
        },
        "spl": {"igraph": on_igraph(lambda network, genes: np.mean(network.distances(genes), axis=0))},
        "ed": {
            "scikit-learn": lambda: [
                euclidean_distances(graph.adjacency[genes], graph.adjacency).mean(axis=0) for genes in diseases
            ]
        },
    }.get(name, {})


@pytest.mark.sizes(1000, 10_000, 100_000)
@pytest.mark.parametrize("name", ["rwr", "spl", "ed", "diamond", "neighbours", "proximity-blend"])
def test_rankers(race, name, size):
    dataset, slow = generated(size), name == "proximity-blend" and size > 1000
    race(
        f"`{name}`, ten diseases",
        "genes",
        ours=lambda: rank_all(name, dataset),
        peers=peers_of(name, dataset),
        once=slow,
    )


def test_rwr_on_a_real_network(race, data):
    whole = harness.generate("pathways")
    dataset = Dataset(whole.graph, Modules.from_sets(whole.truth.sets()[::20]))
    given = f"{len(dataset.truth)} diseases of `pathways`"
    race("`rwr`", given, ours=lambda: rank_all("rwr", dataset), peers=peers_of("rwr", dataset))


@pytest.mark.sizes(100, 1000, 10_000)
@pytest.mark.parametrize("name", ["node2vec-sae-svm", "line-sae-svm"])
def test_classifiers(race, name, size):
    dataset = generated(size)
    race(f"`{name}`, ten diseases", "genes", ours=lambda: rank_all(name, dataset), peers={}, once=size > 1000)


def test_rank_for_a_second_gene_list(race, parkinson, gensim_on_parkinson, command, tmp_path):
    nx.write_edgelist(parkinson.to_networkx(), tmp_path / "network.tsv", delimiter="\t", data=False)
    random = np.random.default_rng(0)

    def rank():
        (tmp_path / "genes.txt").write_text("\n".join(random.choice(parkinson.nodes, 60)))
        command("rank", "network.tsv", "--genes", "genes.txt", "--out", "ranked.tsv")

    race("`harness rank`, a second gene list", "Parkinson's network", ours=rank, peers=gensim_on_parkinson)
