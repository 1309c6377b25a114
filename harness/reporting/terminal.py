"""A run's tables on standard output. Columns that do not fit go on in a further block, so no number is ever cut."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from harness.formats.text import printable
from harness.reporting.contents import main_tables, problems
from harness.reporting.tables import Cell, Table, blocks, legend
from harness.reporting.tracks import tracks_of

if TYPE_CHECKING:
    from harness.bench.folder import Run

_GAP = 2
_MARKS = {"best": "*", "tie": "~", "": ""}
_STYLES = {"best": "bold green", "tie": "green", "": ""}


def print_tables(run: Run, console: Console | None = None) -> None:
    """Print each track's tables, what their marks mean, and why any job failed."""
    console = console or Console()
    rule = "-" if console.options.ascii_only else "─"
    lines, shown = [], []
    for track in tracks_of(run):
        tables = list(main_tables(track))
        for table in tables:
            lines += [*_wrapped(table.title, console.width, "bold"), *_blocks(table, console.width, rule)]
        notes = dict.fromkeys(note for table in tables for note in table.notes)
        lines += [*_wrapped(" ".join(notes), console.width, "dim"), Text()]
        shown += tables
    lines[-1:] = _wrapped(legend(shown, "*", "~"), console.width, "dim")
    if reasons := problems(run, most=20):
        lines += [Text(), Text("Jobs that failed or did not converge", "bold red")]
        lines += [line for reason in reasons for line in _wrapped(reason, console.width, indent="    ")]
    output = Text("\n").join(lines)
    # Replacements of the same length keep both the columns and the styles in place.
    plain = output.plain if "±".encode(console.encoding, "ignore") else output.plain.replace(" ± ", "+/-")
    output.plain = plain.encode(console.encoding, "replace").decode(console.encoding)
    console.print(output, soft_wrap=True)


def _wrapped(words: str, width: int, style: str = "", indent: str = "") -> list[Text]:
    wrapper = textwrap.TextWrapper(width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
    return [Text(line, style) for line in wrapper.wrap(printable(words))]


def _blocks(table: Table, room: int, rule: str) -> Iterator[Text]:
    grid = [[Text(printable(name), "bold") for name in (table.corner, *table.columns)]]
    grid += [[Text(printable(row.name)), *map(_cell, row.cells)] for row in (*table.rows, *table.footer)]
    widths = [max(cell_len(text.plain) for text in column) + _GAP for column in zip(*grid, strict=True)]
    for block in blocks(widths[1:], room - widths[0] + _GAP):
        chosen = [0, *(i + 1 for i in block)]
        for number, row in enumerate(grid):
            if number in (1, len(table.rows) + 1):
                yield Text(rule * (sum(widths[i] for i in chosen) - _GAP), "dim")
            line = Text.assemble(*(part for i in chosen for part in (row[i], " " * (widths[i] - row[i].cell_len))))
            line.rstrip()
            yield line
        yield Text()


def _cell(cell: Cell) -> Text:
    flag = f" {cell.flag}" if cell.flag else ""
    return Text.assemble((cell.text + _MARKS[cell.standing], _STYLES[cell.standing]), (flag, "red"))
