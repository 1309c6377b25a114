"""The table of candidate modules, best first."""

from collections.abc import Hashable

import numpy as np
import pandas

from harness.core.modules import Modules
from harness.core.types import Floats
from harness.disease.integration import Integrated
from harness.disease.selection import Candidates
from harness.disease.significance import benjamini_hochberg, locus_test, published_test

Ranking = tuple[pandas.DataFrame, Modules]


def rank_modules(
    disease: Integrated,
    candidates: Candidates,
    fdr: float = 0.05,
    published: bool = False,
    plain: Ranking | None = None,
) -> Ranking:
    """A row per candidate, and the candidates themselves. Each is named by its rank, from 1.

    Where the disease shaped the candidates, the test is too kind to them. ``plain`` is then the ranking of the
    interactome's own modules, and no candidate does better than its counterpart there.
    """
    modules, interactome = candidates.modules, disease.interactome
    # Genes outside the interactome have no edge but their SNP's, so where they cluster says nothing.
    inside = modules.aligned(interactome.nodes)
    reach = locus_test(inside, interactome.degrees, disease.testable_loci())
    tested = pandas.DataFrame({"loci": reach.loci, "p": reach.p, "expected_loci": reach.expected}, list(inside.names))
    table = (
        tested.reindex(list(modules.names)).fillna({"loci": 0, "p": 1.0, "expected_loci": 0.0}).astype({"loci": int})
    )

    members = [list(map(str, nodes)) for nodes in modules.sets()]
    egenes = [[node for node in nodes if node in disease.locus_of] for nodes in members]
    table.insert(0, "genes", np.array([sum(node not in disease.snps for node in nodes) for nodes in members], int))
    table.insert(1, "egenes", np.array(list(map(len, egenes)), int))
    table.insert(4, "fdr", benjamini_hochberg(table.p.to_numpy(), candidates.tested))
    if plain is not None:
        least_p, least_fdr = _confirmation(egenes, plain)
        table = table.assign(p=np.maximum(table.p, least_p), fdr=np.maximum(table.fdr, least_fdr))
    table.insert(5, "significant", table.fdr <= fdr)
    if published:
        p = published_test(modules.sizes, table.egenes.to_numpy(), len(disease.network), len(disease.locus_of))
        table = table.assign(nodes=modules.sizes, published_p=p, published_fdr=benjamini_hochberg(p))

    order = np.lexsort((-table.egenes.to_numpy(), table.p.to_numpy()))
    names = [str(rank) for rank in range(1, len(order) + 1)]
    table = table.iloc[order].reset_index(drop=True)
    table.insert(0, "module", pandas.Series(names, dtype=str))
    return table, Modules.from_memberships(modules.nodes, modules.node, np.argsort(order)[modules.module], names)


def _confirmation(egenes: list[list[str]], plain: Ranking) -> tuple[Floats, Floats]:
    """For each list of eGenes, the p and the FDR of the module of ``plain`` that holds most of them; 1 if none does."""
    table, modules = plain
    holders: dict[Hashable, list[int]] = {}
    for node, module in zip(modules.node.tolist(), modules.module.tolist(), strict=True):
        holders.setdefault(modules.nodes[node], []).append(module)
    held = ([module for gene in genes for module in holders.get(gene, ())] for genes in egenes)
    best = np.array([np.bincount(each).argmax() if each else -1 for each in held], np.int64)
    return np.append(table.p, 1.0)[best], np.append(table.fdr, 1.0)[best]
