"""DeepWalk (Perozzi, Al-Rfou and Skiena 2014): skip-gram with hierarchical softmax on unbiased random walks."""

import harness
from harness import Floats, Graph, embedder


@embedder("deepwalk")
def deepwalk(
    graph: Graph,
    *,
    seed: int,
    dimensions: int = 128,
    walks: int = 10,
    length: int = 40,
    window: int = 10,
    epochs: int = 1,
) -> Floats:
    return harness.node2vec(
        graph,
        seed=seed,
        dimensions=dimensions,
        walks=walks,
        length=length,
        window=window,
        epochs=epochs,
        trainer="gensim",
        hierarchical=True,
    )
