"""Degree-corrected block models, a new graph for each seed: a second family, so that nothing is tuned to LFR alone."""

from typing import Any

import harness
from harness import Dataset, dataset, forwards


@forwards(harness.block_model)
def blocks(*, n: int = 2000, k: float = 16.0, maxk: int = 80, mu: float = 0.3, **rest: Any) -> Dataset:
    """A degree-corrected block model, whose modules differ in size and, by up to spread times, in density."""
    return harness.block_model(n=n, k=k, maxk=maxk, mu=mu, **rest)


for name, defaults in {
    "easy": {"mu": 0.3},
    "medium": {"mu": 0.5},
    "sparse": {"mu": 0.35, "k": 6.0, "maxk": 40},
    "hard": {"mu": 0.65},
}.items():
    dataset(f"blocks-{name}", suites=["blocks"], planted=True, defaults=defaults)(blocks)
