"""Which lines at the top of an edge list are its title and its header."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence

from harness.core.notes import counted, note
from harness.formats.columns import NOUN, column, has_fractions, named_ends
from harness.formats.numbers import MISSING, is_number
from harness.formats.rows import Row, split
from harness.formats.tables import Table, key

MAX_TITLE_LINES = 30

_LETTERS = {("a", "b"), ("u", "v"), ("i", "j"), ("x", "y")}


def find_header(table: Table) -> Table:
    """The table under its title and its header, if it has them. A line is passed over only with evidence."""
    rows = table.sample
    if not rows:
        return table
    width = usual_width(rows)
    for at, (line, cells) in enumerate(rows[:MAX_TITLE_LINES]):
        below = [other for _, other in rows[at + 1 :] if other != cells]
        if _is_named_header(cells, below) and (len(cells) <= width + 1 or table.separator != " " or not below):
            if all(_is_prose(above, below, width, table.separator, headed=True) for _, above in rows[:at]):
                if any(len(above) == width for _, above in rows[:at]):
                    note(f"{table.path}: {counted(at, 'line')} above line {line} taken for a title")
                return table.under(line, cells)
        elif table.separator == " " and len(cells) > width and _is_named_header(joined := _joined(cells), below):
            return table.under(line, joined)
    titles = 0
    while titles < min(len(rows) - 1, MAX_TITLE_LINES):
        (line, cells), below = rows[titles], [other for _, other in rows[titles + 1 :]]
        set_off = rows[titles + 1][0] > line + 1 or _is_unnamed_header(below[0], below[1:])
        word = len(cells) == 1 < width and cells[0].isalpha() and all(cells[0] not in other for other in below)
        if not ((word and set_off) or _is_prose(cells, below, width, table.separator)):
            break
        titles += 1
    line, cells = rows[titles]
    if titles:
        note(f"{table.path}: {counted(titles, 'line')} above line {line} taken for a title")
    if _is_unnamed_header(cells, [other for _, other in rows[titles + 1 :]]):
        note(f"{table.path}: line {line} taken for a header")
        return table.under(line, cells)
    for above in range(line - 1, max(line - 4, 0), -1):
        names = split(table.head[above - 1].lstrip("#% "), table.separator)
        if len(names) >= width and named_ends(names) and (len(names) == width or table.separator != " "):
            return table.under(above, names) if not titles else table.under(line - 1, names)
    return table.under(line - 1)


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of cells among rows with several; in a tie, that of the later rows."""
    widths = Counter(len(cells) for _, cells in reversed(rows) if len(cells) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def _is_named_header(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    keys = [key(cell[:60]) for cell in cells[:2]]
    if keys == ["source", "target"]:
        return True
    ends = named_ends(cells)
    if ends is None and len(keys) == 2 and all(re.fullmatch(f"{NOUN}+", name) for name in keys):
        ends = (0, 1)
    if ends is None or any(map(is_number, cells)):
        return False
    # Nodes may well be called gene1 and gene2, but then others are called gene3, or these come again.
    shapes = {_shape(cells[at]) for at in ends}
    alike = any(_shape(cell) in shapes for at in ends for cell in column(below, at))
    return not alike or _names_numbers(cells, below)


def _shape(name: str) -> str:
    """What names such as gene1, gene23 and geneC have in common."""
    return re.sub(r"(\d+|.)$", "#", name[:60])


def _is_unnamed_header(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    if len(cells) < 2 or not below:
        return False
    if not cells[0] and all(cells[1:]) and len(cells) > 2 and all(column(below, 0)):
        return True  # pandas and R leave the column of row names unnamed.
    ids = {cell for other in below for cell in other[:2]}
    if ids.intersection(cells[:2]) or any(is_number(cell) or cell.lower() in MISSING for cell in cells if cell):
        return False
    if tuple(map(key, cells[:2])) in _LETTERS and not any(len(name) == 1 and name.isalpha() for name in ids):
        return True
    return _names_numbers(cells, below) or _unlike_ids(cells[:2], ids)


def _unlike_ids(words: Sequence[str], ids: Collection[str]) -> bool:
    """Whether two plain words stand above many ids that are all of another style, such as TP53 and Actb."""

    def plain(name: str, case: Callable[[str], bool]) -> bool:
        return bool(re.fullmatch(r"[^\W\d]{2,}([ .][^\W\d]+)*", name)) and case(name)

    return len(ids) >= 8 and any(
        all(plain(word, case) for word in words) and not any(plain(name, case) for name in ids)
        for case in (str.islower, lambda name: not name.isupper())
    )


def _names_numbers(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a word stands above a column of numbers. Among ids, it takes a few numbers to show that."""
    return any(
        (at > 1 or len(below) > 2 or has_fractions(below, at))
        and cell[:1].isalpha()
        and cell.lower() not in MISSING
        and 10 * sum(map(is_number, column(below, at))) > 9 * len(below)
        for at, cell in enumerate(cells[:20])
    )


def _is_prose(
    cells: Sequence[str], below: Sequence[Sequence[str]], width: int, separator: str, headed: bool = False
) -> bool:
    """Whether a line at the top is a title. Above a header, it is enough that it names no node."""
    ids = {cell for other in below if len(other) == width for cell in other[:2]}
    words = [cell for cell in cells if cell]
    if headed:
        return len(cells) != width or not ids.intersection(cells[:2])
    if is_number(words[0]) or words[0] in ids or (_is_unnamed_header(cells, below) and len(cells) == width):
        return False
    if len(cells) < width and len(ids) > 3 and all(map(is_number, ids)):
        return True
    if separator == " ":
        return len(cells) > width
    spaced = " " in words[0] or words[0].endswith(":")
    return spaced and (
        len(words) == 1 or (ids.isdisjoint(words) and len(ids) > 3 and not any(" " in name for name in ids))
    )


def _joined(cells: Sequence[str]) -> list[str]:
    """A header such as "Gene 1 Gene 2" that was split at its own spaces."""
    return re.findall(r"\S+(?: [12AB]\b)?", " ".join(cells))
