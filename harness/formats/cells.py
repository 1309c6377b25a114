"""Columns of a large table as spans of bytes, so that no cell needs to become a Python object."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from harness.core.types import Bools, Floats, Ints
from harness.formats.tables import Table

_ODD_BLANKS = re.compile(r"[^\S \t\n]")
_SWAP_MARKS = bytes.maketrans(b",.", b".,")


def _among(characters: bytes) -> Bools:
    return np.isin(np.arange(256), list(characters))


_BLANK, _SPECIAL_START, _SPECIAL_LINE_START = _among(b" \t"), _among(b" \t'#"), _among(b"%/`-=_*")


@dataclass(frozen=True)
class Cells:
    """Cell ``i`` is ``buffer[starts[i]:ends[i]]``, in UTF-8."""

    buffer: bytes
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Cells":
        buffer = "\0".join([*texts, ""]).encode()
        ends = np.flatnonzero(np.frombuffer(buffer, np.uint8) == 0)
        return cls(buffer, np.concatenate([[0], ends + 1])[:-1], ends)

    @property
    def filled(self) -> Bools:
        return self.ends > self.starts

    def __getitem__(self, chosen: Bools | slice) -> "Cells":
        return Cells(self.buffer, self.starts[chosen], self.ends[chosen])

    def texts(self) -> list[str]:
        spans = map(slice, self.starts.tolist(), self.ends.tolist())
        if self.buffer.isascii():
            return list(map(self.buffer.decode().__getitem__, spans))
        return [self.buffer[span].decode() for span in spans]

    def plain_numbers(self, decimal_comma: bool) -> Floats | None:
        """The values, parsed by Arrow, or None unless every cell is a number with no grouping."""
        import pyarrow

        # Arrow wants touching spans, so the gaps between the cells are strings too, but null ones.
        offsets = np.column_stack([self.starts, self.ends]).ravel().astype(np.int32)
        text = self.buffer.translate(_SWAP_MARKS) if decimal_comma else self.buffer
        buffers = [pyarrow.py_buffer(each) for each in (b"\x55" * (len(offsets) // 8 + 1), offsets, text)]
        try:
            values = pyarrow.Array.from_buffers(pyarrow.string(), len(offsets) - 1, buffers).cast(pyarrow.float64())
        except pyarrow.ArrowInvalid:
            return None
        return np.frombuffer(values.buffers()[1], np.float64, len(values))[::2].copy()


@dataclass(frozen=True)
class Batch:
    """Some rows: each one's line and number of cells, and the columns that were asked for."""

    lines: Ints
    widths: Ints
    columns: list[Cells]


def batches(table: Table, positions: Sequence[int]) -> Iterator[Batch]:
    """The same rows as ``table.rows()``. Only a block with something unusual in it is split line by line."""
    header = table.head[table.first - 2].encode() if table.header else b"\0"
    for line, block in table.blocks():
        batch = None if header in block else _regular(block, line, table.separator, positions)
        if batch is None:
            rows = list(table.block_rows(line, block))
            columns = [Cells.of([cells[at] if at < len(cells) else "" for _, cells in rows]) for at in positions]
            batch = Batch(np.array([row[0] for row in rows]), np.array([len(row[1]) for row in rows]), columns)
        if len(batch.lines):
            yield batch


def _regular(block: bytes, line: int, separator: str, positions: Sequence[int]) -> Batch | None:
    """None unless every line has as many cells, and there are no comments, escapes or separators within quotes."""
    if any(blank in block for blank in b"\x0b\x0c\x1c\x1d\x1e\x1f"):
        return None
    if not block.isascii() and _ODD_BLANKS.search(block.decode()):
        return None
    text = np.frombuffer(block, np.uint8)
    spans = None if separator == " " and b"\t" in block else _fields(text, ord(separator))
    if separator == " " and (spans is None or not (spans[0] < spans[1]).all()):  # Blanks come in runs.
        spans = _words(text)
    if spans is None:
        return None
    starts, ends = spans
    if separator != " " and b" " in block:
        starts += (text.take(starts) == 32) & (starts < ends)
        ends -= (text.take(ends - 1) == 32) & (starts < ends)
    if b'"' in block:
        wrapped = (ends - starts > 1) & (text.take(starts) == 34) & (text.take(ends - 1) == 34)
        if 2 * np.count_nonzero(wrapped) != np.count_nonzero(text == 34):
            return None
        starts += wrapped
        ends -= wrapped
    filled, firsts = ends > starts, text.take(starts)
    if ((_SPECIAL_START.take(firsts) | _BLANK.take(text.take(ends - 1))) & filled).any():
        return None
    count, width = starts.shape
    if _SPECIAL_LINE_START.take(firsts[:, 0]).any() or not filled[:, 0].all() or max(positions) >= width:
        return None
    widths = np.full(count, width) if filled[:, -1].all() else width - filled[:, ::-1].argmax(axis=1)
    columns = [Cells(block, starts[:, at].copy(), ends[:, at].copy()) for at in positions]
    return Batch(np.arange(line, line + count), widths, columns)


def _fields(text: Ints, separator: int) -> tuple[Ints, Ints] | None:
    newline = text == 10
    ends = np.flatnonzero(newline | (text == separator))
    width, rest = divmod(len(ends), int(np.count_nonzero(newline)))
    if rest or not newline.take(ends[width - 1 :: width]).all():
        return None
    return np.concatenate([[0], ends[:-1] + 1]).reshape(-1, width), ends.reshape(-1, width)


def _words(text: Ints) -> tuple[Ints, Ints] | None:
    newline = text == 10
    changes = np.flatnonzero(np.diff(newline | (text == 32) | (text == 9), prepend=True))
    breaks = np.flatnonzero(newline)
    width, rest = divmod(len(changes) // 2, len(breaks))
    if rest or not width:
        return None
    starts, ends = changes[::2].reshape(-1, width), changes[1::2].reshape(-1, width)
    return (starts, ends) if (ends[:, -1] <= breaks).all() and (starts[1:, 0] > breaks[:-1]).all() else None
