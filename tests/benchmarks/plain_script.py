"""The main job for the first eight methods, as someone would write it on the libraries alone, on every core.

It is given the graphs, and the number of modules where a library wants one, and it scores nothing. It leaves out MCODE
and the tree cut, which no Python library has. All of that is in its favour.
"""

import pickle
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np


def similarity(adjacency):
    matrix = adjacency.toarray()
    matrix += np.diag(matrix.sum(axis=1) / (matrix > 0).sum(axis=1))
    outer = np.outer(*[np.sqrt(matrix.sum(axis=1))] * 2)
    walks = np.linalg.matrix_power(matrix / outer - outer / matrix.sum(), 6)
    return walks / np.sqrt(np.outer(walks.diagonal(), walks.diagonal()))


def as_igraph(adjacency):
    import igraph

    return igraph.Graph.Weighted_Adjacency(adjacency, mode="undirected")


def n2v_hc(adjacency, k):
    from gensim.models import Word2Vec
    from scipy.cluster.hierarchy import fcluster, linkage

    random, total = np.random.default_rng(0), np.concatenate([[0], np.cumsum(adjacency.data)])
    steps = [np.tile(np.arange(adjacency.shape[0]), 10)]
    for _ in range(79):
        low, high = total[adjacency.indptr[steps[-1]]], total[adjacency.indptr[steps[-1] + 1]]
        steps.append(adjacency.indices[np.searchsorted(total, random.uniform(low, high), "right") - 1])
    model = Word2Vec(np.transpose(steps).tolist(), sg=1, vector_size=128, window=10, epochs=1, min_count=0, workers=1)
    return fcluster(linkage(model.wv.vectors, "average"), k, "maxclust")


def ap(adjacency, k):
    from sklearn.cluster import affinity_propagation

    return affinity_propagation(similarity(adjacency), preference=-3, damping=0.85, convergence_iter=20, max_iter=1000)


def hc(adjacency, k):
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    distances = np.sqrt(np.maximum(1 - squareform(similarity(adjacency), checks=False), 0))
    return fcluster(linkage(distances, "ward"), k, "maxclust")


def mcl(adjacency, k):
    import markov_clustering

    return markov_clustering.get_clusters(markov_clustering.run_mcl(adjacency, loop_value=adjacency.max()))


def spectral(adjacency, k):
    from sklearn.cluster import spectral_clustering

    return spectral_clustering(adjacency, n_clusters=k, assign_labels="cluster_qr")


def glay(adjacency, k):
    return as_igraph(adjacency).community_fastgreedy("weight").as_clustering().membership


def leiden(adjacency, k):
    import leidenalg

    return leidenalg.find_partition(
        as_igraph(adjacency), leidenalg.ModularityVertexPartition, weights="weight"
    ).membership


if __name__ == "__main__":
    graphs = pickle.loads(Path(sys.argv[1]).read_bytes())
    with ProcessPoolExecutor() as pool:
        work = product([n2v_hc, ap, mcl, hc, spectral, glay, leiden], reversed(graphs))
        for job in [pool.submit(method, *graph) for method, graph in work]:
            job.result()
