"""Score against each swept parameter of a dataset or a method, and against mixing."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.reporting.axes import Axes, Scale, linear, swept
from harness.reporting.figure import Figure
from harness.reporting.measures import GENES, MEASURES, headline
from harness.reporting.plots import Point, line_plot, with_legend
from harness.reporting.svg import Drawing, grid, text_width, titled
from harness.reporting.tracks import Entrant, Track

_MIXING = {"mu": "mixing (mu)", "muw": "mixing of weights (muw)"}
_CAPTION = "Means over seeds, with bars of one standard deviation. A hollow point has failed jobs."


@dataclass(frozen=True)
class Panel:
    """For each named line, the dataset and the entrant at each value of the parameter."""

    title: str
    metric: str
    lines: dict[str, dict[str, tuple[str, Entrant]]]


def dataset_sweeps(track: Track, datasets: Mapping[str, Mapping[str, Any]]) -> Iterator[Figure]:
    """A figure per parameter, with a line per method and a panel per series of datasets that differ in it alone."""
    shown = {label: datasets[label] for label in track.datasets}
    for key in dict.fromkeys([*_MIXING, *(key for info in shown.values() for key in info["variant"])]):
        panels = [
            Panel(title, metric, {str(e): {x: (label, e) for x, label in series.items()} for e in track.entrants})
            for title, series in _series(shown, key)
            for metric in _metrics(track, next(iter(series.values())))
        ]
        if panels:
            yield _figure(track, f"sweep dataset {key}", _MIXING.get(key, key), panels)


def method_sweeps(track: Track) -> Iterator[Figure]:
    """A figure per parameter, with a panel per dataset and a line for each method and value of its other parameters."""
    values = {entrant: swept_values(entrant.variant) for entrant in track.entrants}
    for key in dict.fromkeys(key for setting in values.values() for key in setting):
        lines: dict[str, dict[str, Entrant]] = {}
        for entrant, setting in values.items():
            if key in setting:
                lines.setdefault(_without(entrant.method, setting, key), {})[setting[key]] = entrant
        panels = [
            Panel(label, metric, {name: {x: (label, e) for x, e in line.items()} for name, line in lines.items()})
            for label in track.datasets
            for metric in _metrics(track, label)
        ]
        if panels and any(len(line) > 1 for line in lines.values()):
            yield _figure(track, f"sweep method {key}", key, panels)


def swept_values(variant: str) -> dict[str, str]:
    """The values in a variant's name.

    >>> swept_values("layers=256,64,q=0.1")
    {'layers': '256,64', 'q': '0.1'}
    """
    return dict(re.findall(r"(\w+)=(.*?)(?=,\w+=|$)", variant))


def _without(name: str, values: Mapping[str, Any], key: str) -> str:
    return str(Entrant(name, ",".join(f"{other}={value}" for other, value in values.items() if other != key)))


def _series(datasets: Mapping[str, Mapping[str, Any]], key: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each set of datasets that differ in the key alone: its title, and the label at each value."""
    alike: dict[str, list[str]] = {}
    for label, info in datasets.items():
        values = {**info["params"], **info["variant"]}
        if values.get(key) is not None and (key in _MIXING or key in info["variant"]):
            # Where the two kinds of mixing are equal they move together, as one parameter.
            same = {name for name in _MIXING if values.get(name) == values[key]} if key in _MIXING else {key}
            if key != "muw" or "mu" not in same or key in info["variant"]:
                rest = {name: value for name, value in values.items() if name not in same}
                family = info["name"] if key in info["variant"] else ""
                alike.setdefault(json.dumps([family, rest], sort_keys=True, default=str), []).append(label)
    for labels in alike.values():
        infos = [datasets[label] for label in labels]
        series = {str({**i["params"], **i["variant"]}[key]): label for i, label in zip(infos, labels, strict=True)}
        if len(series) > 1:
            names = list(dict.fromkeys(_without(info["name"], info["variant"], key) for info in infos))
            yield names[0] if len(names) == 1 else f"{names[0]} to {names[-1]}", series


def _metrics(track: Track, dataset: str) -> list[str]:
    kind = track.datasets[dataset]
    return [metric for metric in (GENES if kind == "genes" else [headline(kind)]) if track.has(dataset, metric)]


def _figure(track: Track, name: str, parameter: str, panels: Sequence[Panel]) -> Figure:
    names = list(dict.fromkeys(line for panel in panels for line in panel.lines))
    plotted = [_points(track, panel, names) for panel in panels]
    # Panels of one metric share a scale, so that they can be compared by eye.
    heights: dict[str, list[float]] = {}
    for panel, (_, lines) in zip(panels, plotted, strict=True):
        for point in (point for line in lines.values() for point in line):
            bar = np.clip([point.y - point.deviation, point.y + point.deviation], MEASURES[panel.metric].floor, 1)
            heights.setdefault(panel.metric, []).extend([point.y, *bar])
    columns = 1 if len(panels) == 1 else 2 if len(panels) in (2, 4) else 3
    drawings: list[Drawing] = []
    for panel, (scale, lines) in zip(panels, plotted, strict=True):
        width = max((560, 340, 210)[columns - 1], len(scale.ticks) * (text_width(*scale.ticks.values()) + 4))
        axes = Axes(scale, linear(heights[panel.metric]), width, (320, 220, 160)[columns - 1], left=72)
        drawings.append(titled(line_plot(axes, lines, names, parameter, MEASURES[panel.metric].title), panel.title))
    title = f"Score against {parameter}, {track.title}"
    return Figure(f"{name} {track.name}", title, _CAPTION, with_legend(grid(drawings, columns), names))


def _points(track: Track, panel: Panel, names: Sequence[str]) -> tuple[Scale, dict[int, Sequence[Point]]]:
    scale = swept(list(dict.fromkeys(x for line in panel.lines.values() for x in line)))

    def point(x: str, dataset: str, entrant: Entrant) -> Point:
        cell = track.cells.get((dataset, panel.metric, entrant))
        return Point(x, math.nan) if cell is None else Point(x, cell.mean, cell.deviation, cell.failed > 0)

    lines = panel.lines.items()
    return scale, {
        names.index(name): [point(x, *line[x]) for x in sorted(line, key=scale.share)] for name, line in lines
    }
