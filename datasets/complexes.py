"""Weighted protein networks of yeast, with the complexes of CYC2008 as overlapping, partial truth.

They are downloaded on first use. A complex counts if at least ``min_size`` of its proteins are in the network.
"""

import harness
from harness import Dataset, InputError, Modules, dataset


@dataset("collins", suites=["complexes"])
def collins(*, min_size: int = 3) -> Dataset:
    """The yeast network of Collins et al. 2007 (1,622 proteins), against the complexes of CYC2008."""
    return _yeast("collins2007.txt", "Collins et al. 2007", min_size)


@dataset("gavin", suites=["complexes"])
def gavin(*, min_size: int = 3) -> Dataset:
    """The yeast network of Gavin et al. 2006 (1,855 proteins), against the complexes of CYC2008."""
    return _yeast("gavin2006_socioaffinities_rescaled.txt", "Gavin et al. 2006", min_size)


@dataset("krogan-core", suites=["complexes"])
def krogan_core(*, min_size: int = 3) -> Dataset:
    """The core yeast network of Krogan et al. 2006 (2,708 proteins), against the complexes of CYC2008."""
    return _yeast("krogan2006_core.txt", "Krogan et al. 2006", min_size)


@dataset("krogan-extended", suites=["complexes"])
def krogan_extended(*, min_size: int = 3) -> Dataset:
    """The extended yeast network of Krogan et al. 2006 (3,672 proteins), against the complexes of CYC2008."""
    return _yeast("krogan2006_extended.txt", "Krogan et al. 2006", min_size)


def _yeast(file: str, citation: str, min_size: int) -> Dataset:
    graph = harness.read_graph(harness.download(f"complexes/{file}"))
    complexes = harness.read_modules(harness.download("complexes/CYC2008_complexes.txt"), layout="lines")
    complexes = complexes.aligned(graph.nodes)
    largest = complexes.sizes.max()
    if not 1 <= min_size <= largest:
        raise InputError(f"min_size is {min_size}. Give a number from 1 to {largest}, the largest complex's size.")
    keep = (complexes.sizes >= min_size)[complexes.module]
    truth = Modules.from_memberships(graph.nodes, complexes.node[keep], complexes.module[keep])
    return Dataset(graph, truth, {"citation": f"{citation}; complexes of CYC2008"})
