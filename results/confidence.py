"""How often a node that `bp` gives a confidence is in the right module.

python results/confidence.py results/lfr-hard results/networkit results/blocks
"""

import sys

import numpy as np

from harness.bench.folder import Run
from harness.scoring.mapping import map_modules

BINS = [(0.45, 0.55), (0.65, 0.75), (0.85, 0.95), (0.95, 1.01)]


def nodes_of(folder):
    """Each node's confidence, and whether its module is mapped to its true one."""
    run = Run(folder)
    for row in run.scores.query("method == 'bp'").itertuples():
        found, truth = run.found(row), run.dataset(row.dataset, row.seed).truth
        mapped, partner = map_modules(found, truth), np.full(len(found) + 1, -2)
        partner[mapped.found] = mapped.truth
        yield np.column_stack([found.confidence, partner[found.labels] == truth.labels])


tables = {folder: np.concatenate(list(nodes_of(folder))) for folder in sys.argv[1:]}
print("| graphs |", " | ".join(f"{low}–{min(high, 1)}" for low, high in BINS), "|\n|---" + "|--:" * len(BINS) + "|")
for name, table in {**tables, "all": np.concatenate(list(tables.values()))}.items():
    rights = [table[(low <= table[:, 0]) & (table[:, 0] < high), 1] for low, high in BINS]
    print(f"| {name} |", " | ".join(f"{right.mean():.1%} of {len(right):,}" for right in rights), "|")
