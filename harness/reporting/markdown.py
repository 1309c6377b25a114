"""Tables in GitHub's Markdown."""

import re
from collections.abc import Callable, Sequence

from harness.formats.text import printable
from harness.reporting.tables import Cell, Row, Table, legend

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def escape(text: str) -> str:
    r"""Text that no part of is markup.

    >>> print(escape("<b> a|b 50%_x"))
    &lt;b&gt; a\|b 50%\_x
    """
    return re.sub(r"[<>&\\`*_\[\]|~$#]", lambda match: _ENTITIES.get(match[0], "\\" + match[0]), printable(text))


def markdown(tables: Sequence[Table], problems: Sequence[str]) -> str:
    """Each table, with its intervals and tests folded away under it, and then the reasons for failed jobs."""
    parts = []
    for table in tables:
        notes = " ".join([*map(escape, table.notes), legend([table], "**Bold**:", "†")]).strip()
        parts += [f"### {escape(table.title)}", _grid(table, [*table.rows, *table.footer], _score), notes]
        if any(cell.interval for row in table.rows for cell in row.cells):
            opening = "<details><summary>95% intervals, and Holm-corrected p against the best</summary>"
            parts += [opening, _grid(table, table.rows, _details), "</details>"]
    if problems:
        parts += ["### Jobs that failed or did not converge", "\n".join(f"- {escape(line)}" for line in problems)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _grid(table: Table, rows: Sequence[Row], write: Callable[[Cell], str]) -> str:
    lines = [[escape(name) for name in (table.corner, *table.columns)], [":--", *["--:"] * len(table.columns)]]
    lines += [[escape(row.name), *map(write, row.cells)] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _score(cell: Cell) -> str:
    text = {"best": f"**{cell.text}**", "tie": f"{cell.text}†", "": cell.text}[cell.standing]
    return f"{text} {cell.flag}".strip()


def _details(cell: Cell) -> str:
    return ", ".join(filter(None, (cell.interval, cell.test)))
