"""Which tables a run gets, and which of its jobs need explaining."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from harness.core.notes import counted
from harness.reporting.measures import GENES, KINDS, MEASURES, NO_TRUTH, OVERLAP, headline, track_rule
from harness.reporting.tables import Cell, Row, Table, score_cell
from harness.reporting.tracks import Entrant, Track

if TYPE_CHECKING:
    from harness.bench.folder import Run

_CHANCE = "Chance is the better of one big module and the truth shuffled."
_OVERLAP = "MMR is the maximum matching ratio."
_NO_TRUTH = (
    "Lower conductance is better, and one big module has full coverage. "
    "Stability compares a method's seeds with each other, and agreement compares it with the other methods."
)
_PROTOCOLS = (
    "Accuracy, F1, AUROC and AUPRC are against as many random negatives as positives; matched AUROC is against "
    "negatives of like degree; recall@100 and MRR rank against all other genes. Folds and diseases are averaged first."
)


def main_tables(track: Track) -> Iterator[Table]:
    """Micro-F1 for each kind of truth, and a table of its own for each dataset that micro-F1 alone cannot judge."""
    for kind, datasets in track.by_kind().items():
        if kind == "genes":
            yield from (_side_by_side(track, label, GENES, _PROTOCOLS) for label in datasets)
            if len(datasets) > 1:
                yield _mean_ranks(track, datasets, GENES)
        elif kind == "bare":
            yield from (_side_by_side(track, label, NO_TRUTH, _NO_TRUTH) for label in datasets)
        else:
            yield _by_dataset(track, kind, datasets, headline(kind))
            # AMI is defined for any partition, so it is missing for every method only where modules overlap.
            covers = [label for label in datasets if track.has(label, "onmi") and not track.has(label, "ami")]
            yield from (_side_by_side(track, label, OVERLAP, _OVERLAP) for label in covers)


def further_tables(track: Track) -> Iterator[Table]:
    """The other measures, for the HTML report."""
    for kind, datasets in track.by_kind().items():
        others = ("ami", "nmi", "ari", "modularity", "modules") if kind in ("planted", "annotated") else ()
        for metric in (*others, "assigned", "seconds", "peak_mb"):
            if measured := [label for label in datasets if track.has(label, metric)]:
                yield _by_dataset(track, kind, measured, metric)


def _by_dataset(track: Track, kind: str, datasets: Sequence[str], metric: str) -> Table:
    columns, main = [str(entrant) for entrant in track.entrants], metric == "micro_f1"
    rows = []
    for label in datasets:
        cells = [score_cell(track.cells.get((label, metric, entrant))) for entrant in track.entrants]
        rows.append(Row(label, [*cells, _chance(track, label)] if main else cells))
    ranks = _rank_cells(track, datasets, metric)
    footer = [Row("mean rank", [*ranks, Cell("")] if main else ranks)] if ranks and len(columns) > 1 else []
    title = f"{MEASURES[metric].title}, {KINDS[kind]}, {track.title}, {_seeds(track, datasets, metric)}"
    notes = [track_rule(track.name), _CHANCE] if main else []
    heads = [*columns, "chance"] if main else columns
    return Table(title[0].upper() + title[1:], "dataset", heads, rows, footer, notes, len(columns))


def _side_by_side(track: Track, dataset: str, metrics: Sequence[str], note: str) -> Table:
    shown, kind = [metric for metric in metrics if track.has(dataset, metric)], track.datasets[dataset]
    rows = [
        Row(str(entrant), [score_cell(track.cells.get((dataset, metric, entrant))) for metric in shown])
        for entrant in track.entrants
    ]
    title = f"{dataset}, {KINDS[kind]}, {track.title}, {_seeds(track, [dataset], headline(kind))}"
    columns = [MEASURES[metric].title for metric in shown]
    return Table(title, "method", columns, rows, notes=[note] if kind == "genes" else [track_rule(track.name), note])


def _mean_ranks(track: Track, datasets: Sequence[str], metrics: Sequence[str]) -> Table:
    columns = {MEASURES[metric].title: cells for metric in metrics if (cells := _rank_cells(track, datasets, metric))}
    rows = [Row(str(entrant), [cells[i] for cells in columns.values()]) for i, entrant in enumerate(track.entrants)]
    return Table(f"Mean rank over {len(datasets)} datasets, {track.title}", "method", list(columns), rows)


def _rank_cells(track: Track, datasets: Sequence[str], metric: str) -> list[Cell]:
    ranks = track.ranks(datasets, metric)
    return [Cell(f"{rank:.2f}", rank) for rank in ranks.mean(axis=0).tolist()] if len(ranks) else []


def _chance(track: Track, dataset: str) -> Cell:
    """Chance depends on the seed alone, so it is read from the method that has the most seeds."""
    means, seeds = (track.table([dataset], "chance", field)[0] for field in ("mean", "seeds"))
    level = float(means[np.nan_to_num(seeds).argmax()])
    return Cell("n/a") if np.isnan(level) else Cell(f"{level:.3f}", level)


def _seeds(track: Track, datasets: Sequence[str], metric: str) -> str:
    seeds = int(np.nan_to_num(track.table(datasets, metric, "seeds")).max())
    return {0: "no results", 1: "1 seed (too few to test)"}.get(seeds, f"{seeds} seeds")


def problems(run: Run, most: int) -> list[str]:
    """A line for each reason that jobs failed or did not converge, with errors first."""
    scores = run.scores
    bad = scores[scores["status"] != "ok"]
    bad = bad.drop_duplicates(
        [key for key in ("track", "dataset", "method", "variant", "seed", "disease") if key in bad]
    )
    bad = bad[["status", "note", "method", "variant", "dataset"]].fillna("")
    reasons: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for status, note, method, variant, dataset in bad.itertuples(index=False):
        reasons.setdefault((status, note), []).append((str(Entrant(method, variant)), dataset))
    lines = [f"not loaded: {name}: {reason}" for name, reason in run.info.get("plugin_failures", {}).items()]
    for (status, note), jobs in sorted(reasons.items(), key=lambda reason: reason[0][0] != "error"):
        methods, datasets = (
            _some(names, noun) for names, noun in zip(zip(*jobs, strict=True), ("method", "dataset"), strict=True)
        )
        lines.append(f"{status}: {methods} on {datasets}, {counted(len(jobs), 'job')}" + (f": {note}" if note else ""))
    if len(lines) > most:
        lines[most:] = [f"and {counted(len(lines) - most, 'more reason')}, in the note column of scores.csv"]
    return lines


def _some(names: Iterable[str], noun: str) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct) if len(distinct) <= 4 else counted(len(distinct), noun)
