"""Dataset folders: edges.tsv, truth.tsv if there is a truth, and dataset.json."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from harness.core.dataset import Dataset
from harness.core.errors import InputError
from harness.core.graph import Graph, canonical_order
from harness.core.modules import Modules
from harness.core.notes import counted, note
from harness.core.types import FilePath
from harness.formats.ids import as_stored
from harness.formats.modules import gather, read_modules, truth_file
from harness.formats.networks import read_description, read_graph
from harness.formats.rows import cell_text
from harness.formats.tables import read_table, write_lines, write_table
from harness.formats.text import shown

_OWN_KEYS = ("directed", "isolated", "module_order")
_BLOCK_EDGES = 2**16


def read_dataset(folder: FilePath, **options: Any) -> Dataset:
    """The dataset of a folder, or of one that the LFR program wrote. ``options`` are those of ``read_graph``."""
    if not Path(folder).is_dir():
        raise InputError("there is no such folder. Name one that holds edges.tsv.", folder)
    description = read_description(folder)
    graph, path = read_graph(folder, **options), truth_file(folder)
    info = {name: value for name, value in description.items() if name not in _OWN_KEYS}
    if path is None:
        return Dataset(graph, None, info)
    truth = _read_own_truth(path, description["module_order"]) if "module_order" in description else read_modules(path)
    if truth.memberships and not any(name in graph.positions for name in truth.nodes):
        examples = f"{shown(str(truth.nodes[0]))} here, but {shown(graph.nodes[0])} there"
        raise InputError(f"no node of the truth is in the graph ({examples}). Use the same ids in both.", path)
    dataset = Dataset(graph, truth, info)
    if dataset.truth is not None and (lacking := int((dataset.truth.counts == 0).sum())):
        note(f"{folder}: {counted(lacking, 'node')} of the graph in no module of the truth")
    return dataset


def write_dataset(dataset: Dataset, folder: FilePath) -> None:
    """Write a folder from which ``read_dataset`` gives the same nodes, edges, weights, directions and truth."""
    graph, truth, folder = dataset.graph, dataset.truth, Path(folder)
    for name in chain(graph.nodes, truth.names if truth is not None else ()):
        if not name or name != as_stored(name):
            raise InputError(f"the id {name!r} is empty or would change in a table. Trim it.", folder)
    ids = [cell_text(name) for name in graph.nodes]
    write_lines(folder / "edges.tsv", _edge_lines(graph, ids))
    description = {**dataset.info, "directed": graph.directed}
    linked = graph.degrees + np.bincount(graph.adjacency.indices, minlength=len(graph))
    if isolated := [graph.nodes[i] for i in np.flatnonzero(linked == 0).tolist()]:
        description["isolated"] = isolated
    if truth is None:
        (folder / "truth.tsv").unlink(missing_ok=True)
    else:
        pairs = zip(truth.node.tolist(), truth.module.tolist(), strict=True)
        write_table(folder / "truth.tsv", ["node", "module"], ((graph.nodes[i], truth.names[j]) for i, j in pairs))
        if not _are_plain(truth.names):
            description["module_order"] = truth.names
    write_lines(folder / "dataset.json", [json.dumps(description, indent=2, default=_jsonable)])


def _are_plain(names: Sequence[str]) -> bool:
    """Whether truth.tsv alone brings these modules back, in this order."""
    return bool(names) and all(map(str.isdigit, names)) and bool((np.diff(canonical_order(names)) > 0).all())


def _read_own_truth(path: Path, order: Sequence[str]) -> Modules:
    """Every name is a module's here, even NA."""
    table = read_table(path, ["node", "module"])
    _, (nodes, labels) = table.columns(table.require("node"), table.require("module"))
    truth = gather(zip(nodes, labels, strict=True), path)
    place = {name: i for i, name in enumerate(dict.fromkeys([*order, *truth.names]))}
    moved = np.array([place[name] for name in truth.names], np.int64)
    return Modules.from_memberships(truth.nodes, truth.node, moved[truth.module], list(place))


def _edge_lines(graph: Graph, ids: Sequence[str]) -> Iterator[str]:
    yield "source\ttarget\tweight" if graph.weighted else "source\ttarget"
    names, (sources, targets, weights) = np.array(ids, object), graph.edges()
    for start in range(0, len(sources), _BLOCK_EDGES):
        block = slice(start, start + _BLOCK_EDGES)
        columns = [names[sources[block]].tolist(), names[targets[block]].tolist()]
        if graph.weighted:
            columns.append(list(map(repr, weights[block].tolist())))
        yield from map("\t".join, zip(*columns, strict=True))


def _jsonable(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)
