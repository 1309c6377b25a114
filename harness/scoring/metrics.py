"""How well found modules match true ones.

A node that is in no true module is unknown rather than wrong, so it is left out before scoring.
"""

import math

import numpy as np

from harness.core.errors import InputError
from harness.core.modules import Modules
from harness.core.seeds import derive_seed
from harness.core.types import Ints
from harness.scoring.information import nmi_and_ami, overlapping_nmi
from harness.scoring.mapping import Overlaps, best_matching, largest_by, map_modules, overlaps
from harness.scoring.omega import TooEntangled, omega

METRICS = ("micro_f1", "precision", "recall", "ami", "nmi", "ari", "onmi", "omega", "mmr", "geometric_accuracy")


def micro_f1(found: Modules, truth: Modules) -> float:
    """Micro-averaged F1 under the one-to-one mapping of modules with the largest total overlap.

    >>> micro_f1(Modules.from_labels([0, 0, 1, 2]), Modules.from_labels([5, 5, 7, 7]))
    0.75
    """
    found, truth = _known(*_on_same_nodes(found, truth))
    # An unassigned node lowers recall alone; a node in an unmatched module lowers precision too.
    return 2 * map_modules(found, truth).overlap / max(found.memberships + truth.memberships, 1)


def compare(found: Modules, truth: Modules) -> tuple[dict[str, float | None], list[str]]:
    """Each of ``METRICS``, and the reasons why any are None.

    >>> scores, reasons = compare(Modules.from_sets(["abc", "cd"]), Modules.from_sets(["ab", "cd"]))
    >>> scores["precision"], scores["recall"], scores["ari"], reasons
    (0.8, 1.0, None, ['ami, nmi and ari are undefined, since the found modules overlap'])
    """
    scores: dict[str, float | None] = dict.fromkeys(METRICS)
    if not len(truth):
        return scores, ["no metric is defined, since no node is in a true module"]
    found, truth = _on_same_nodes(found, truth)
    sizes = found.sizes[np.bincount(found.module, truth.counts[found.node], len(found)) > 0]
    found, truth = _known(found, truth)
    pairs = overlaps(found, truth)
    hits = int(pairs.shared[best_matching(pairs, pairs.shared)].sum())
    scores["micro_f1"] = 2 * hits / (found.memberships + truth.memberships)
    scores["precision"] = hits / max(found.memberships, 1)
    scores["recall"] = hits / truth.memberships
    scores["onmi"] = overlapping_nmi(found, truth, pairs)
    scores["mmr"] = _matching_ratio(sizes, truth, pairs)
    scores["geometric_accuracy"] = _geometric_accuracy(found, truth, pairs)

    reasons = []
    try:
        scores["omega"] = omega(found, truth, pairs)
    except TooEntangled:
        reasons.append("omega is left out, since too many pairs of nodes share several modules")
    if sides := [name for name, side in (("found", found), ("true", truth)) if side.overlapping]:
        reasons.append(f"ami, nmi and ari are undefined, since the {' and the '.join(sides)} modules overlap")
    else:
        scores["nmi"], scores["ami"] = nmi_and_ami(found, truth, pairs)
        scores["ari"] = scores["omega"]
    return scores, reasons


def chance(truth: Modules, seed: int) -> float:
    """The micro-F1 that needs no graph: the better of one big module and of the truth with its nodes shuffled.

    >>> chance(Modules.from_labels([0] * 9 + [1]), seed=0) >= 0.9
    True
    """
    _, truth = _known(truth, truth)
    order = np.random.default_rng(derive_seed(seed, "chance")).permutation(len(truth.nodes))
    shuffled = Modules.from_memberships(truth.nodes, order[truth.node], truth.module, truth.names)
    return max(micro_f1(Modules.from_labels(np.zeros(len(order))), truth), micro_f1(shuffled, truth))


def agreement(a: Modules, b: Modules) -> float:
    """The share of two results' memberships that their best mapping matches: micro-F1 with neither as the truth.

    >>> agreement(Modules.from_labels([0, 0, 1, 1]), Modules.from_labels([0, 0, 0, 0]))
    0.5
    """
    memberships = a.memberships + b.memberships
    return 2 * map_modules(*_on_same_nodes(a, b)).overlap / memberships if memberships else 1.0


def _matching_ratio(sizes: Ints, truth: Modules, pairs: Overlaps) -> float:
    """Nepusz et al. 2012. As there, the found modules' ``sizes`` include nodes that the truth does not cover."""
    scores = (pairs.shared / sizes[pairs.found]) * (pairs.shared / truth.sizes[pairs.truth])
    return float(scores[best_matching(pairs, scores)].sum() / len(truth))


def _geometric_accuracy(found: Modules, truth: Modules, pairs: Overlaps) -> float:
    sensitivity = largest_by(pairs.truth, pairs.shared, len(truth)).sum() / truth.memberships
    predictive_value = largest_by(pairs.found, pairs.shared, len(found)).sum() / max(pairs.overlap, 1)
    return math.sqrt(sensitivity * predictive_value)


def _on_same_nodes(found: Modules, truth: Modules) -> tuple[Modules, Modules]:
    """Both over the nodes of either: by id, or by position where one has no ids."""
    if found.nodes is truth.nodes or found.nodes == truth.nodes:
        return found, truth
    for plain, other in ((found, truth), (truth, found)):
        if isinstance(plain.nodes, range) and (
            isinstance(other.nodes, range) or set(other.nodes).isdisjoint(plain.nodes)
        ):
            if len(plain.nodes) != len(other.nodes):
                raise InputError(
                    f"there are {len(plain.nodes):,} labels for {len(other.nodes):,} nodes. Give one each."
                )
            return found, truth
    nodes = tuple(dict.fromkeys([*truth.nodes, *found.nodes]))
    return found.aligned(nodes), truth.aligned(nodes)


def _known(found: Modules, truth: Modules) -> tuple[Modules, Modules]:
    """Both over the nodes that are in a true module."""
    known = truth.counts > 0
    if known.all():
        return found, truth
    position, nodes, kept = np.cumsum(known) - 1, range(int(known.sum())), known[found.node]
    return (
        Modules.from_memberships(nodes, position[found.node[kept]], found.module[kept], found.names),
        Modules(nodes, position[truth.node], truth.module, truth.names),
    )
