"""A table of plain text, which the terminal, Markdown, LaTeX and HTML each write in their own way."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Any, Literal

from harness.reporting.measures import MEASURES


@dataclass(frozen=True)
class Cell:
    """``value`` sorts the cell; ``interval`` and ``test`` are details, for where there is room."""

    text: str
    value: float = math.nan
    standing: Literal["", "best", "tie"] = ""
    flag: str = ""
    interval: str = ""
    test: str = ""


@dataclass(frozen=True)
class Row:
    name: str
    cells: Sequence[Cell]


@dataclass(frozen=True)
class Table:
    """``corner`` heads the rows' names. The ``footer`` stays at the bottom when the rows are sorted.

    In a table with a column per method, ``methods`` is their number; any further column is for reference.
    """

    title: str
    corner: str
    columns: Sequence[str]
    rows: Sequence[Row]
    footer: Sequence[Row] = ()
    notes: Sequence[str] = ()
    methods: int = 0

    def for_a_page(self) -> "Table":
        """The table with a row per method, if that helps it to fit the width of a page."""
        rows = [*self.rows, *self.footer]
        if self.methods <= max(6, len(rows)):
            return self
        turned = [Row(name, [row.cells[i] for row in rows]) for i, name in enumerate(self.columns)]
        names = [row.name for row in rows]
        return Table(self.title, "method", names, turned[: self.methods], turned[self.methods :], self.notes)


def score_cell(cell: Any) -> Cell:
    """How a row of the summary reads, or its absence."""
    if cell is None:
        return Cell("n/a")
    if not cell.seeds:
        return Cell("no result", flag="!") if cell.failed else Cell("n/a")
    measure = MEASURES[cell.metric]

    def number(value: float) -> str:
        return f"{value:z.{measure.digits}f}"

    spread = " (same)" if cell.constant else f" ± {number(cell.deviation)}"
    flag = f"!{cell.scored}/{cell.jobs}" if cell.scored < cell.jobs else ""
    return Cell(
        number(cell.mean) + (spread if cell.seeds > 1 and measure.better else ""),
        cell.mean,
        "best" if cell.best else "tie" if cell.tie else "",
        flag + ("?" if cell.unconverged else ""),
        "" if math.isnan(cell.low) else f"{number(cell.low)} to {number(cell.high)}",
        "" if math.isnan(cell.p) else p_text(cell.p),
    )


def slug(words: str) -> str:
    """Words as a file's name or a label may hold them.

    >>> slug("Micro-F1, planted modules")
    'micro-f1-planted-modules'
    """
    return re.sub(r"[^a-z0-9]+", "-", words.lower())[:100].strip("-")


def p_text(p: float) -> str:
    """A p-value, rounded down so that it is never shown on the other side of 0.05.

    >>> p_text(0.04996), p_text(1e-9)
    ('p = 0.049', 'p < 0.001')
    """
    return "p < 0.001" if p < 0.001 else f"p = {math.floor(p * 1000) / 1000:.3f}"


def legend(tables: Sequence[Table], best: str, tie: str) -> str:
    """What the marks in these tables mean, given the format's own marks for the best and for a tie."""
    cells = [cell for table in tables for row in table.rows for cell in row.cells]
    spread = any("±" in cell.text for cell in cells)
    meanings = {
        "Mean ± standard deviation over seeds.": spread,
        f"{best} best mean.": any(cell.standing == "best" for cell in cells),
        f"{tie} tied: these seeds cannot tell it from the best (paired t-test, Holm-corrected p of 0.05 or more).": any(
            cell.standing == "tie" for cell in cells
        ),
        "(same): these seeds all agree, though others may not.": any("(same)" in cell.text for cell in cells),
        "!3/5: only 3 of 5 jobs gave a score, and the mean is theirs.": any("/" in cell.flag for cell in cells),
        "?: includes jobs that did not converge.": any("?" in cell.flag for cell in cells),
        "n/a: not defined here.": any(cell.text == "n/a" for cell in cells),
    }
    return " ".join(meaning for meaning, used in meanings.items() if used)


def blocks(widths: Sequence[int], room: int) -> Iterator[range]:
    """Columns in as few runs as fit the room, of even lengths if those fit too. One that is too wide stands alone.

    >>> list(blocks([10] * 5, 45))
    [range(0, 3), range(3, 5)]
    """
    starts = [0]
    for i in range(1, len(widths)):
        if sum(widths[starts[-1] : i + 1]) > room:
            starts.append(i)
    even = [math.ceil(i * len(widths) / len(starts)) for i in range(len(starts) + 1)]
    fits = all(sum(widths[start:end]) <= room for start, end in pairwise(even))
    return starmap(range, pairwise(even if fits else [*starts, len(widths)]))
