"""Larger directed networks with annotated modules, downloaded on first use."""

import harness
from harness import Dataset, Graph, Modules, dataset


@dataset("email-eu-core", suites=["real-more"])
def email_eu_core(*, largest_component: bool = False) -> Dataset:
    """Who wrote to whom among 1,005 members of a research institution (SNAP; Yin et al. 2017), in 42 departments."""
    graph = harness.read_graph(harness.download("graphs/email-Eu-core.txt"), directed=True)
    truth = harness.read_modules(harness.download("graphs/email-Eu-core-department-labels.txt"), layout="table")
    return _dataset(graph, truth, largest_component, "Yin et al. 2017; Leskovec et al. 2007")


@dataset("polblogs", suites=["real-more"])
def polblogs(*, largest_component: bool = False) -> Dataset:
    """Links among 1,490 blogs on US politics (Adamic and Glance 2005), in two camps. 266 of them have no link."""
    path = harness.download("graphs/polblogs.gml")
    truth = harness.read_modules(path, attribute="value")
    return _dataset(harness.read_graph(path), truth, largest_component, "Adamic and Glance 2005")


def _dataset(graph: Graph, truth: Modules, largest_component: bool, citation: str) -> Dataset:
    if largest_component:
        graph = graph.subgraph(max(graph.components(), key=len))
    return Dataset(graph, truth.aligned(graph.nodes), {"citation": citation})
