"""Edge lists: a row per edge, with its two ends and perhaps its weight."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harness.core.notes import counted, note
from harness.core.threads import ahead
from harness.core.types import Floats, Ints
from harness.formats.cells import Batch, Cells, batches
from harness.formats.columns import column
from harness.formats.edges import Edges, Options
from harness.formats.headers import usual_width
from harness.formats.numbering import CompiledNumbering, Numbering
from harness.formats.rows import is_comment, split
from harness.formats.tables import Table
from harness.formats.text import MB, line_at, shown

# From this size on, numba and Arrow save more time than they take to load.
LARGE_BYTES = 6 * MB

_SURELY_DECIMAL_COMMA = re.compile(r"0,\d+|\d+,(\d{1,2}|\d{4,})")
_ATTRIBUTES = re.compile(rb"\{(?:[^\n{}]*?'weight': (?:np\.\w+\()?([^,(){}\s]+))?[^\n{}]*\}$", re.MULTILINE)


def without_dictionaries(data: bytes) -> bytes:
    """networkx ends each line with the edge's attributes, as in ``a b {'weight': 2}``; only the weight is kept."""
    return _ATTRIBUTES.sub(rb"\1", data) if re.search(rb"[ \t,;]\{('.*)?\}\n", data[:4096] + b"\n") else data


def read_edge_list(table: Table, positions: Sequence[int], options: Options) -> Edges:
    """The edges in the columns at ``positions``. A row with one id alone is a node."""
    large, room = len(table.data) >= LARGE_BYTES, table.data.count(b"\n") + 1
    numbering = CompiledNumbering() if large else Numbering()
    weights = _Weights(table, positions[2], large, room) if len(positions) > 2 and options.wants_weights else None
    # One array that is filled in place, since the allocator would not hand back the memory of many small ones.
    ends, count, alone = np.empty((2, room), np.int32), 0, list[int]()
    for batch in ahead(batches(table, positions)):
        _check_rows(table, batch, positions)
        first, second = batch.columns[:2]
        paired = slice(None) if second.filled.all() else second.filled
        alone += numbering.add(first[~second.filled]).tolist()
        lines = batch.lines[paired]
        span = slice(count, count := count + len(lines))
        ends[0, span], ends[1, span] = numbering.add(first[paired]), numbering.add(second[paired])
        if weights and len(lines):
            weights.add(batch.columns[2][paired], lines, span)
    nodes = numbering.ids()
    del numbering
    edges = Edges(nodes, ends[0, :count], ends[1, :count], weights.values()[:count] if weights else None)
    if len(nodes) > 1 and not len(edges.sources):
        raise table.error("no line holds two ids. Separate an edge's ends with a tab, comma, semicolon or space.")
    if len(alone):
        note(
            f"{table.path}: {counted(len(alone), 'line')} with one id, such as {shown(nodes[alone[0]])}, read as nodes"
        )
    _point_out_comments(table)
    edges = edges.checked(options, table.path, weights.locate if weights else None)
    if options.min_score is None:
        return edges
    edges = edges.without_bare_nodes()
    return replace(edges, nodes=list(dict.fromkeys([*edges.nodes, *(nodes[i] for i in alone)])))


class _Weights:
    """Gathers a column of weights. Cells that are not plain numbers are judged together, at the end."""

    def __init__(self, table: Table, position: int, large: bool, room: int) -> None:
        self._table, self._position, self._large = table, position, large
        sample = column([cells for _, cells in table.sample], position)
        self._decimal_comma = any(map(_SURELY_DECIMAL_COMMA.fullmatch, sample))
        self._lines, self._values, self._waiting = np.empty(room, np.int32), np.empty(room), np.zeros(room, bool)
        self._texts: list[str] = []

    def add(self, cells: Cells, lines: Ints, span: slice) -> None:
        self._lines[span] = lines
        if self._large and (values := cells.plain_numbers(self._decimal_comma)) is not None:
            self._values[span] = values
        else:
            self._waiting[span] = True
            self._texts += cells.texts()

    def values(self) -> Floats:
        self._values[self._waiting] = self._table.numbers(self._texts, self._lines[self._waiting])
        return self._values

    def locate(self, edge: int) -> tuple[int, str]:
        line = int(self._lines[edge])
        return line, column([_cells_at(self._table, line)], self._position)[0]


def _check_rows(table: Table, batch: Batch, positions: Sequence[int]) -> None:
    """Refuse a row that lacks an end, or that a stray or missing separator has shifted."""
    first, second = batch.columns[:2]
    lone = first.filled & (batch.widths == positions[0] + 1) & ~second.filled
    if (broken := ~(first.filled & second.filled) & ~lone).any():
        line = int(batch.lines[broken.argmax()])
        raise table.error("an end of the edge is blank. Fill it in, or remove the line.", line)
    if lone.any():
        ids = " ".join(column([cells for _, cells in table.sample if len(cells) > 1], positions[0]))
        spaced = ids.count(" ") >= sum(len(cells) > 1 for _, cells in table.sample) > 0
        marks = [mark for mark in "\t,; " if (not spaced if mark == " " else mark not in ids)]
        for line, text in zip(batch.lines[lone].tolist(), first[lone].texts(), strict=True):
            if any(mark in text for mark in marks):
                problem = f"{shown(text)} is not separated as the other lines are"
                raise table.error(f"{problem}. Use one separator throughout, or start the line with #.", line)
    if table.separator in " ,":  # These also occur within ids and numbers.
        width = usual_width(table.sample)
        most = max(width, len(table.header), max(positions) + 1)
        if table.separator == "," and table.header and width > len(table.header) and _split_decimals(table):
            most = len(table.header)
        if (wide := batch.widths > most).any():
            at = int(wide.argmax())
            cause = "a space" if table.separator == " " else "a comma"
            raise table.error(
                f"the line has {batch.widths[at]} cells, not {most}. If an id or a number holds {cause}, put it in "
                "quotes, or separate the columns with tabs.",
                int(batch.lines[at]),
            )


def _split_decimals(table: Table) -> bool:
    """Whether the last named column seems to have lost its decimals to the next."""
    tails = [cells[len(table.header) - 1 :] for _, cells in table.sample if len(cells) > len(table.header)]
    return all(len(tail) == 2 and tail[0].isdigit() and tail[1].isdigit() for tail in tails) and len(table.header) > 2


def _point_out_comments(table: Table) -> None:
    """An id may start with #, as a hashtag does, and its row then passes for a comment."""
    if not (b"#" in table.data or b"%" in table.data):
        return
    width = usual_width(table.sample)
    found = [
        match.start()
        for match in re.finditer(rb"\n([#%][^\s#%][^\n]*)", table.data)
        if is_comment(line := match[1].decode()) and len(split(line, table.separator)) == width > 1
    ]
    if found and line_at(table.data, found[-1] + 1) >= table.first:
        place = f"such as line {line_at(table.data, found[-1] + 1)}"
        note(f"{table.path}: comments that look like edges were skipped, {place}; quote an id that starts with # or %")


def _cells_at(table: Table, line: int) -> list[str]:
    block = None
    for start, text in table.blocks():
        if start > line:
            break
        block = start, text
    return next((cells for at, cells in table.block_rows(*block) if at == line), []) if block else []
