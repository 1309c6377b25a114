"""The tables of STRING and BioGRID, and Cytoscape's SIF."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harness.core.notes import counted, note
from harness.formats.cells import Cells, batches
from harness.formats.columns import chosen_columns, column
from harness.formats.edges import Edges, Options
from harness.formats.numbering import Numbering
from harness.formats.numbers import is_number
from harness.formats.tables import Table, key
from harness.formats.text import shown

_TAXA = {
    "human": "9606",
    "mouse": "10090",
    "rat": "10116",
    "fly": "7227",
    "worm": "6239",
    "yeast": "559292",
    "zebrafish": "7955",
}
_RELATIONS = {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp"}


def on_strings_scale(table: Table, position: int, options: Options) -> Options:
    """STRING's downloads score out of 1000 and its website out of 1, and people quote a threshold either way."""
    lowest = options.min_score
    if lowest is None or table.find("combined_score") is None:
        return options
    scores = [cell for cell in column([cells for _, cells in table.sample], position) if is_number(cell)]
    whole = all(cell.isdigit() for cell in scores) and any(len(cell) > 1 for cell in scores)
    if whole and 0 < lowest < 1:
        lowest = round(lowest * 1000, 6)
    elif lowest > 1 and all(cell.startswith(("0", "1.0")) or cell == "1" for cell in scores):
        lowest /= 1000
    else:
        return options
    note(f"--min-score {options.min_score:g} taken as {lowest:g}, on the scale of the file's scores")
    return replace(options, min_score=lowest)


def is_biogrid(table: Table) -> bool:
    return any("biogridinteractionid" in key(line[:2000]) for line in table.head[:50])


def read_biogrid(table: Table, options: Options) -> Edges:
    """Edges between official symbols. A symbol that several organisms share becomes, say, PIF1@9606."""
    table = table.headed(["BioGRID Interaction ID", "Experimental System Type", "Official Symbol Interactor A"])
    ends = chosen_columns(table, options.chosen or [f"Official Symbol Interactor {side}" for side in "AB"])
    taxa = [table.require(f"Organism ID Interactor {side}", f"Organism Interactor {side}") for side in "AB"]
    kind, names = table.require("Experimental System Type"), table.find("Organism Name Interactor A")
    numbering, organisms, total = Numbering(), dict[str, str](), 0
    numbers, lines, scores = [np.empty((2, 0), np.int32)], list[int](), list[str]()
    for batch in batches(table, [kind, taxa[0] if names is None else names, *taxa, *ends]):
        kinds, called, taxon_a, taxon_b, a, b, *score = (np.array(cells.texts(), object) for cells in batch.columns)
        if (short := (taxon_a == "") | (taxon_b == "")).any():
            raise table.error("the row is cut short. Fetch the file again.", int(batch.lines[short.argmax()]))
        organisms.update(zip(taxon_a, called, strict=True))
        keep = (a != "-") & (b != "-") & (a != "") & (b != "")
        if options.physical:
            keep &= np.array([each.lower() == "physical" for each in kinds])
        if options.organism is not None:
            wanted = [taxon for taxon, name in organisms.items() if _is_organism(options.organism, taxon, name)]
            keep &= np.isin(taxon_a, wanted) & (taxon_a == taxon_b)
        pairs = ((a, taxon_a), (b, taxon_b))
        numbers.append(np.array([numbering.add(Cells.of(list(x[keep] + "@" + taxon[keep]))) for x, taxon in pairs]))
        total += len(keep)
        if score:
            lines += batch.lines[keep].tolist()
            scores += score[0][keep].tolist()
    sources, targets = np.concatenate(numbers, axis=1)
    if total and not len(sources):
        found = ", ".join(f"{taxon} ({name})" for taxon, name in sorted(organisms.items())[:20])
        raise table.error(f"no interaction passes --organism and --physical. The file's organisms are: {found}.")
    if len(sources) < total:
        note(f"{table.path}: {len(sources):,} of {counted(total, 'interaction')} kept")
    weights = table.numbers(scores, lines) if scores else None
    edges = Edges(_symbols(numbering.ids(), table), sources, targets, weights)
    edges = edges.checked(options, table.path, lambda edge: (lines[edge], scores[edge]))
    return edges.without_bare_nodes()


def _is_organism(wanted: str | int, taxon: str, name: str) -> bool:
    text = str(wanted).strip().lower().replace("_", " ")
    return _TAXA.get(text, text) == taxon or f"{name.lower()} ".startswith(f"{text} ")


def _symbols(tagged: Sequence[str], table: Table) -> list[str]:
    parts = [name.rpartition("@") for name in tagged]
    if (count := len({taxon for _, _, taxon in parts})) > 1:
        note(f"{table.path}: the network mixes {count} organisms; --organism picks one")
    uses = Counter(symbol for symbol, _, _ in parts)
    return [symbol if uses[symbol] == 1 else name for name, (symbol, _, _) in zip(tagged, parts, strict=True)]


def looks_like_sif(table: Table) -> bool:
    """Whether the second column holds nothing but Cytoscape's usual kinds of interaction."""
    rows = [cells for _, cells in table.sample if len(cells) > 1]
    return bool(rows) and all(len(cells) > 2 and cells[1] in _RELATIONS for cells in rows)


def read_sif(table: Table, options: Options) -> Edges:
    """A row holds a node, a kind of interaction and any number of partners, or else a node alone."""
    position: dict[str, int] = {}
    sources, targets = [], []
    for line, cells in table.rows():
        if len(cells) == 2 or not cells[0]:
            problem = f"{shown(' '.join(cells))} is not a node, an interaction and its partners"
            raise table.error(f"{problem}. Write it as: A pp B.", line)
        source = position.setdefault(cells[0], len(position))
        for name in filter(None, cells[2:]):
            sources.append(source)
            targets.append(position.setdefault(name, len(position)))
    return Edges(list(position), np.array(sources, np.int32), np.array(targets, np.int32)).checked(options, table.path)
