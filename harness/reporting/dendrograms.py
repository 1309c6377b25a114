"""A dendrogram, over bands that colour its leaves by module."""

from collections.abc import Mapping
from itertools import groupby

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from harness.core.types import Floats
from harness.reporting.axes import Axes, Scale, linear
from harness.reporting.svg import FAINT, INK, Drawing, colour, element, text, text_width


def leaf_order(merges: Floats) -> list[int]:
    """The leaves of a dendrogram in SciPy's form, from left to right.

    >>> leaf_order(np.array([[0, 2, 1.0, 2], [1, 3, 2.0, 3]]))
    [1, 0, 2]
    """
    size, children = len(merges) + 1, merges[:, :2].astype(int).tolist()
    leaves, waiting = [], [2 * size - 2]
    while waiting:
        if (branch := waiting.pop()) < size:
            leaves.append(branch)
        else:
            waiting += reversed(children[branch - size])
    return leaves


def draw_tree(merges: Floats, axes: Axes, hang: float, thickness: float) -> Markup:
    """The tree's lines. A leaf hangs this far below its first merge, but not below 0."""
    size = len(merges) + 1
    across = [axes.across(place + 0.5) for place in np.argsort(leaf_order(merges)).tolist()]
    ups: list[float] = []
    path = []
    for one, other, height in merges[:, :3].tolist():
        i, j = int(one), int(other)
        start, end = (ups[k - size] if k >= size else axes.up(max(height - hang, 0)) for k in (i, j))
        ups.append(axes.up(height))
        across.append((across[i] + across[j]) / 2)
        path.append(f"M{across[i]:.1f} {start:.1f}V{ups[-1]:.1f}H{across[j]:.1f}V{end:.1f}")
    return element("path", d=Markup("".join(path)), fill="none", stroke=INK, stroke_width=thickness)


def draw_dendrogram(merges: Floats, bands: Mapping[str, ArrayLike], *, width: float = 960) -> Drawing:
    """The tree, and under it a named band for each array of a label per leaf; -1 is white."""
    order, heights = leaf_order(merges), merges[:, 2]
    size, left = len(order), max(58, text_width(*bands) + 10)
    # Drawn down to 0, thousands of leaves would fill the plot.
    hang = 0.04 * float(np.ptp(heights) or heights[0]) if size > 1 else 0.0
    reach = [max(heights.min() - hang, 0), heights.max()] if size > 1 else []
    axes = Axes(Scale(lambda place: place / size, {}), linear(reach), width - left - 10, 240, left)
    tree = draw_tree(merges, axes, hang, 0.9 if size < 300 else 0.6)
    marks, top = [*axes.marks("", "height"), tree], axes.bottom + 8
    for name, labels in bands.items():
        marks += [text(left - 7, top + 9, name, "end"), _band(np.asarray(labels)[order].tolist(), axes, top)]
        top += 22
    return Drawing(width, top, marks)


def _band(labels: list[int], axes: Axes, top: float) -> Markup:
    start = 0
    paths: dict[int, list[str]] = {}
    for label, run in groupby(labels):
        end = start + len(list(run))
        paths.setdefault(label, []).append(f"M{axes.across(start):.2f} {top:.1f}v18H{axes.across(end):.2f}v-18z")
        start = end
    runs = [element("path", d=Markup("".join(parts)), fill=colour(label)) for label, parts in paths.items()]
    frame = element("rect", x=axes.left, y=top, width=axes.width, height=18, fill="none", stroke=FAINT)
    return element("g", frame, *runs, shape_rendering="crispEdges")
