"""Each method beside its library called directly. Both sides start from arrays and end with modules."""

import shutil
import subprocess
from functools import cache

import igraph
import networkx as nx
import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_matrix
from scipy.spatial.distance import squareform

import harness
from harness import Graph
from harness.plugins.registry import load_registry
from harness_methods.mcl import looped

SIZES = {"small": 200, "usual": 2_000, "tenfold": 20_000}
# Methods, or peers, that hold a matrix of all pairs.
DENSE_SIZES = {"small": 100, "usual": 500, "tenfold": 5_000}
KINDS = ["planted", "weighted-directed", "hubs", "components", "dense"]


def cases(test):
    return pytest.mark.parametrize("kind", KINDS)(pytest.mark.parametrize("scale", SIZES)(test))


@cache
def make(kind, size):
    """A graph, and a sensible number of modules for it."""
    if kind == "hubs":
        return Graph.from_edges(nx.powerlaw_cluster_graph(size, 4, 0.5, seed=0).edges), 10
    if kind == "components":
        parts = [nx.connected_watts_strogatz_graph(25, 6, 0.2, seed=seed) for seed in range(size // 25)]
        return Graph.from_edges(nx.disjoint_union_all(parts).edges), len(parts)
    degree = min(size // 10, 60) if kind == "dense" else min(size // 10, 15)
    if kind == "weighted-directed":
        made = harness.lfr(n=size, k=degree, maxk=3 * degree, muw=0.4, weighted=True, directed=True)
    else:
        made = harness.lfr(n=size, k=degree, maxk=3 * degree, mu=0.4)
    return made.graph, len(made.truth)


def ours(name, graph, k=None):
    plugin = load_registry().get("method", name)
    setting = {**plugin.setting(), "seed": 0}

    def call():
        prepared = plugin.prepare(graph, **plugin.shared_setting(setting)) if plugin.prepare else None
        return plugin.call(graph, **setting, prepared=prepared, k=k)

    return call


def on_igraph(graph, function):
    sources, targets, weights = graph.edges()
    pairs = np.column_stack([sources, targets])
    return lambda: function(
        igraph.Graph(len(graph), pairs.tolist(), directed=graph.directed), weights.tolist() if graph.weighted else None
    )


def dense_similarity(graph):
    """The similarity of ap and hc, as a NumPy user would write it."""
    graph = graph.undirected()
    matrix = graph.adjacency.toarray() + np.diag(graph.strengths / graph.degrees)
    roots = np.sqrt(matrix.sum(axis=1))
    outer = np.outer(roots, roots)
    walks = np.linalg.matrix_power(matrix / outer - outer / matrix.sum(), 6)
    return walks / np.sqrt(np.outer(walks.diagonal(), walks.diagonal()))


IGRAPH = {
    "glay": lambda network, weights: network.community_fastgreedy(weights).as_clustering().membership,
    "walktrap": lambda network, weights: network.community_walktrap(weights).as_clustering().membership,
    "louvain": lambda network, weights: network.community_multilevel(weights).membership,
    "label-propagation": lambda network, weights: network.community_label_propagation(weights).membership,
}


@cases
@pytest.mark.parametrize("name", IGRAPH)
def test_igraph_methods(race, name, kind, scale):
    graph, _ = make(kind, SIZES[scale])
    peers = {"igraph": on_igraph(graph.undirected(), IGRAPH[name])}
    race(f"{name}, {kind}, {len(graph):,} nodes", ours=ours(name, graph), peers=peers, rounds=3)


@cases
def test_leiden(race, kind, scale):
    import leidenalg

    def direct(network, weights):
        return leidenalg.find_partition(network, leidenalg.RBConfigurationVertexPartition, weights=weights, seed=0)

    graph, _ = make(kind, SIZES[scale])
    peers = {"leidenalg": on_igraph(graph, direct)}
    race(f"leiden, {kind}, {len(graph):,} nodes", ours=ours("leiden", graph), peers=peers, rounds=3)


@cases
def test_infomap(race, kind, scale):
    import infomap

    graph, _ = make(kind, SIZES[scale])
    links = np.column_stack(graph.undirected().edges())
    peers = {"infomap": lambda: infomap.run(links, two_level=True, num_trials=10, seed=1).modules()}
    race(f"infomap, {kind}, {len(graph):,} nodes", ours=ours("infomap", graph), peers=peers, rounds=1)


@cases
def test_ecg(race, kind, scale):
    pytest.importorskip("partition_igraph")
    graph, _ = make(kind, SIZES[scale])
    peers = {"partition-igraph": on_igraph(graph.undirected(), igraph.Graph.community_ecg)}
    race(f"ecg, {kind}, {len(graph):,} nodes", ours=ours("ecg", graph), peers=peers, rounds=1)


@cases
def test_mcl(race, kind, scale, tmp_path):
    import markov_clustering as library

    graph, _ = make(kind, SIZES[scale])
    peers = {}
    if scale != "tenfold":  # Its unpruned expansion would fill the memory.
        matrix = csr_matrix(looped(graph))
        peers["markov-clustering"] = lambda: library.get_clusters(library.run_mcl(matrix, loop_value=0))
    if program := shutil.which("mcl"):
        np.savetxt(tmp_path / "edges", np.column_stack(graph.undirected().edges()), fmt="%d\t%d\t%g")
        command = [program, "edges", "--abc", "-I", "2", "-o", "modules"]
        peers["mcl program"] = lambda: subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    race(f"mcl, {kind}, {len(graph):,} nodes", ours=ours("mcl", graph), peers=peers, rounds=1)


@cases
def test_mcode(race, kind, scale):
    def weigh(network, _):
        """MCODE's first stage alone, so a lower bound on a whole MCODE over igraph."""
        parts = map(network.induced_subgraph, network.neighborhood())
        cores = ((part, np.array(part.coreness())) for part in parts)
        return [
            core.max() * part.induced_subgraph(np.flatnonzero(core == core.max())).density() for part, core in cores
        ]

    graph, _ = make(kind, SIZES[scale])
    peers = {"node weights by igraph": on_igraph(graph.undirected(), weigh)}
    race(f"mcode, {kind}, {len(graph):,} nodes", ours=ours("mcode", graph), peers=peers, rounds=3)


@cases
def test_ap(race, kind, scale):
    from sklearn.cluster import affinity_propagation

    graph, _ = make(kind, DENSE_SIZES[scale])
    options = {"preference": -3, "damping": 0.85, "convergence_iter": 20, "max_iter": 1000, "random_state": 0}
    peers = {"scikit-learn": lambda: affinity_propagation(dense_similarity(graph), **options)}
    race(f"ap, {kind}, {len(graph):,} nodes", ours=ours("ap", graph), peers=peers, rounds=1)


@cases
def test_hc(race, kind, scale):
    graph, k = make(kind, DENSE_SIZES[scale])

    def direct():
        distances = np.sqrt(np.maximum(1 - squareform(dense_similarity(graph), checks=False), 0))
        return fcluster(linkage(distances, "ward"), k, "maxclust")

    race(f"hc, {kind}, {len(graph):,} nodes", ours=ours("hc", graph, k), peers={"SciPy": direct}, rounds=3)


@cases
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_spectral(race, kind, scale):
    from sklearn.cluster import spectral_clustering

    graph, k = make(kind, DENSE_SIZES[scale])
    matrix, options = graph.undirected().adjacency, {"n_clusters": k, "assign_labels": "cluster_qr", "random_state": 0}
    peers = {
        f"scikit-learn, {solver}": lambda s=solver: spectral_clustering(matrix.copy(), eigen_solver=s, **options)
        for solver in ("arpack", "lobpcg")
    }
    race(f"spectral, {kind}, {len(graph):,} nodes", ours=ours("spectral", graph, k), peers=peers, rounds=1)


@cases
def test_n2v_kmeans(race, kind, scale):
    from sklearn.cluster import KMeans

    graph, k = make(kind, DENSE_SIZES[scale])

    def direct():
        return KMeans(k, n_init=10).fit_predict(harness.node2vec(graph.undirected(), seed=0, trainer="gensim"))

    peers = {"gensim and scikit-learn": direct}
    race(f"n2v-kmeans, {kind}, {len(graph):,} nodes", ours=ours("n2v-kmeans", graph, k), peers=peers, rounds=1)


@cases
def test_slpa(race, kind, scale):
    algorithms = pytest.importorskip("cdlib.algorithms")
    graph, _ = make(kind, DENSE_SIZES[scale])
    network = graph.undirected().to_networkx()
    peers = {"cdlib": lambda: algorithms.slpa(network, t=100, r=0.2)}
    race(f"slpa, {kind}, {len(graph):,} nodes", ours=ours("slpa", graph), peers=peers, rounds=1)
