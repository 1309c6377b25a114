"""Louvain (Blondel et al. 2008): modularity optimisation by moving nodes, then merging modules, level by level."""

from harness import Graph, method

from ._checks import require_positive
from ._graphs import RESOLUTIONS, for_igraph, symmetric


@method("louvain", grid={"resolution": RESOLUTIONS})
def louvain(graph: Graph, *, resolution: float = 1.0) -> list[int]:
    """Multilevel modularity optimisation. Uses weights; ignores directions.

    A higher ``resolution`` gives smaller modules.
    """
    require_positive("louvain.resolution", resolution)
    network, weights = for_igraph(symmetric(graph))
    return list(network.community_multilevel(weights, resolution=resolution).membership)
