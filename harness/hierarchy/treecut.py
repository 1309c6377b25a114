"""The Dynamic Hybrid tree cut (Langfelder, Zhang and Horvath 2008)."""

import numpy as np

from harness.core.errors import InputError
from harness.core.modules import Modules
from harness.core.ranges import Range
from harness.core.types import Ints
from harness.hierarchy.branches import Criteria, find_branches
from harness.hierarchy.linkage import Dendrogram
from harness.hierarchy.outliers import assign_outliers

CORE_SCATTER = (0.64, 0.73, 0.82, 0.91, 0.95)
"""For each ``deep_split``, the loosest core that a module may have, as a share of the tree's height."""


def cut_tree(
    tree: Dendrogram,
    min_module_size: int = 20,
    deep_split: int = 2,
    *,
    cut_height: float | None = None,
    max_core_scatter: float | None = None,
    min_gap: float | None = None,
    pam_stage: bool = True,
    pam_respects_dendro: bool = False,
) -> Ints:
    """A label per point, from 0 for the largest module, or -1.

    A module is a branch that is large enough, has a tight core, and joins the rest well above it. A higher
    ``deep_split`` (0 to 4) asks for less of both, and so gives more modules; ``max_core_scatter`` and ``min_gap`` set
    the two shares themselves. Heights are measured from the tree's 5th percentile to ``cut_height``, by default 99% of
    the way to its top. ``pam_stage`` then assigns the points that are left.

    >>> from harness import average_linkage
    >>> cut_tree(average_linkage([[0], [1], [2.5], [4], [20], [21], [23]]), min_module_size=3).tolist()
    [0, 0, 0, 0, 1, 1, 1]
    """
    Range(1).require("min_module_size", min_module_size)
    if deep_split not in range(len(CORE_SCATTER)):
        raise InputError(f"deep_split is {deep_split}. Give a whole number from 0 to 4.")
    heights = tree.merges[:, 2]
    if len(heights) < min_module_size:
        return np.full(len(tree.points), -1)
    floor, top = float(heights[max(round(0.05 * len(heights)), 1) - 1]), float(heights[-1])
    cut = floor + 0.99 * (top - floor) if cut_height is None else min(float(cut_height), top)
    if np.count_nonzero(heights <= cut) < min_module_size:
        return np.full(len(tree.points), -1)
    usual = CORE_SCATTER[int(deep_split)]
    scatter = usual if max_core_scatter is None else max_core_scatter
    gap = (1 - usual) * 3 / 4 if min_gap is None else min_gap
    needs = Criteria(int(min_module_size), floor, cut, floor + scatter * (cut - floor), gap * (cut - floor))
    found = find_branches(tree.points, tree.merges, needs, tree.matrix_free)
    labels = assign_outliers(tree, found, cut, pam_respects_dendro) if pam_stage else found.module
    return Modules.from_labels(labels).labels
