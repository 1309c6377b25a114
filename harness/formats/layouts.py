"""The ways in which a table lists modules, and how to tell them apart."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from harness.core.notes import counted, note
from harness.formats.columns import NOUN, column, row_names
from harness.formats.headers import MAX_TITLE_LINES, usual_width
from harness.formats.numbers import MISSING, is_number
from harness.formats.rows import split
from harness.formats.tables import Table, key
from harness.formats.text import shown, suffix

# A node and one of its modules, or "" for none.
Membership = tuple[str, str]

LAYOUTS = ("table", "lines", "gmt", "lfr", "lists")
UNASSIGNED = frozenset({"-1", "-1.0", "NA", "NaN", "nan", "<NA>", "N/A", "n/a", "#N/A", "None", "null", "NULL", "-"})
MODULE_NAME = re.compile(
    "(true|found|predicted|pred|node|mcl|mcode|leiden|louvain|modularity)?"
    "(module|community|communities|comm|cluster|complex|class|group|partition|membership|label|category|block|club|gt"
    "|groundtruth|truth|faction|department|conference|value|pathway|disease|term|set|geneset)s?"
    "(id|name|number|no|label|index|assignment|colou?r)?"
)
_SURELY_MODULE = re.compile(r".*(module|community|cluster|complex|class|group|category)(id|name|number)?")
_NODE_NAME = re.compile(rf"({NOUN}|member)+")
_LIST_NAME = re.compile(
    r"(?!n(umber|um|o)?(of|genes|nodes)).*(genes?|nodes?|members?|proteins?|subunits?)(ids?|symbols?|names?|list)?"
)
# Several modules in one cell, as the LFR program writes them with spaces.
_NUMBERS = re.compile(r"\d+([ ,;|]+\d+)+")
_JOINT = re.compile(r"\s*[;,|]\s*")


def memberships(table: Table, layout: str | None, attribute: str | None) -> tuple[Iterator[Membership], bool]:
    """The memberships of a table, and whether its modules have names."""
    if layout == "gmt" or (layout is None and _is_gmt(table)):
        tabbed = any("\t" in line for line in table.head)
        return _gmt(replace(table, separator="\t") if tabbed else table), True
    if layout != "lines":
        table = table.headed([attribute]) if attribute else _find_header(table)
    layout = layout or _guess(table, attribute)
    if layout == "lines":
        return _lines(table), False
    return (_lists(table, attribute) if layout == "lists" else _pairs(table, attribute, layout == "lfr")), True


def _is_gmt(table: Table) -> bool:
    rows = [cells for _, cells in table.sample]
    described = all(len(cells) > 2 and re.fullmatch(r"|na|https?://.*", cells[1]) for cells in rows)
    return suffix(table.path) == ".gmt" or (bool(rows) and table.separator == "\t" and described)


def _is_header(cells: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    keys = [key(cell[:60]) for cell in cells[:100]]
    nodes = [at for at, name in enumerate(keys) if _NODE_NAME.fullmatch(name) or _LIST_NAME.fullmatch(name)]
    modules = [at for at, name in enumerate(keys) if MODULE_NAME.fullmatch(name) or _SURELY_MODULE.fullmatch(name)]
    nodes += [at for at, name in enumerate(cells[:100]) if re.search(r"(?i)[ _.](id|name)$", name)]
    if any(cells[at] in column(rows, at) for at in modules if keys[at] != "module" and cells not in rows):
        return False
    return bool(nodes and modules and len({*nodes, *modules}) > 1) or bool(_list_columns(cells, rows))


def _find_header(table: Table) -> Table:
    rows = table.sample
    if not rows:
        return table
    below = [cells for _, cells in rows]
    width = usual_width(rows)
    if [key(cell) for cell in below[0][:2]] == ["source", "target"]:
        raise table.error("this is a list of edges. Name a file of modules.", rows[0][0])
    for at, (line, cells) in enumerate(rows[:MAX_TITLE_LINES]):
        if _is_header(cells, below[at + 1 :]) and (table.separator != " " or len(cells) <= width):
            return table.under(line, cells)
    line = rows[0][0]
    if line > 1 and table.head[line - 2].startswith("#"):
        names = split(table.head[line - 2].lstrip("# "), table.separator)
        if len(names) == width and _is_header(names, below):
            return table.under(line - 1, names)
    if len(rows) > 2 and _is_title(below[0], below[1:], table.separator):
        note(f"{table.path}: line {line} taken for a title")
        return _find_header(table.under(line)) if line < MAX_TITLE_LINES else table.under(line)
    first, rest = below[0], below[1:]
    if len(first) == width > 1 and len(rest) > 1 and not any(map(is_number, first)):
        labels = [cell for cell in column(rest, width - 1) if cell and cell not in UNASSIGNED]
        numbered = labels and all(map(is_number, labels)) and _is_word(first[-1])
        known = width == 2 and (_NODE_NAME.fullmatch(key(first[0][:60])) or MODULE_NAME.fullmatch(key(first[1][:60])))
        if all(len(cells) <= width for cells in rest) and (numbered or known) and first[-1] not in labels:
            note(f"{table.path}: line {line} taken for a header")
            return table.under(line, first)
    return table


def _is_title(cells: Sequence[str], below: Sequence[Sequence[str]], separator: str) -> bool:
    if separator != " " and len(cells) == 1:
        return " " in cells[0]
    return len(cells) > 2 and not is_number(cells[0]) and len(below[-1]) == 2 and _mostly_pairs(below)


def _mostly_pairs(rows: Sequence[Sequence[str]]) -> bool:
    """Whether nearly every row is a node and a module, which shows in modules that recur or are numbers."""
    pairs = [cells for cells in rows if len(cells) == 2]
    labels = column(pairs, 1)
    numbered = all(map(is_number, labels)) and not any(map(is_number, column(pairs, 0)))
    return len(pairs) >= max(0.8 * len(rows), 2) and (numbered or 2 * len(set(labels)) <= len(pairs))


def _is_word(cell: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d][\w. -]*", cell)) and cell.lower() not in MISSING and not cell[-1].isdigit()


def _guess(table: Table, attribute: str | None) -> str:
    rows = [cells for _, cells in table.sample]
    if table.header or attribute:
        if len(table.header) < 2 and not row_names(table):
            raise table.error("there is only one column. Give a node and its module on each line.", table.first - 1)
        own = list(table.header[:2]) == ["node", "module"]  # An id of ours may hold a comma, and is still one id.
        return "lists" if not own and _list_columns(table.header, rows) else "table"
    widths = {len(cells) for cells in rows}
    if max(widths, default=2) == 1:
        if any(" " in cells[0] for cells in rows):
            return "lines"
        raise table.error("every line holds one id. Give a node and its module on each line, or a module per line.")
    if max(widths, default=2) == 2:
        if sum(bool(re.search(r"\S[,;]\S.*[,;]|, .*, ", cell)) for cell in column(rows, 1)) > len(rows) / 2:
            return "lists"
        if len(rows) > 1 and set(column(rows, 0)) & set(column(rows, 1)) and not any(map(is_number, column(rows, 1))):
            note(f"{table.path}: read as a node and its module on each line, though some modules have a node's name")
        return "table"
    firsts, seconds = column(rows, 0), column(rows, 1)
    numbers = all(cell.isdigit() for cells in rows for cell in cells)
    counting = firsts in ([str(i + start) for i in range(len(rows))] for start in (0, 1))
    if numbers and (Path(table.path).name.lower().startswith("community.dat") or (counting and len(rows) > 3)):
        return "lfr"
    if _mostly_pairs(rows):
        return "table"
    scored = widths == {3} and all(map(is_number, column(rows, 2))) and not all(map(str.isdigit, column(rows, 2)))
    if len(widths) == 1 and not scored and len(set(firsts)) == len(rows) >= 2 * len(set(seconds)) and len(rows) > 3:
        choice = "pass --layout lines if each line is a module, or --layout table if it is a node and its module"
        raise table.error(f"no header says which column holds the modules. Add one, or {choice}.")
    if scored:
        note(f"{table.path}: read as a node and its module on each line; further columns were ignored")
        return "table"
    return "lines"


def _lines(table: Table) -> Iterator[Membership]:
    spaced = all(len(cells) == 1 for _, cells in table.sample)
    for line, cells in table.rows():
        yield from ((node, str(line)) for node in (cells[0].split() if spaced else cells) if node)


def _gmt(table: Table) -> Iterator[Membership]:
    seen: dict[str, int] = {}
    for line, cells in table.rows():
        name = cells[0]
        if not name:
            raise table.error("the set has no name. A GMT line holds a name, a description and the members.", line)
        if len(cells) < 3:
            note(f"{table.path}: line {line} has no members, and was skipped")
            continue
        seen[name] = seen.get(name, 0) + 1
        if seen[name] > 1:
            note(f"{table.path}: several sets are called {shown(name)}; the later ones are numbered")
            name = f"{name} ({seen[name]})"
        # Enrichr may follow a gene with its degree of membership, as in TP53,1.0.
        yield from ((re.sub(r",[01]\.\d+$", "", cell) if "," in cell else cell, name) for cell in cells[2:] if cell)


def _list_columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[int]:
    """The columns whose names speak of members, and whose cells are lists."""
    named = [
        at for at, name in enumerate(header[:100]) if " " not in name[40:] and _LIST_NAME.fullmatch(key(name[:60]))
    ]
    return [at for at in named if 4 * sum(bool(_JOINT.search(cell)) for cell in column(rows, at)) > len(rows)]


def _lists(table: Table, attribute: str | None) -> Iterator[Membership]:
    rows = [cells for _, cells in table.sample]
    members = _list_columns(table.header, rows) or [usual_width(table.sample) - 1]
    named = (
        [at for at, name in enumerate(table.header) if MODULE_NAME.fullmatch(key(name[:60]))] if table.header else [0]
    )
    label = table.require(attribute) if attribute else next((at for at in named if at not in members), None)
    for line, cells in table.rows():
        name = str(line - table.first + 1) if label is None else column([cells], label)[0]
        if not name:
            raise table.error("the module has no name. Fill it in, or remove the line.", line)
        listed = (node for at in members for node in _JOINT.split(column([cells], at)[0]))
        yield from ((node, name) for node in dict.fromkeys(listed) if node)


def _pairs(table: Table, attribute: str | None, several: bool) -> Iterator[Membership]:
    node, module = _pair_columns(table, attribute)
    seen: set[str] = set()
    widest, unassigned = max(usual_width(table.sample), len(table.header), 2), 0
    for line, cells in table.rows():
        name = cells[node] if node < len(cells) else ""
        label = cells[module] if module < len(cells) else ""
        if not name:
            raise table.error("the node is blank. Fill it in, or remove the line.", line)
        if name.lower() in ("total", "sum") and label.isdigit() and label not in seen and len(seen) > 1:
            note(f"{table.path}: line {line} looks like a row of totals, but was read as a node")
        seen.add(label)
        if label.endswith(".0") and label[:-2].isdigit():
            label = label[:-2]  # pandas writes whole numbers so once any node is unassigned.
        if several and label:
            labels = " ".join(cells[module:]).split()
        elif len(cells) > widest:
            problem = f"the line has {len(cells)} cells, not {widest}"
            raise table.error(f"{problem}. Quote an id that holds the separator, or pass --layout lines.", line)
        else:
            labels = re.findall(r"\d+", label) if not label.isalnum() and _NUMBERS.fullmatch(label) else [label]
        unassigned += label in UNASSIGNED
        for each in labels:
            yield name, "" if each in UNASSIGNED else each
    if unassigned:
        note(f"{table.path}: {counted(unassigned, 'node')} with a module such as -1 or NA read as unassigned")


def _pair_columns(table: Table, attribute: str | None) -> tuple[int, int]:
    shift = row_names(table)
    keys = [""] * shift + [key(name[:60]) for name in table.header]
    rows = [cells for _, cells in table.sample]
    used = [at for at in range(max(len(keys), 2) + 20) if any(column(rows, at)) or any(keys[at : at + 1])]
    if len(used) > 2 and keys and not keys[0]:
        used = used[1:]
    likely = [at for at, name in enumerate(keys) if MODULE_NAME.fullmatch(name) or _SURELY_MODULE.fullmatch(name)]
    likely.sort(key=lambda at: (keys[at] != "module", not _SURELY_MODULE.fullmatch(keys[at]), keys[at] == "label"))
    module = table.require(attribute) + shift if attribute else next(iter(likely), None)
    others = [at for at in used if at != module] or [int(module == 0)]
    node = next((at for at in others if at < len(keys) and _NODE_NAME.fullmatch(keys[at])), others[0])
    return node, next((at for at in others if at != node), node + 1) if module is None else module
