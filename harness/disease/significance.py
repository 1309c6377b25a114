"""Is a module reached by more loci than chance gives? And the statistic that the N2V-HC paper reports."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control, fisher_exact

from harness.core.modules import Modules
from harness.core.types import Floats, Ints


@dataclass(frozen=True)
class Reach:
    """For each module: how many loci have a gene in it, how many would by chance, and the chance of as many or more."""

    loci: Ints
    expected: Floats
    p: Floats


def degree_bins(degrees: Ints) -> Ints:
    """Each gene's bin. A bin spans whole degrees, and holds at least 100 genes (a tenth of a small network, or 20).

    >>> np.bincount(degree_bins(np.repeat([1, 2, 3, 50], [700, 60, 237, 3]))).tolist()
    [700, 300]
    """
    smallest = np.clip(len(degrees) // 10, 20, 100)
    _, level, counts = np.unique(degrees, return_inverse=True, return_counts=True)
    bins, current, held = np.empty(len(counts), np.int64), 0, 0
    for i, count in enumerate(counts.tolist()):
        bins[i], held = current, held + count
        if held >= smallest:
            current, held = current + 1, 0
    return np.minimum(bins, max(current - 1, 0))[level]  # The few hubs that are left over join the last full bin.


def locus_test(modules: Modules, degrees: Ints, loci: Sequence[Ints]) -> Reach:
    """Compare each module's loci with what genes of the same degrees, drawn locus by locus, would give.

    ``modules`` are over the interactome's genes, and each locus lists the positions of its genes there. A locus counts
    once however many of its genes a module holds, so genes that are neighbours on a chromosome and in the network add
    no evidence. Loci are independent, so their count is Poisson-binomial and needs no sampling.
    """
    bins = degree_bins(degrees)
    bin_sizes = np.bincount(bins)
    held = (csr_array((np.ones(len(bins)), (bins, np.arange(len(bins))))) @ modules.matrix).toarray()
    chances = np.zeros((len(loci), len(modules)))
    for chance, genes in zip(chances, loci, strict=True):
        drawn = np.sort(bins[genes])
        # A locus never holds a gene twice, so each draw leaves one gene fewer in its bin.
        left = bin_sizes[drawn] - (np.arange(len(drawn)) - np.searchsorted(drawn, drawn))
        chance[:] = 1 - np.prod(np.maximum(1 - held[drawn] / left[:, None], 0), axis=0)
    member = np.concatenate(loci)
    starts = np.cumsum([0, *map(len, loci)])
    touching = csr_array((np.ones(len(member)), member, starts), (len(loci), len(bins))) @ modules.matrix
    reached = np.bincount(touching.indices, minlength=len(modules))
    return Reach(reached, chances.sum(axis=0), poisson_binomial_tail(chances, reached))


def poisson_binomial_tail(chances: Floats, observed: Ints) -> Floats:
    """For each column of independent chances, the probability that at least ``observed`` of them come true.

    The tail is summed from its own terms, since one minus the rest would lose everything below 1e-16.

    >>> poisson_binomial_tail(np.array([[0.5], [0.25]]), np.array([2])).tolist()
    [0.125]
    """
    tails = np.ones(len(observed))
    # Columns of a like count go together, so that one huge module does not widen the table of all the others.
    scale = np.frexp(observed)[1]
    for columns in (np.flatnonzero(scale == each) for each in np.unique(scale[observed > 0])):
        at_least = np.zeros((observed[columns].max() + 1, len(columns)))
        at_least[0] = 1
        for chance in chances[:, columns]:
            at_least[1:] += chance * (at_least[:-1] - at_least[1:])
        tails[columns] = at_least[observed[columns], np.arange(len(columns))]
    return np.clip(tails, 0, 1)


def benjamini_hochberg(p: Floats, tests: int = 0) -> Floats:
    """The false discovery rate at each p-value. If there were more ``tests``, the others count as p = 1.

    >>> benjamini_hochberg(np.array([0.01, 0.04]), tests=4).tolist()
    [0.04, 0.08]
    """
    padded = np.pad(np.asarray(p, np.float64), (0, max(tests - len(p), 0)), constant_values=1)
    return np.atleast_1d(false_discovery_control(padded))[: len(p)]


def published_test(sizes: Ints, egenes: Ints, all_nodes: int, all_egenes: int) -> Floats:
    """The paper's p-values: Fisher's two-sided test of eGene counts, against all nodes, SNPs included.

    It takes the genes of one locus for independent evidence, so it finds modules in random genes too.

    >>> f"{published_test(np.array([39]), np.array([20]), 10912, 248)[0]:.2e}"
    '2.94e-23'
    """
    tables = (
        [[hits, all_egenes - hits], [size - hits, all_nodes - all_egenes - size + hits]]
        for size, hits in zip(sizes.tolist(), egenes.tolist(), strict=True)
    )
    return np.array([fisher_exact(table).pvalue for table in tables])
