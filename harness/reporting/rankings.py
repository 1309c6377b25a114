"""Figures that compare the methods over all datasets of a kind: mean ranks, and score against time."""

from collections.abc import Iterator, Sequence

import numpy as np

from harness.core.notes import counted
from harness.core.types import Floats
from harness.reporting.axes import Axes, linear, logarithmic
from harness.reporting.figure import Figure
from harness.reporting.measures import KINDS, MEASURES, headline
from harness.reporting.plots import Point, scatter_plot
from harness.reporting.svg import INK, MUTED, Drawing, polyline, text, text_width
from harness.reporting.tables import p_text
from harness.reporting.tracks import Track
from harness.scoring.statistics import critical_difference, friedman_p

# Each method is named in these figures, and more names than this cannot be read.
MOST_METHODS = 50


def rank_figures(track: Track) -> Iterator[Figure]:
    for kind, datasets in track.by_kind().items():
        ranks = track.ranks(datasets, headline(kind))
        count, methods = ranks.shape
        if count < 2 or not 2 <= methods <= MOST_METHODS:
            continue
        difference = critical_difference(methods, count)
        caption = (
            f"Mean rank by {MEASURES[headline(kind)].title} over {count} datasets; 1 is best. A bar joins methods that "
            f"Nemenyi's test cannot tell apart at the 5% level, as they differ by less than {difference:.2f} ranks. "
            f"Friedman's test of any difference gives {p_text(friedman_p(ranks))}."
        )
        drawing = draw_ranks(ranks.mean(axis=0), [str(entrant) for entrant in track.entrants], difference)
        yield Figure(
            f"ranks {kind} {track.name}", f"Critical difference, {KINDS[kind]}, {track.title}", caption, drawing
        )


def cliques(ranks: Floats, difference: float) -> list[tuple[int, int]]:
    """The first and last position of each longest run of sorted ranks that spans less than the difference.

    >>> cliques(np.array([1.0, 1.5, 2.2, 4.0]), 1.0)
    [(0, 1), (1, 2)]
    """
    ends = (np.searchsorted(ranks, ranks + difference) - 1).tolist()
    return [(start, end) for start, end in enumerate(ends) if end > start and (not start or end > ends[start - 1])]


def draw_ranks(ranks: Floats, names: Sequence[str], difference: float) -> Drawing:
    """Demšar's critical-difference diagram."""
    order, count = np.argsort(ranks, kind="stable").tolist(), len(ranks)
    labels = [f"{name} ({rank:.2f})" for name, rank in zip(names, ranks, strict=True)]
    left, width, top = text_width(*labels) + 26, 480, 62

    def across(rank: float) -> float:
        return left + width * (rank - 1) / max(count - 1, difference)

    ruler = across(1 + difference)
    marks = [
        polyline([(left, 20), (left, 26), (ruler, 26), (ruler, 20)]),
        text((left + ruler) / 2, 12, f"critical difference {difference:.2f}", "middle"),
        polyline([(left, top), (across(count), top)]),
    ]
    for rank in range(1, count + 1, 1 + count // 25):
        x = across(rank)
        marks += [polyline([(x, top - 5), (x, top)]), text(x, top - 14, str(rank), "middle", fill=MUTED)]
    bars = cliques(ranks[order], difference)
    first, half = top + 22 + 7 * len(bars), (count + 1) // 2
    for place, i in enumerate(order):
        x, on_left = across(ranks[i]), place < half
        y, end = first + 18 * (place if on_left else count - 1 - place), left - 14 if on_left else across(count) + 14
        marks.append(polyline([(x, top), (x, y), (end, y)], MUTED, stroke_width=0.8))
        marks.append(text(end - 5, y, labels[i], "end") if on_left else text(end + 5, y, labels[i]))
    for level, bar in enumerate(bars):
        ends = [(across(ranks[order[place]]), top + 11 + 7 * level) for place in bar]
        marks.append(polyline(ends, INK, stroke_width=3.5, stroke_linecap="round"))
    return Drawing(2 * left + width, first + 18 * half, marks)


def time_figures(track: Track) -> Iterator[Figure]:
    names = [str(entrant) for entrant in track.entrants]
    for kind, labels in track.by_kind().items():
        metric = headline(kind)
        datasets = [label for label in labels if not np.isnan(track.table([label], metric)).all()]
        if not datasets or len(names) > MOST_METHODS:
            continue
        scores, seconds = track.table(datasets, metric), track.table(datasets, "seconds")
        # A mean over the easy datasets alone would flatter a method, so it needs a score on every one.
        score, time = scores.mean(axis=0), np.maximum(seconds.mean(axis=0), 1e-4)
        failed = track.table(datasets, metric, "failed").sum(axis=0) > 0
        drawn = np.flatnonzero(~np.isnan(score + time)).tolist()
        if not drawn:
            continue
        points = {i: Point(time[i], score[i], hollow=failed[i]) for i in drawn}
        axes = Axes(logarithmic(time[drawn]), linear(score[drawn]), 560, 320, left=72, top=36)
        title = MEASURES[metric].title
        caption = (
            f"Means over {counted(len(datasets), 'dataset')}. No method beats one on the dashed line on both counts."
        )
        if failed[drawn].any():
            caption += " A hollow point has failed jobs, which its means leave out."
        if absent := [name for i, name in enumerate(names) if i not in points]:
            caption += f" Not drawn, for want of a score on some dataset: {', '.join(absent)}."
        drawing = scatter_plot(axes, points, names, f"seconds per {'fold' if kind == 'genes' else 'job'}", title)
        yield Figure(f"time {kind} {track.name}", f"Score against time, {KINDS[kind]}, {track.title}", caption, drawing)
