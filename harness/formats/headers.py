"""Which lines of an edge list are its title and header, and which columns hold the ends and the weight."""

import re
from collections import Counter
from collections.abc import Sequence

from harness.core.errors import InputError
from harness.core.notes import counted, note
from harness.formats.numbers import MISSING, is_number
from harness.formats.rows import Row, split
from harness.formats.tables import Table, key
from harness.formats.text import shown

MAX_TITLE_LINES = 30

NOUN = (
    "(?:node|vertex|gene|protein|prot|interactor|partner|orf|id|identifier|name|symbol|entrez|uniprot|ensembl|string"
    "|official|preferred|systematic|item|person|user|actor|author|entity|label|snp|hgnc)"
)
_ENDS = [
    (re.compile(rf"{NOUN}*(?:{first}){NOUN}*"), re.compile(rf"{NOUN}*(?:{second}){NOUN}*"))
    for first, second in [
        (
            "source|src|from|origin|bait|regulator|tf|sender|parent",
            "target|dst|dest|destination|to|prey|receiver|child",
        ),
        (f"{NOUN}(?:1|a|one|x|i|u)|[vn]1|first", f"{NOUN}(?:2|b|two|y|j|v)|[vn]2|second"),
    ]
]
_LETTERS = {("a", "b"), ("u", "v"), ("i", "j"), ("x", "y")}
_WEIGHTS = [
    re.compile(pattern)
    for pattern in (
        "(edge|link)?weights?",
        "combinedscore",
        r"w|wt|(?!.*(date|time)).*(weight|score|confidence|strength|similarity|probability).*|value|count",
    )
]
_NO_WEIGHT = re.compile(r"p|q|.*(pval|qval|padj|fdr|dist|year|date|time|pmid|pubmed|type|sign|rank|index|key).*|.*id")


def named_ends(names: Sequence[str]) -> tuple[int, int] | None:
    """The columns whose names say that they hold the two ends of an edge.

    >>> named_ends(["Score", "Gene B", "Gene A"]), named_ends(["CDK1", "CDK2"])
    ((2, 1), None)
    """
    keys = [key(name[:60]) for name in names[:200]]
    pairs = []
    for patterns in _ENDS:
        source, target = (next((i for i, name in enumerate(keys) if side.fullmatch(name)), None) for side in patterns)
        if source is not None and target is not None and source != target:
            pairs.append((source, target))
    return min(pairs, key=max, default=None)


def named_weight(names: Sequence[str], ends: Sequence[int]) -> int | None:
    """The column whose name says that it holds weights."""
    keys = {i: key(name[:60]) for i, name in enumerate(names) if i not in ends}
    return next((i for pattern in _WEIGHTS for i, name in keys.items() if pattern.fullmatch(name)), None)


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


def chosen_columns(table: Table, chosen: Sequence[str | int]) -> list[int]:
    """The positions of columns that a user gave by name, or by number from 1."""
    if len(chosen) not in (2, 3):
        raise InputError("--columns takes the source, the target and, if there is one, the weight, as in 1,2,5.")
    width = max([len(table.header), *(len(cells) for _, cells in table.sample)])
    positions = []
    for name in chosen:
        if not is_position(name):
            positions.append(table.require(str(name)) + row_names(table))
        elif 1 <= int(name) <= width:
            positions.append(int(name) - 1)
        else:
            raise table.error(f"there is no column {name}. Give --columns numbers from 1 to {width}.")
    if len(set(positions)) < len(positions):
        raise InputError("--columns names one column twice. Give different ones.")
    return positions


def is_position(name: str | int) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,9}", str(name)))


def row_names(table: Table) -> int:
    """1 if rows start with a number that the header has no name for, as R writes them, and else 0."""
    rows = [cells for _, cells in table.sample]
    numbered = all(len(cells) == len(table.header) + 1 and cells[0].isdigit() for cells in rows)
    quoted = table.header and table.head[table.first - 2].startswith('"')
    counting = [cells[0] for cells in rows] == [str(i + 1) for i in range(len(rows))]
    return int(bool(table.header and rows and numbered and (quoted or counting)))


def guessed_columns(table: Table, wants_weights: bool) -> list[int]:
    """The positions of the source, the target and, if there is one, the weight."""
    rows = [cells for _, cells in table.sample]
    header = [""] * row_names(table) + list(table.header)
    width = max(map(len, [header, *rows]))
    used = [at for at in range(min(width, 200)) if any(column(rows, at))]
    if header:
        used = [at for at in used if at > 0 or (header[0] and key(header[0]) != "unnamed0")]
    ends = list(named_ends(header) or _unnamed_ends(table, rows, used))
    rest = [at for at in used if at not in ends]
    if not wants_weights:
        return ends
    if (weight := named_weight(header, ends)) is not None and (weight not in rest or _has_numbers(rows, weight)):
        return [*ends, weight]
    numeric = [at for at in rest if _has_numbers(rows, at)]
    if not numeric:
        return ends
    at = numeric[0]
    name = header[at] if at < len(header) else ""
    if (
        at == rest[0]
        and (at > max(ends) or _has_fractions(rows, at))
        and not (name and (len(numeric) > 1 or _NO_WEIGHT.fullmatch(key(name[:60]))))
    ):
        if header or len(rest) > 1:
            note(f"{table.path}: weights taken from column {shown(name) if name else at + 1}; --columns picks others")
        return [*ends, at]
    note(f"{table.path}: read without weights; to use column {shown(name) if name else at + 1}, give --columns")
    return ends


def column(rows: Sequence[Sequence[str]], at: int) -> list[str]:
    return [cells[at] if at < len(cells) else "" for cells in rows]


def _unnamed_ends(table: Table, rows: Sequence[Sequence[str]], used: Sequence[int]) -> Sequence[int]:
    """The first two columns, unless one of them holds fractions and the other does not."""
    if len(used) < 2:
        return (used[0], used[0] + 1) if used else (0, 1)
    if _has_fractions(rows, used[0]) == _has_fractions(rows, used[1]):
        return used[:2]
    ends = [at for at in used if not _has_fractions(rows, at)]
    if len(ends) < 2:
        problem = "one column holds ids and the other measurements, so an end of each edge is missing"
        raise table.error(f"{problem}. If both hold ids, pass --columns {used[0] + 1},{used[1] + 1}.")
    return ends[:2]


def _has_fractions(rows: Sequence[Sequence[str]], at: int) -> bool:
    return 2 * sum(bool(re.fullmatch(r"-?\d+[.,]\d*[1-9]0*", cell)) for cell in column(rows, at)) > len(rows)


def _has_numbers(rows: Sequence[Sequence[str]], at: int) -> bool:
    """Whether a column is meant to hold numbers, though some may be missing or mistyped."""
    cells = [cell for cell in column(rows, at) if cell]
    given = [cell for cell in cells if cell.lower() not in MISSING]
    numbers = sum(map(is_number, given))
    return 2 * numbers >= len(given) if given else any(cell.lower() in ("nan", "inf", "-inf") for cell in cells)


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
    return _names_numbers(cells, below)


def _names_numbers(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a word stands above a column of numbers. Among ids, it takes a few numbers to show that."""
    return any(
        (at > 1 or len(below) > 2 or _has_fractions(below, at))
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
