"""Modules from a file of any supported layout, and to one."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from harness.core.errors import InputError, unknown
from harness.core.graph import Graph, canonical_order
from harness.core.modules import Modules
from harness.core.notes import counted, note
from harness.core.types import FilePath, Ints
from harness.formats.attributed import attribute_text, read_attributed
from harness.formats.edges import Options
from harness.formats.graphml import write_graphml
from harness.formats.ids import point_out_damage, point_out_twins, text_ids
from harness.formats.layouts import LAYOUTS, MODULE_NAME, UNASSIGNED, Membership, memberships
from harness.formats.networks import graph_format, read_source
from harness.formats.tables import as_table, key, write_table
from harness.formats.text import suffix


def read_modules(path: FilePath, *, layout: str | None = None, attribute: str | None = None) -> Modules:
    """The modules of a table, a GMT file, a node attribute of a graph file, or a dataset folder's truth.

    ``layout`` is "table" (a node and its module on each row), "lines" (a module on each line), "gmt", "lfr" (a node and
    all its modules) or "lists" (a module's name, and its members in one cell); by default the file tells which.
    ``attribute`` names the node attribute, or the table's column, that holds the modules.
    """
    if layout is not None and layout.lower() not in LAYOUTS:
        raise unknown("layout", layout, list(LAYOUTS))
    if Path(path).is_dir():
        path = truth_file(path) or Path(path, "truth.tsv")
    data = read_source(path)
    if (kind := graph_format(data, path)) == "Matrix Market":
        raise InputError("a Matrix Market file holds no modules. Name a table of nodes and modules.", path)
    if kind:
        edges = read_attributed(data, path, kind, Options(weighted=False))
        values = edges.attributes[module_attribute(edges.attributes, attribute, path)]
        modules = gather(_labelled(edges.nodes, values), path)
    else:
        rows, named = memberships(as_table(data, path), layout and layout.lower(), attribute)
        modules = gather(rows, path, named=named)
    if not modules.nodes:
        raise InputError("the file holds no nodes, only a header or comments. Check that it was saved whole.", path)
    point_out_damage(map(str, modules.nodes), path)
    point_out_twins(modules.names, "module", path)
    return modules


def truth_file(folder: FilePath) -> Path | None:
    """The truth of a dataset folder, or of a folder that the LFR program wrote."""
    paths = (Path(folder, name) for name in ("truth.tsv", "truth.tsv.gz", "community.dat"))
    return next((path for path in paths if path.is_file()), None)


def module_attribute(attributes: Iterable[str], wanted: str | None, path: FilePath | None = None) -> str:
    """The node attribute that a user named, or else the only one that may hold modules."""
    names = list(attributes)
    if wanted is not None:
        matches = [name for name in names if name == wanted] or [name for name in names if key(name) == key(wanted)]
        if not matches:
            raise InputError(str(unknown("node attribute", wanted, names)), path)
        return matches[0]
    likely = [name for name in names if name == "module"] or [
        name for name in names if MODULE_NAME.fullmatch(key(name))
    ]
    likely = [name for name in likely if key(name) != "label"]
    if len(likely) != 1:
        choices = ", ".join(names) or "none"
        raise InputError(
            f"name the modules' node attribute with --attribute (in a run, --truth). There are: {choices}.",
            path,
        )
    return likely[0]


def gather(rows: Iterable[Membership], path: FilePath, *, named: bool = True) -> Modules:
    """Modules whose nodes and names are in canonical order, so that the order of a file's lines changes nothing."""
    nodes: dict[str, int] = {}
    names: dict[str, int] = {}
    node, module = [], []
    for name, label in rows:
        position = nodes.setdefault(name, len(nodes))
        if label:
            node.append(position)
            module.append(names.setdefault(label, len(names)))
    (ids, node_place), (labels, module_place) = _sorted(list(nodes)), _sorted(list(names))
    modules = Modules.from_memberships(ids, node_place[node], module_place[module], labels if named else None)
    if repeats := len(node) - modules.memberships:
        note(f"{path}: {counted(repeats, 'repeated membership')} counted once")
    return modules


def write_modules(modules: Modules, path: FilePath, graph: Graph | None = None) -> None:
    """Write a table of ``node`` and ``module`` (TSV, .csv or .xlsx), a .gmt file, or ``graph`` as .graphml.

    An unassigned node has an empty module. In GraphML, a node's several modules are joined by "|".
    """
    ids, kind = text_ids(modules.nodes), suffix(path)
    if kind == ".gmt":
        sets = zip(modules.names, modules.members(), strict=True)
        write_table(path, (), ([name, "", *(ids[i] for i in members.tolist())] for name, members in sets))
        return
    labels: list[list[str]] = [[] for _ in ids]
    for node, module in zip(modules.node.tolist(), modules.module.tolist(), strict=True):
        labels[node].append(modules.names[module])
    extra = {} if modules.confidence is None else {"confidence": modules.confidence.tolist()}
    if kind != ".graphml":
        rows = (
            (name, label, *(values[i] for values in extra.values()))
            for i, name in enumerate(ids)
            for label in labels[i] or [""]
        )
        write_table(path, ["node", "module", *extra], rows)
        return
    if graph is None:
        raise InputError("GraphML holds the network too. Pass the graph, or write a .tsv file.", path)
    ids = list(graph.nodes) if modules.nodes == range(len(graph)) else ids
    columns: Mapping[str, Sequence[Any]] = {"module": ["|".join(each) or None for each in labels], **extra}
    by_id = {name: dict(zip(ids, values, strict=True)) for name, values in columns.items()}
    write_graphml(graph, path, {name: [values.get(node) for node in graph.nodes] for name, values in by_id.items()})


def _labelled(nodes: Sequence[str], values: Sequence[Any]) -> Iterator[Membership]:
    for node, value in zip(nodes, values, strict=True):
        for label in re.split(r"\s*\|\s*", attribute_text(value)):
            yield node, "" if label in UNASSIGNED else label


def _sorted(ids: Sequence[str]) -> tuple[tuple[str, ...], Ints]:
    order = canonical_order(ids)
    return tuple(ids[i] for i in order.tolist()), np.argsort(order)
