"""Adjacency matrices: Matrix Market files, and square tables."""

import io
import re
from itertools import islice

import numpy as np

from harness.core.errors import InputError
from harness.core.notes import note
from harness.core.types import FilePath
from harness.formats.edges import Edges, Options, check_declared, matrix_edges
from harness.formats.numbers import is_number
from harness.formats.tables import Table
from harness.formats.text import line_at

_ENTRY = re.compile(rb"^[ \t]*[^%\s][^\n]*", re.MULTILINE)
_NUMBER = rb"[+-]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:[eE][+-]?+\d++)?+|(?i:nan|inf(?:inity)?+))"
_VALUES = {"pattern": b"", "integer": rb"[ \t]*+-?\d++", "real": rb"[ \t]*+" + _NUMBER}


def read_matrix_market(data: bytes, path: FilePath, options: Options) -> Edges:
    """Nodes are numbered from 1, as in the file."""
    from scipy.io import mminfo, mmread

    data = re.sub(rb"\A\s*%+MatrixMarket", b"%%MatrixMarket", data, flags=re.IGNORECASE) + b"\n"
    try:
        size, columns, entries, layout, field, symmetry = mminfo(io.BytesIO(data))
        if size != columns or field not in _VALUES or symmetry not in ("general", "symmetric"):
            kind = f"{size:,} × {columns:,}, {field} and {symmetry}"
            raise InputError(f"the matrix is {kind}. Give a square, real one: general or symmetric.", path)
        check_declared(size, path)
        if not size or entries > len(data):
            raise InputError(f"the file declares {entries:,} entries but does not hold them. Fetch it again.", path)
        _check_entries(data, path, (rb"\d++[ \t]++\d++" if layout == "coordinate" else b"") + _VALUES[field])
        matrix = mmread(io.BytesIO(data), spmatrix=False)
    except InputError:
        raise
    except (ValueError, OverflowError, RuntimeError) as error:
        raise InputError(f"this is not a sound Matrix Market file ({error}). Export it again.", path) from None
    nodes = [str(i + 1) for i in range(size)]
    if layout == "array":
        return matrix_edges(matrix, nodes).checked(options, path)

    def locate(entry: int) -> tuple[int, str]:
        match = next(islice(_ENTRY.finditer(data), entry + 1, None))
        return line_at(data, match.start()), match[0].split()[-1].decode()

    # SciPy puts the mirror images of a symmetric matrix's entries after those of the file.
    weights = None if field == "pattern" else matrix.data[:entries].astype(np.float64)
    edges = Edges(nodes, matrix.row[:entries], matrix.col[:entries], weights, symmetry == "general")
    edges = edges.checked(options, path, locate)
    if edges.directed and not (matrix.tocsr() != matrix.tocsr().T).nnz:
        edges = edges.only(edges.sources >= edges.targets)
        return Edges(nodes, edges.sources, edges.targets, edges.weights, False)
    return edges


def _check_entries(data: bytes, path: FilePath, entry: bytes) -> None:
    """SciPy ignores whatever follows a number, so that it would read 2,5 as 2."""
    sizes = _ENTRY.search(data)
    sound = re.compile(rb"(?:[ \t]*+(?:" + entry + rb")?+[ \t]*+\n)*+").match(data, sizes.end() if sizes else 0)
    if sound and sound.end() < len(data):
        problem = "the line is not an entry of the kind that the first line declares"
        raise InputError(f"{problem}. Write plain numbers, with decimal points.", path, line_at(data, sound.end()))


def square_table(table: Table, options: Options) -> Edges | None:
    """The edges of a table that is an adjacency matrix, with ids along both sides or with none; or else None."""
    rows = [cells for _, cells in table.sample]
    if len(rows) < 2 or len(rows[1]) < 3:
        return None
    names = rows[0][1:] if len(rows[0]) == len(rows[1]) else rows[0]
    labelled = len(names) > 2 and [cells[0] for cells in rows[1:]] == names[: len(rows) - 1]
    labelled = labelled and (len(rows) > len(names) or len(names) > 100) and len(set(names)) == len(names)
    bare = len(rows[0]) > 3 and min(len(rows[0]), 100) <= len(rows) <= len(rows[0])
    bare = bare and all(len(cells) == len(rows[0]) and is_number(cells[0]) for cells in rows)
    if not labelled and not (bare and len({cells[at] for at, cells in enumerate(rows)}) == 1):
        return None
    nodes = names if labelled else [str(i + 1) for i in range(len(rows[0]))]
    lines, values = [], []
    for at, (line, cells) in enumerate(islice(table.rows(), int(labelled), None)):
        if at >= len(nodes) or len(cells) != len(nodes) + labelled or (labelled and cells[0] != nodes[at]):
            raise table.error("the row does not fit the adjacency matrix. Give every cell, 0 for no edge.", line)
        lines.append(line)
        values.append(table.numbers(cells[labelled:], [line] * len(nodes)))
    if len(values) < len(nodes):
        raise table.error(f"the matrix has {len(nodes):,} columns but {len(values):,} rows. Give a square one.")
    note(f"{table.path}: read as an adjacency matrix")
    edges = matrix_edges(np.array(values), nodes)
    return edges.checked(options, table.path, lambda edge: (lines[edges.sources[edge]], None))
