"""Scales from data to pixels, and the axes that show them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from markupsafe import Markup

from harness.reporting.svg import FAINT, MUTED, element, polyline, text, text_width


@dataclass(frozen=True)
class Scale:
    """``share`` takes a value to its place between 0 and 1, and ``ticks`` names some values."""

    share: Callable[[Any], float]
    ticks: Mapping[Any, str]


def linear(values: Iterable[float]) -> Scale:
    """A scale over the values, widened to round numbers.

    >>> list(linear([0.13, 0.92]).ticks.values())
    ['0.0', '0.2', '0.4', '0.6', '0.8', '1.0']
    """
    finite = [value for value in values if math.isfinite(value)] or [0.0]
    low, high = min(finite), max(finite)
    if math.isclose(low, high, abs_tol=1e-12):
        low, high = low - (abs(low) / 10 or 0), high + (abs(high) / 10 or 1)
    power = 10.0 ** math.floor(math.log10((high - low) / 7))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 7 + 1e-9)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    digits = max(0, -math.floor(math.log10(step) + 1e-9))
    ticks = {i * step: f"{i * step:,.{digits}f}" for i in range(first, last + 1)}
    return Scale(lambda value: (value / step - first) / (last - first), ticks)


def logarithmic(values: Iterable[float]) -> Scale:
    """A scale over positive values, widened to powers of ten.

    >>> list(logarithmic([0.03, 4]).ticks.values())
    ['0.01', '0.1', '1', '10']
    """
    powers = [math.log10(value) for value in values]
    first = math.floor(min(powers))
    last = max(math.ceil(max(powers)), first + 1)
    ticks = {10.0**power: f"{10.0**power:,g}" for power in range(first, last + 1, 1 + (last - first) // 8)}
    return Scale(lambda value: (math.log10(value) - first) / (last - first), ticks)


def swept(values: Sequence[str]) -> Scale:
    """A scale for the values of a sweep, as text: linear or logarithmic, whichever spaces them more evenly.

    Values that are not all numbers are evenly spaced, in the order given.

    >>> [round(swept(["2", "20", "200"]).share(value), 2) for value in ("2", "20", "200")]
    [0.06, 0.5, 0.94]
    """
    try:
        numbers = [float(value) for value in values]
    except ValueError:
        numbers = [math.nan]
    numeric = all(map(math.isfinite, numbers)) and len(set(numbers)) == len(values) > 1
    if numeric:
        names = [f"{number:,.10g}" for number in numbers]
        choices = [numbers, [math.log(number) for number in numbers]] if min(numbers) > 0 else [numbers]
    else:
        names, choices = list(values), [[float(i) for i in range(len(values))]]
    shares = max(map(_shares, choices), key=lambda shares: round(_smallest_gap(shares), 6))
    places = {value: 0.06 + 0.88 * share for value, share in zip(values, shares, strict=True)}
    ticks: dict[str, str] = {}
    # Of numbers that crowd together only the first is named; every word is.
    last, crowded = -1.0, max(0.55 / len(values), 0.07) if numeric else 0
    for value, name in sorted(zip(values, names, strict=True), key=lambda tick: places[tick[0]]):
        if places[value] - last >= crowded:
            ticks[value], last = name, places[value]
    return Scale(places.__getitem__, ticks)


def _shares(numbers: Sequence[float]) -> list[float]:
    low, high = min(numbers), max(numbers)
    return [(number - low) / (high - low) if high > low else 0.5 for number in numbers]


def _smallest_gap(shares: Sequence[float]) -> float:
    return min((after - before for before, after in pairwise(sorted(shares))), default=1.0)


@dataclass(frozen=True)
class Axes:
    """The plotting area of a panel. The margins to its left and below it hold the ticks and the axes' names."""

    x: Scale
    y: Scale
    width: float = 380
    height: float = 240
    left: float = 58
    top: float = 10

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def across(self, value: Any) -> float:
        return self.left + self.width * self.x.share(value)

    def up(self, value: float) -> float:
        return self.bottom - self.height * self.y.share(value)

    def marks(self, x_name: str, y_name: str) -> list[Markup]:
        marks = []
        for value, words in self.y.ticks.items():
            y = self.up(value)
            marks.append(polyline([(self.left, y), (self.right, y)], FAINT))
            marks.append(text(self.left - 7, y, words, "end", fill=MUTED))
        for value, words in self.x.ticks.items():
            x = self.across(value)
            marks.append(polyline([(x, self.bottom), (x, self.bottom + 4)], MUTED))
            marks.append(text(x, self.bottom + 14, words, "middle", fill=MUTED))
        offset = max(48, text_width(*self.y.ticks.values()) + 16)
        turned = f"translate({max(self.left - offset, 8):.1f} {self.top + self.height / 2:.1f}) rotate(-90)"
        return [
            *marks,
            polyline([(self.left, self.top), (self.left, self.bottom), (self.right, self.bottom)], MUTED),
            text(self.left + self.width / 2, self.bottom + 33, x_name, "middle"),
            element("g", text(0, 0, y_name, "middle"), transform=turned),
        ]
