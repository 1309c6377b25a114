"""The genes task beside networkx and gensim."""

from functools import cache

import networkx as nx
import numpy as np
import pytest

import harness
from harness import Dataset, Graph, Modules
from harness.plugins.calls import Trial
from harness.plugins.registry import load_registry


@cache
def generated(size):
    random = np.random.default_rng(0)
    sets = {f"disease {i}": random.choice(size, 20, replace=False).tolist() for i in range(10)}
    return Dataset(Graph.from_edges(nx.powerlaw_cluster_graph(size, 8, 0.3, seed=0).edges), Modules.from_sets(sets))


def rank_all(name, dataset):
    plugin, trial = load_registry().get("ranker", name), Trial(dataset.graph, 0)
    work = trial.prepare(plugin, setting := plugin.setting())
    for genes in dataset.truth.members():
        trial.scores(plugin, setting, work, genes, genes[:0])


def test_rwr(race, data):
    """Every twentieth disease, since the loop over all takes many minutes. Our set-up then counts for more."""
    whole = harness.generate("pathways")
    network, sets = whole.graph.to_networkx(), whole.truth.sets()[::20]
    dataset = Dataset(whole.graph, Modules.from_sets(sets))
    damping = 1 - load_registry().get("ranker", "rwr").setting()["restart"]

    def loop():
        # networkx keeps its own tolerance, which is far looser than ours.
        for genes in sets:
            nx.pagerank(network, damping, dict.fromkeys(genes, 1))

    race(
        f"`rwr`, {len(sets)} diseases of `pathways`",
        ours=lambda: rank_all("rwr", dataset),
        peers={"networkx.pagerank": loop},
    )


def test_rank_for_a_second_gene_list(race, parkinson, gensim_on_parkinson, command, tmp_path):
    nx.write_edgelist(parkinson.to_networkx(), tmp_path / "network.tsv", delimiter="\t", data=False)
    random = np.random.default_rng(0)

    def rank():
        (tmp_path / "genes.txt").write_text("\n".join(random.choice(parkinson.nodes, 60)))
        command("rank", "network.tsv", "--genes", "genes.txt", "--out", "ranked.tsv")

    race("`harness rank`, a second gene list, Parkinson's network", ours=rank, peers=gensim_on_parkinson)


@pytest.mark.parametrize("size", [1000, 10_000, 100_000])
@pytest.mark.parametrize("ranker", ["proximity-blend", "rwr", "diamond", "spl", "ed"])
def test_growth(race, ranker, size):
    dataset = generated(size)
    race(f"{ranker}, 10 diseases, {len(dataset.graph):,} nodes", ours=lambda: rank_all(ranker, dataset), peers={})
