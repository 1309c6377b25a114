"""N2V-HC (Wang et al. 2020, doi:10.3389/fbioe.2020.00418): node2vec, average linkage and the dynamic tree cut."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

import harness
from harness import Dendrogram, Floats, Graph, Ints, Modules, average_linkage, cut_tree, method, node2vec

SPLITS = range(5)


@dataclass(frozen=True, eq=False)
class Embedded:
    vectors: Floats
    dendrogram: Dendrogram


def embed_and_link(
    graph: Graph,
    *,
    seed: int,
    dimensions: int = 128,
    walks: int = 10,
    length: int = 80,
    window: int = 10,
    epochs: int = 1,
    negatives: int = 5,
    p: float = 1.0,
    q: float = 1.0,
    trainer: Literal["numba", "gensim"] = "numba",
    normalise: bool = True,
    matrix_free: bool | None = None,
) -> Embedded:
    shape = {"dimensions": dimensions, "walks": walks, "length": length, "window": window, "epochs": epochs}
    vectors = node2vec(graph, seed=seed, negatives=negatives, p=p, q=q, trainer=trainer, hierarchical=False, **shape)
    if normalise and len(graph):
        # A vector's length tells how often walks met the node, and its direction tells where.
        vectors = vectors - vectors.mean(axis=0)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
    return Embedded(vectors, average_linkage(vectors, matrix_free=matrix_free))


@method("n2v-hc", prepare=embed_and_link, grid={"min_module_size": [3, 5, 10, 20, 50, 100, 200], "deep_split": SPLITS})
def n2v_hc(
    graph: Graph,
    *,
    prepared: Embedded,
    min_module_size: int | None = None,
    deep_split: int | None = None,
    pam_respects_dendro: bool = False,
) -> Modules:
    """N2V-HC (Wang et al. 2020): node2vec, average linkage and the dynamic tree cut."""

    @cache
    def cut(size: int, split: int) -> Ints:
        return cut_tree(prepared.dendrogram, size, split, pam_respects_dendro=pam_respects_dendro)

    sizes = [3, 5, 10, 20, 50, 100, 200] if min_module_size is None else [min_module_size]
    cuts = [(size, split) for size in sizes for split in (SPLITS if deep_split is None else [deep_split])]
    best = max(cuts, key=lambda at: harness.modularity(graph, cut(*at))) if len(cuts) > 1 else cuts[0]
    return Modules.from_labels(cut(*best), dendrogram=prepared.dendrogram.merges)
