"""One Markov chain: a search with merges and splits, while the parameters are learned, and then samples."""

from dataclasses import dataclass

import numpy as np

from harness import Ints

from .borders import compact
from .model import Model, detectable, first_guess, learn, tally
from .nesting import coarsen
from .network import Network
from .regroup import merge, resize, split
from .sampler import sample

SWEEPS = 7  # Between two updates of the parameters.
WARM_STEPS, SEARCH_ROUNDS, SETTLE_STEPS, KEPT_STEPS = 2, 7, 5, 6
MOST_ROUNDS = 40
FIRST_MODULES = 4  # Per component, in a start from large modules.
# A high regularity sharpens modules that are nearly right, but would freeze a search.
SEARCH_REGULARITY, FINAL_REGULARITY = 1.5, 3.0
# In units of the cohesion at which modules become detectable. A chain that has yet to find them would learn a lower
# one, at which it never could.
FINE_COHESION, COARSE_COHESION = 0.9, 1.3
FINE_MARGIN, COARSE_MARGIN = 1.0, 1.2


@dataclass(frozen=True)
class Plan:
    """``from_nodes`` starts with a module per node, in place of a few random ones."""

    from_nodes: bool
    k: int | None
    coarsen: bool
    effort: int


def run_chain(network: Network, plan: Plan, seed: int) -> Ints:
    """Samples of the posterior, a row of labels each."""
    rng, size = np.random.default_rng(seed), len(network.degrees)
    least = detectable(network) * (FINE_COHESION if plan.from_nodes else COARSE_COHESION)
    margin = FINE_MARGIN if plan.from_nodes else COARSE_MARGIN

    def step(
        labels: Ints, model: Model, regularity: float | None, alike: bool = False, pinned: bool = False
    ) -> tuple[Ints, Model]:
        """Learn the parameters, unless ``regularity`` (its upper limit) is None, and then sweep."""
        counts = tally(network, labels)
        if regularity is not None:
            model = learn(network, counts, least, regularity, alike)
        return sample(network, labels, counts, model, SWEEPS * plan.effort, int(rng.integers(2**62)), pinned), model

    if plan.from_nodes:
        labels, model = np.arange(size, dtype=np.uint32), first_guess(network, max(least, 0.3))
    else:
        labels = compact(network.components * FIRST_MODULES + rng.integers(FIRST_MODULES, size=size))
        model = first_guess(network, least)
    for _ in range(WARM_STEPS * (1 if plan.from_nodes else 4)):
        labels = compact(step(labels, model, None)[0][-1])

    regularity, steady = SEARCH_REGULARITY if plan.from_nodes else 1.0, 0
    for _ in range(MOST_ROUNDS):
        before = int(labels.max()) + 1
        for regroup in (False, True):
            if regroup:
                labels = split(network, merge(network, labels, model, margin), model, rng)
            history, model = step(labels, model, regularity, alike=2 * steady < SEARCH_ROUNDS)
            labels = compact(history[-1])
        # A round counts once the number of modules has stopped changing fast; twice, if hardly a node moves.
        if 0.85 < (labels.max() + 1) / before < 1.15:
            steady += 2 if (history[0] == history[-1]).mean() > 0.9 else 1
        if steady >= SEARCH_ROUNDS:
            break

    if plan.coarsen:
        top = coarsen(network, labels)
        labels = top if plan.k is None or top.max() + 1 >= plan.k else labels
    if plan.k is not None:
        labels = resize(network, labels, model, plan.k, rng)

    kept = []
    for at in range(SETTLE_STEPS + KEPT_STEPS):
        if plan.k is None and at < SETTLE_STEPS and at % 2:
            labels = merge(network, labels, model, margin)
        history, model = step(labels, model, FINAL_REGULARITY, pinned=plan.k is not None)
        labels = history[-1].copy()
        if at < SETTLE_STEPS:
            labels = compact(labels)
        else:
            kept.append(history[:: 2 * plan.effort].copy())
    return np.vstack(kept)
