"""Which columns of an edge list hold the ends and the weight."""

import re
from collections.abc import Sequence

from harness.core.errors import InputError
from harness.core.notes import note
from harness.formats.numbers import MISSING, is_number
from harness.formats.tables import Table, key
from harness.formats.text import shown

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
        and (at > max(ends) or has_fractions(rows, at))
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
    if has_fractions(rows, used[0]) == has_fractions(rows, used[1]):
        return used[:2]
    ends = [at for at in used if not has_fractions(rows, at)]
    if len(ends) < 2:
        problem = "one column holds ids and the other measurements, so an end of each edge is missing"
        raise table.error(f"{problem}. If both hold ids, pass --columns {used[0] + 1},{used[1] + 1}.")
    return ends[:2]


def has_fractions(rows: Sequence[Sequence[str]], at: int) -> bool:
    return 2 * sum(bool(re.fullmatch(r"-?\d+[.,]\d*[1-9]0*", cell)) for cell in column(rows, at)) > len(rows)


def _has_numbers(rows: Sequence[Sequence[str]], at: int) -> bool:
    """Whether a column is meant to hold numbers, though some may be missing or mistyped."""
    cells = [cell for cell in column(rows, at) if cell]
    given = [cell for cell in cells if cell.lower() not in MISSING]
    numbers = sum(map(is_number, given))
    return 2 * numbers >= len(given) if given else any(cell.lower() in ("nan", "inf", "-inf") for cell in cells)
