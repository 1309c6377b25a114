"""Which gene sets a module holds more of than chance gives."""

import numpy as np
import pandas
from scipy.stats import hypergeom

from harness.core.modules import Modules
from harness.disease.significance import benjamini_hochberg

COLUMNS = ["module", "gene_set", "overlap", "set_genes", "module_genes", "fold", "p", "fdr", "genes"]


def enrich(modules: Modules, gene_sets: Modules, top: int = 50) -> pandas.DataFrame:
    """Each module's ``top`` gene sets by Fisher's one-sided test, with the FDR over all the sets.

    Both are over the same nodes, which are the background.

    >>> module = Modules.from_sets([[0, 1]], nodes=range(5))
    >>> enrich(module, Modules.from_sets({"pair": [0, 1]}, nodes=range(5))).p.round(6).tolist()
    [0.1]
    """
    background, set_sizes = len(modules.nodes), gene_sets.sizes
    rows = []
    for name, members in zip(modules.names, modules.members(), strict=True):
        held = gene_sets.matrix[members].tocsc()
        overlaps = np.diff(held.indptr)
        touched = np.flatnonzero(overlaps)
        # Thousands of sets have the same size and overlap, and the tail is the costly part.
        cases, case = np.unique(overlaps[touched] * (background + 1) + set_sizes[touched], return_inverse=True)
        hits, sizes = np.divmod(cases, background + 1)
        p = hypergeom.sf(hits - 1, background, sizes, len(members))[case]
        fdr = benjamini_hochberg(p, len(gene_sets))
        for i in np.argsort(p, kind="stable")[:top].tolist():
            j = touched[i]
            genes = ", ".join(str(modules.nodes[g]) for g in members[held.indices[held.indptr[j] : held.indptr[j + 1]]])
            fold = overlaps[j] * background / (set_sizes[j] * len(members))
            rows.append((name, gene_sets.names[j], overlaps[j], set_sizes[j], len(members), fold, p[i], fdr[i], genes))
    return pandas.DataFrame(rows, columns=COLUMNS)
