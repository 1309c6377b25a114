"""LFR benchmark graphs (Lancichinetti and Fortunato 2009), a new one for each seed."""

from typing import Any

import harness
from harness import Dataset, dataset, forwards


@forwards(harness.lfr)
def lfr(*, n: int = 1000, k: float = 20.0, maxk: int = 50, mu: float | None = None, **rest: Any) -> Dataset:
    """An LFR graph: power-law degrees and module sizes, with the share mu of each node's edges between modules."""
    return harness.lfr(n=n, k=k, maxk=maxk, mu=0.3 if mu is None and rest.get("muw") is None else mu, **rest)


def _add(name: str, suite: str, **defaults: Any) -> None:
    dataset(name, suites=[suite], planted=True, defaults=defaults)(lfr)


# The settings of the N2V-HC paper (Wang et al. 2020).
for n, k, maxk in [(100, 10.0, 30), (500, 10.0, 50), (1000, 20.0, 100), (2000, 30.0, 200)]:
    _add(f"lfr-{n}", "lfr", n=n, k=k, maxk=maxk, muw=0.5, directed=True, weighted=True)

for name, n, k, minc, maxc, mu in [
    ("1000-small", 1000, 20.0, 10, 50, 0.70),
    ("1000-small", 1000, 20.0, 10, 50, 0.75),
    ("1000", 1000, 20.0, 20, 100, 0.70),
    ("2000", 2000, 10.0, 20, 100, 0.50),
    ("2000", 2000, 10.0, 20, 100, 0.60),
    ("5000", 5000, 20.0, 20, 100, 0.70),
    ("5000", 5000, 20.0, 20, 100, 0.75),
]:
    _add(f"lfr-hard-{name}-{mu:.2f}", "lfr-hard", n=n, k=k, minc=minc, maxc=maxc, mu=mu)

for tenths in range(1, 9):
    _add(f"lfr-mixing-{tenths / 10}", "lfr-mixing", minc=20, maxc=100, mu=tenths / 10)

for on, om in [(100, 2), (100, 4), (300, 2), (500, 2)]:
    _add(f"lfr-overlap-{on}x{om}", "lfr-overlap", minc=20, maxc=100, mu=0.3, on=on, om=om)

dataset("lfr-custom", planted=True)(lfr)
