"""A network from a file of any supported format."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from harness.core.errors import InputError
from harness.core.graph import Graph
from harness.core.notes import note
from harness.core.types import FilePath
from harness.formats.attributed import MAX_MARKUP_BYTES, read_attributed
from harness.formats.columns import chosen_columns, guessed_columns, is_position, named_ends
from harness.formats.databases import is_biogrid, looks_like_sif, on_strings_scale, read_biogrid, read_sif
from harness.formats.edgelists import read_edge_list, without_dictionaries
from harness.formats.edges import Columns, Edges, Options
from harness.formats.headers import find_header
from harness.formats.ids import point_out_damage
from harness.formats.matrices import read_matrix_market, square_table
from harness.formats.tables import as_table
from harness.formats.text import MB, read_text, suffix

_SIGNATURES = {
    "Matrix Market": rb"(?i)\A\s*%+MatrixMarket",
    "GraphML": rb"(?s)\A\s*(?=<).*<graphml",
    "GML": rb"(?m)(^|\]|\")[ \t]*+graph\s*+\[",
    "Pajek": rb"(?im)^[ \t]*+\*vertices[ \t]*\d",
}
_SUFFIXES = {".mtx": "Matrix Market", ".graphml": "GraphML", ".gml": "GML"}
_FOREIGN = re.compile(rb"(?i)\s*(<\?xml|<!doctype|<html|<gexf|[\[{]\s*[\[{\"]|(strict\s+)?(di)?graph\s+(\S+\s*)?\{)")


def read_graph(
    path: FilePath,
    *,
    directed: bool | None = None,
    weighted: bool | None = None,
    columns: Columns | None = None,
    min_score: float | None = None,
    organism: str | int | None = None,
    physical: bool = False,
) -> Graph:
    """The network of an edge list (text or xlsx), of GML, GraphML, Pajek, SIF or Matrix Market, or of a folder.

    ``directed`` and ``weighted`` override what the file says; an edge list is undirected. ``columns`` gives the source,
    target and weight by name or by number from 1. ``min_score`` drops lighter edges. ``organism`` (a taxon id or a
    name) and ``physical`` filter a BioGRID table.
    """
    options = Options(directed, weighted, columns, min_score, organism, physical)
    path = edges_file(path) if Path(path).is_dir() else path
    edges = _described(_read_edges(path, options), path)
    if not edges.nodes:
        raise InputError("the file holds no edges, only a header or comments. Check that it was saved whole.", path)
    point_out_damage(edges.nodes, path)
    return edges.graph(directed)


def read_source(path: FilePath) -> bytes:
    """The text of a file, under the limits of its format. Markup may well be all on one line."""
    if suffix(path) in (".gml", ".graphml", ".xml"):
        return read_text(path, limit=MAX_MARKUP_BYTES, long_lines=True)
    return read_text(path)


def graph_format(data: bytes, path: FilePath) -> str | None:
    """The name of the format, told by the text or else by the file's ending. None for a table."""
    start = data[: MB // 16]
    if start.startswith((b"source\ttarget", b"node\tmodule")):  # Under these headers, "*Vertices 2" is only an id.
        return None
    found = next((name for name, pattern in _SIGNATURES.items() if re.search(pattern, start)), None)
    if not found and _FOREIGN.match(start):
        problem = "this is a web page, or XML, JSON or DOT of a kind that is not read"
        raise InputError(f"{problem}. Export a table, GraphML or GML.", path)
    return found or _SUFFIXES.get(suffix(path))


def edges_file(folder: FilePath) -> Path:
    """The network of a dataset folder, or of a folder that the LFR program wrote."""
    for name in ("edges.tsv", "edges.tsv.gz", "network.dat"):
        if (path := Path(folder, name)).is_file():
            return path
    raise InputError("this folder has no edges.tsv. Name a network file, or a dataset folder.", folder)


def read_description(folder: FilePath) -> dict[str, Any]:
    """A folder's dataset.json, or nothing if it has none."""
    path = Path(folder, "dataset.json")
    if not path.exists():
        return {}
    try:
        description = json.loads(read_text(path, limit=256 * MB, long_lines=True))
    except json.JSONDecodeError as error:
        raise InputError(f"this is not sound JSON ({error.msg}). Correct it.", path, error.lineno) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply. Flatten it.", path) from None
    if not isinstance(description, dict) or not isinstance(description.get("directed", False), bool):
        raise InputError('this is not a description. Write {"directed": true} or {"directed": false}.', path)
    for name in ("isolated", "module_order"):
        ids = description.get(name, [])
        if not isinstance(ids, list) or not all(isinstance(each, str) for each in ids):
            raise InputError(f'"{name}" is not a list of ids in quotes. Correct it.', path)
    if strays := [name for name in description if name != "directed" and name.strip().lower() == "directed"]:
        raise InputError(f'the key "{strays[0]}" is not known. Write "directed".', path)
    return description


def _read_edges(path: FilePath, options: Options) -> Edges:
    data = read_source(path)
    kind = graph_format(data, path)
    if kind:
        options.refuse_filters(path)
        if kind == "Matrix Market":
            return read_matrix_market(data, path, options)
        return read_attributed(data, path, kind, options)
    sif = suffix(path) == ".sif" and not options.chosen
    table = as_table(without_dictionaries(data), path)
    if is_biogrid(table):
        return read_biogrid(table, options)
    options.refuse_filters(path)
    if sif or (not options.chosen and looks_like_sif(table)):
        table = find_header(table) if any(named_ends(cells) for _, cells in table.sample[:1]) else table
        # As in Cytoscape, one tab anywhere means that spaces are part of the names.
        tabbed = table.separator == " " and re.search(rb"\S\t+\S", data)
        return read_sif(replace(table, separator="\t") if tabbed else table, options)
    if not options.chosen and (edges := square_table(table, options)):
        return edges
    if names := [str(name) for name in options.chosen if not is_position(name)]:
        table = named if (named := table.headed(names)).header else find_header(table)
    else:
        table = find_header(table)
    positions = (
        chosen_columns(table, options.chosen) if options.chosen else guessed_columns(table, options.wants_weights)
    )
    return read_edge_list(table, positions, on_strings_scale(table, positions[-1], options))


def _described(edges: Edges, path: FilePath) -> Edges:
    """What a file's name and folder add to it."""
    name = Path(path).name.lower().removesuffix(".gz")
    if name == "edges.tsv":
        description = read_description(Path(path).parent)
        nodes = [*edges.nodes, *description["isolated"]] if "isolated" in description else None
        directed = description.get("directed") or None
        return replace(edges, nodes=list(dict.fromkeys(nodes)) if nodes else edges.nodes, directed=directed)
    if name == "network.dat" and edges.directed is None:
        # The LFR program lists every undirected edge both ways, and only some of a directed graph's.
        sources, targets = edges.sources.astype(np.int64), edges.targets.astype(np.int64)
        returned = np.isin(sources << 32 | targets, targets << 32 | sources)[sources != targets]
        if returned.any() and not returned.all():
            note(f"{path}: read as directed, since only some edges are listed both ways")
            return replace(edges, directed=True)
    return edges
