"""Several chains from each kind of start, and the choice between what they find."""

import numpy as np

from harness import Floats, Ints, derive_seed, in_threads, note

from .chain import Plan, run_chain
from .network import Network
from .votes import Consensus, consensus

CONVINCING = 0.25  # Agreement of chains from single nodes that makes a start from a few large modules needless.
MEANINGLESS = 0.1  # Agreement that chains reach on random graphs.
WHOLE = 0.9  # A component with this share of the edges is the graph itself, and no module of it.


def infer(network: Network, seed: int, k: int | None, coarsen: bool, chains: int, effort: int) -> tuple[Ints, Floats]:
    """A module and a confidence for each node."""

    def attempt(from_nodes: bool) -> Consensus:
        plan = Plan(from_nodes, k, coarsen, effort)
        seeds = [derive_seed(seed, "bp", from_nodes, chain) for chain in range(chains)]
        return consensus(
            in_threads(lambda own: run_chain(network, plan, own), seeds), network.components, k is not None
        )

    found = attempt(from_nodes=True)
    if found.agreement < CONVINCING:
        # Small modules grow from single nodes, but large sparse ones give no local sign of themselves.
        found = max(found, attempt(from_nodes=False), key=lambda each: each.agreement)
    if found.agreement >= MEANINGLESS or k is not None:
        return found.labels, found.confidence
    whole = np.bincount(network.components, network.degrees) >= WHOLE * len(network.neighbours)
    if whole.any():
        note("bp found no more structure than a random graph has")
    return network.components, 1.0 - whole[network.components]
