"""Line plots, labelled scatter plots and their legends."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from markupsafe import Markup

from harness.reporting.axes import Axes
from harness.reporting.svg import MUTED, Drawing, colour, element, polyline, text, text_width

# Shapes tell series apart in print, and for readers who cannot tell the colours apart.
_SHAPES = (
    "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0 -7.2 0z",
    "m-3.2 -3.2h6.4v6.4h-6.4z",
    "m0 -4.4l4.2 7.4h-8.4z",
    "m0 -4.4l4.4 4.4l-4.4 4.4l-4.4 -4.4z",
    "m0 4.4l4.2 -7.4h-8.4z",
)
Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Point:
    """A mean, which is NaN where there is none. It is hollow if some of its jobs failed."""

    x: Any
    y: float
    deviation: float = math.nan
    hollow: bool = False


def marker(x: float, y: float, series: int, hollow: bool = False, hint: str = "") -> Markup:
    shape, hints = f"M{x:.1f} {y:.1f}{_SHAPES[series % len(_SHAPES)]}", [element("title", hint)] if hint else []
    return element("path", *hints, d=shape, fill="#fff" if hollow else colour(series), stroke=colour(series))


def line_plot(axes: Axes, lines: dict[int, Sequence[Point]], names: Sequence[str], x_name: str, y_name: str) -> Drawing:
    """A line for each series, broken where it has no score, with bars of one deviation either way."""
    marks = axes.marks(x_name, y_name)
    for series, points in lines.items():
        for missing, group in groupby(points, lambda point: math.isnan(point.y)):
            if missing:
                continue
            run = [(axes.across(point.x), axes.up(point.y), point) for point in group]
            marks.append(polyline([(x, y) for x, y, _ in run], colour(series), stroke_width=1.5))
            for x, y, point in run:
                if point.deviation > 0:
                    ends = (axes.up(point.y + sign * point.deviation) for sign in (-1, 1))
                    bar = [(x, min(max(end, axes.top), axes.bottom)) for end in ends]
                    marks.append(polyline(bar, colour(series), opacity=0.5))
                marks.append(marker(x, y, series, point.hollow, f"{names[series]}: {point.y:.3f}"))
    return Drawing(axes.right + 20, axes.bottom + 44, marks)


def with_legend(drawing: Drawing, names: Sequence[str]) -> Drawing:
    """The drawing, with the series' names to its right."""
    marks, left = [drawing.at(0, 0)], drawing.width + 4
    for series, name in enumerate(names):
        y = 34 + 17 * series
        stroke = polyline([(left, y), (left + 24, y)], colour(series), stroke_width=1.5)
        marks += [stroke, marker(left + 12, y, series), text(left + 30, y, name)]
    return Drawing(left + 36 + text_width(*names), max(drawing.height, 34 + 17 * len(names)), marks)


def scatter_plot(axes: Axes, points: dict[int, Point], names: Sequence[str], x_name: str, y_name: str) -> Drawing:
    """Named points, with a dashed step through those that no other beats by being both further left and higher."""
    places = {series: (axes.across(point.x), axes.up(point.y)) for series, point in points.items()}
    front: list[tuple[float, float]] = []
    for x, y in sorted(place for series, place in places.items() if not points[series].hollow):
        if not front or y < front[-1][1]:
            front += [(x, front[-1][1]), (x, y)] if front else [(x, y)]
    marks = [*axes.marks(x_name, y_name), polyline(front, MUTED, stroke_dasharray="4 3", opacity=0.6)]
    width = axes.right + text_width(*names) + 16
    taken = [(x - 5, y - 5, x + 5, y + 5) for x, y in places.values()]
    for series, (x, y) in places.items():
        bounds = (axes.left + 2, 0, width, axes.bottom - 2)
        box = _free_box(x, y, text_width(names[series]), taken, bounds, leading=(x, y) in front)
        taken.append(box)
        nearest = (min(max(x, box[0]), box[2]), min(max(y, box[1]), box[3]))
        if math.dist(nearest, (x, y)) > 9:
            marks.append(polyline([(x, y), nearest], colour(series), stroke_width=0.7))
        edge, anchor = (box[0], None) if box[0] > x else (box[2], "end") if box[2] < x else (x, "middle")
        marks.append(text(edge, box[1] + 7, names[series], anchor))
    marks += [marker(x, y, series, points[series].hollow) for series, (x, y) in places.items()]
    return Drawing(max(axes.right + 20, *(box[2] + 4 for box in taken)), axes.bottom + 44, marks)


def _free_box(x: float, y: float, width: float, taken: Sequence[Box], bounds: Box, leading: bool) -> Box:
    """The nearest place for a point's name that covers no point and no other name, or else the one to its right."""
    corners = [(x + 8, y - 7), (x - 8 - width, y - 7), (x - width / 2, y - 21), (x - width / 2, y + 7)]
    if leading:  # The dashed line takes up the right and the underside.
        corners = [corners[i] for i in (1, 2, 0, 3)]
    for step in range(1, 20):
        corners += [(left, y - 7 + sign * 14 * step) for sign in (-1, 1) for left in (x + 12, x - 12 - width)]
    for left, top in corners:
        right, bottom = left + width, top + 14
        inside = left >= bounds[0] and top >= bounds[1] and right <= bounds[2] and bottom <= bounds[3]
        if inside and not any(left < box[2] and box[0] < right and top < box[3] and box[1] < bottom for box in taken):
            return left, top, right, bottom
    return x + 8, y - 7, x + 8 + width, y + 7
