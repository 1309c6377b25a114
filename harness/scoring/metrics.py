"""How well found modules match true ones."""

from harness.core.modules import Modules
from harness.scoring.mapping import map_modules


def micro_f1(found: Modules, truth: Modules) -> float:
    """Micro-averaged F1 under the one-to-one mapping of modules with the largest total overlap.

    >>> micro_f1(Modules.from_labels([0, 0, 1, 2]), Modules.from_labels([5, 5, 7, 7]))
    0.75
    """
    return 2 * map_modules(found, truth).overlap / max(found.memberships + truth.memberships, 1)
