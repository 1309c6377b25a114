"""How alike modules are, by the direction that their nodes' vectors share."""

import numpy as np
from scipy.cluster.hierarchy import linkage

from harness.core.modules import Modules
from harness.core.types import Floats


def eigenfeature(vectors: Floats) -> Floats:
    """The first principal component of a module's vectors, with its nodes as the variables: a value per dimension.

    As with an eigengene, each node's vector is standardised first, and the sign is that of their mean.
    """
    centred = vectors - vectors.mean(axis=1, keepdims=True, dtype=np.float64)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), np.finfo(float).tiny)
    component: Floats = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    return -component if component @ centred.sum(axis=0) < 0 else component


def module_dendrogram(modules: Modules, vectors: Floats) -> Floats | None:
    """Average linkage of the modules, in SciPy's form, at 1 − Pearson's r between their eigen-features."""
    if len(modules) < 2 or vectors.shape[1] < 3:
        return None
    features = np.array([eigenfeature(vectors[members]) for members in modules.members()])
    return np.asarray(linkage(features, "average", metric="correlation"))
