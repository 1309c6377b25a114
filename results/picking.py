"""How good the method is that a rule picks without the truth, on each graph of some runs that have one.

python results/picking.py results/main results/lfr-hard results/blocks results/real
"""

import sys

import numpy as np
import pandas

from harness.bench.folder import Run
from harness.scoring.metrics import agreement


def picks(folder):
    run = Run(folder)
    for _, rows in run.scores.dropna(subset="micro_f1").groupby(["dataset", "seed"]):
        found = [run.found(row) for row in rows.itertuples()]
        alike = [np.mean([agreement(one, other) for other in found if other is not one]) for one in found]
        rows = rows.assign(agreement=alike).set_index("method")
        rules = {
            "`bp`, always": "bp",
            "highest modularity": rows.modularity.idxmax(),
            "highest agreement": rows.agreement.idxmax(),
            "the best, known from the truth": rows.micro_f1.idxmax(),
        }
        yield {rule: rows.micro_f1[method] for rule, method in rules.items()}


means = pandas.DataFrame({folder: pandas.DataFrame(picks(folder)).mean() for folder in sys.argv[1:]})
print("| rule |", " | ".join(means), "|\n|---" + "|--:" * len(means.columns) + "|")
for rule, row in means.iterrows():
    print(f"| {rule} |", " | ".join(f"{value:.3f}" for value in row), "|")
