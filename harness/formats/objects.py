"""Graphs and modules from the objects of other libraries, under the caller's own node objects."""

import sys
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np

from harness.core.dataset import Dataset
from harness.core.errors import InputError, unknown
from harness.core.graph import Graph, canonical_order, numbered
from harness.core.modules import Modules
from harness.core.notes import counted, note
from harness.formats.edges import Edges, Options, matrix_edges
from harness.formats.headers import is_position, named_ends, named_weight
from harness.formats.ids import text_ids
from harness.formats.layouts import MODULE_NAME
from harness.formats.modules import module_attribute, read_modules
from harness.formats.networks import read_graph
from harness.formats.tables import key

Nodes = Sequence[Hashable]


def to_graph(source: Any, **options: Any) -> tuple[Graph, Nodes]:
    """A graph, and the caller's objects in the order of its nodes. ``options`` are those of ``read_graph``.

    ``source`` is a path, a ``Graph`` or ``Dataset``, a networkx or igraph graph, a square SciPy or NumPy matrix, a data
    frame (of edges, or square), a dictionary of neighbours, or rows of source, target and perhaps weight.

    >>> graph, nodes = to_graph([(1, "1"), ("1", 2.5)])
    >>> len(graph), nodes
    (3, ('1', 1, 2.5))
    """
    if isinstance(source, str | PathLike):
        graph = read_graph(source, **options)
        return graph, graph.nodes
    chosen = Options(**options)
    chosen.refuse_filters(None)
    source = source.graph if isinstance(source, Dataset) else source
    if isinstance(source, Graph) and chosen == Options():
        return source, source.nodes
    edges, objects = _edges(source, chosen)
    if not len(objects):
        raise InputError("the graph has no nodes. Give at least one.")
    graph = edges.checked(chosen, None).graph(chosen.directed)
    by_id = dict(zip(edges.nodes, objects, strict=True))
    return graph, tuple(by_id[name] for name in graph.nodes)


def to_modules(source: Any, *, layout: str | None = None, attribute: str | None = None) -> Modules:
    """Modules over the caller's node objects, or over positions for a bare list of labels.

    ``source`` is a path, ``Modules``, a ``Dataset``, a label per node (a list, a dictionary or a pandas series), the
    members of each module (a list or a dictionary), a data frame of nodes and modules, an igraph clustering, or a graph
    with a node ``attribute``. None, NaN and a negative number leave a node unassigned.

    >>> to_modules({"a": "x", "b": "x", "c": None}).sets(), to_modules([{1, 2}, {2, 3}]).overlapping
    ([['a', 'b']], True)
    """
    if isinstance(source, str | PathLike):
        return read_modules(source, layout=layout, attribute=attribute)
    source = source.truth if isinstance(source, Dataset) else getattr(source, "communities", source)
    if isinstance(source, Modules):
        return source
    if _is(source, "igraph", "Clustering") or _is(source, "igraph", "Cover"):
        nodes = _igraph_nodes(source.graph) if hasattr(source, "graph") else range(source.n)
        return Modules.from_sets([[nodes[i] for i in members] for members in source], nodes)
    if _is(source, "igraph", "Graph"):
        return _labelled(_igraph_nodes(source), source.vs[module_attribute(source.vs.attributes(), attribute)])
    if _is(source, "networkx", "Graph"):
        names = dict.fromkeys(name for _, values in source.nodes(data=True) for name in values if isinstance(name, str))
        name = module_attribute(names, attribute)
        return _labelled(list(source), [value for _, value in source.nodes(data=name)])
    if _is(source, "pandas", "DataFrame"):
        return _frame_modules(source, attribute)
    if isinstance(source, Mapping) or _is(source, "pandas", "Series"):
        pairs = list(source.items())
        if isinstance(source, Mapping) and pairs and all(_is_group(value) for _, value in pairs):
            return Modules.from_sets(dict(zip(text_ids(list(source)), source.values(), strict=True)))
        return _labelled([node for node, _ in pairs], [label for _, label in pairs])
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError(f"{type(source).__name__} cannot be read as modules. Give a path, labels, or sets of nodes.")
    items = source.tolist() if isinstance(source, np.ndarray) else list(source)
    if items and all(map(_is_group, items)):
        return Modules.from_sets(items)
    return replace(_labelled(range(len(items)), items), nodes=range(len(items)))


def _is(value: object, library: str, name: str) -> bool:
    """Whoever holds a library's object has imported it, so this need not."""
    return isinstance(value, getattr(sys.modules.get(library), name, ()))


def _is_group(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes)


def _is_missing(value: Any) -> bool:
    return (
        value is None or type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, Real) and value != value)
    )


def _edges(source: Any, options: Options) -> tuple[Edges, Nodes]:
    if isinstance(source, Graph):
        sources, targets, weights = source.edges()
        return Edges(
            source.nodes, sources, targets, weights if source.weighted else None, source.directed
        ), source.nodes
    weight = str(options.chosen[-1]) if len(options.chosen) in (1, 3) else None
    if isinstance(source, Mapping):
        rows = [
            (node, other, *([near[other]] if isinstance(near, Mapping) else []))
            for node, near in source.items()
            for other in _neighbours(node, near)
        ]
        values = [row[2].get(weight or "weight") if isinstance(row[2], Mapping) else row[2] for row in rows if row[2:]]
        return _listed([row[0] for row in rows], [row[1] for row in rows], _given(values, weight), list(source))
    if _is(source, "networkx", "Graph"):
        rows = list(source.edges(data=weight or "weight"))
        values = _given([row[2] for row in rows], weight)
        edges, nodes = _listed([row[0] for row in rows], [row[1] for row in rows], values, list(source))
        return replace(edges, directed=source.is_directed()), nodes
    if _is(source, "igraph", "Graph"):
        nodes, ends = _igraph_nodes(source), np.array(source.get_edgelist(), np.int32).reshape(-1, 2)
        name = weight or "weight"
        values = _given(source.es[name] if name in source.es.attributes() else [], weight)
        return Edges(text_ids(nodes), ends[:, 0], ends[:, 1], _floats(values), source.is_directed()), nodes
    if _is(source, "pandas", "DataFrame"):
        return _frame_edges(source, options)
    sparse = _is(source, "scipy.sparse", "sparray") or _is(source, "scipy.sparse", "spmatrix")
    if sparse or (isinstance(source, np.ndarray) and source.dtype.kind in "biuf" and source.ndim == 2):
        if source.shape == (source.shape[0],) * 2 and source.dtype.kind != "c":
            return matrix_edges(source, numbered(source.shape[0])), range(source.shape[0])
        if sparse or source.shape[1] not in (2, 3):
            raise InputError(f"the matrix is {source.dtype} with the shape {source.shape}. Give a square, real one.")
    return _row_edges(source)


def _neighbours(node: Hashable, near: Any) -> Any:
    if not _is_group(near):
        raise InputError(f"the node {node!r} has {near!r} for its neighbours. Give a list or a dictionary of them.")
    return near


def _row_edges(source: Any) -> tuple[Edges, Nodes]:
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        wanted = "a path, a networkx or igraph graph, a square matrix, a data frame or a list of edges"
        raise InputError(f"{type(source).__name__} cannot be read as a graph. Give {wanted}.")
    rows = source.tolist() if isinstance(source, np.ndarray) else list(source)
    for row in rows:
        if not _is_group(row) or len(row) not in (2, 3):
            raise InputError(f"{row!r:.60} is not an edge. Give (source, target) or (source, target, weight).")
    rows = [tuple(row) for row in rows]
    if isinstance(source, np.ndarray) and source.dtype.kind == "f" and (source[:, :2] % 1 == 0).all():
        rows = [(int(row[0]), int(row[1]), *row[2:]) for row in rows]  # The weights made floats of the ids.
    values = [(row[2].get("weight") if isinstance(row[2], Mapping) else row[2]) if row[2:] else None for row in rows]
    return _listed([row[0] for row in rows], [row[1] for row in rows], _given(values, None))


def _frame_edges(frame: Any, options: Options) -> tuple[Edges, Nodes]:
    labels, names = frame.columns.tolist(), [str(name) for name in frame.columns]
    square = frame.index.is_unique and len(labels) == len(frame) and set(labels) == set(frame.index)
    if not options.chosen and square and all(kind.kind in "biuf" for kind in frame.dtypes):
        return matrix_edges(frame.loc[labels].to_numpy(np.float64), text_ids(labels)), labels
    if len(labels) < 2 or len(options.chosen) not in (0, 2, 3):
        raise InputError("a data frame of edges needs a source column, a target column and perhaps a weight column.")
    positions = [_frame_column(frame, name) for name in options.chosen] or list(named_ends(names) or (0, 1))
    if not options.chosen:
        third = 2 if len(labels) == 3 and 2 not in positions and frame.dtypes.iloc[2].kind in "iuf" else None
        weight = named_weight(names, positions)
        if weight is None and third and options.wants_weights:
            note(f'weights taken from the column "{names[third]}"; columns= picks others')
        positions += [at for at in (weight, third) if at is not None][:1]
    for at in positions[:2]:
        if (blank := frame.iloc[:, at].isna()).any():
            remedy = "Drop the row or, if the id is NA, read the table with keep_default_na=False"
            raise InputError(f'row {blank.idxmax()!r} of the data frame has no "{names[at]}". {remedy}.')
    sources, targets, *weights = (frame.iloc[:, at].tolist() for at in positions)
    return _listed(sources, targets, weights[0] if weights and options.wants_weights else None)


def _frame_column(frame: Any, name: str | int) -> int:
    """A column by its label, by its name in any case, or by its number from 1."""
    labels, keys = frame.columns.tolist(), [key(str(label)) for label in frame.columns]
    if name in labels:
        return int(labels.index(name))
    if key(str(name)) in keys:
        return keys.index(key(str(name)))
    if is_position(name) and 1 <= int(name) <= len(labels):
        return int(name) - 1
    raise unknown("column", str(name), [str(label) for label in labels])


def _given(values: Sequence[Any], name: str | None) -> Sequence[Any] | None:
    """The weights, with 1 for an edge that has none, or None if no edge has one."""
    absent = sum(value is None for value in values)
    if absent == len(values):
        if name:
            raise InputError(f'no edge has the attribute "{name}". Name another with columns=.')
        return None
    if absent:
        note(f"{counted(absent, 'edge')} with no weight given the weight 1")
    return [1.0 if value is None else value for value in values] if absent else values


def _floats(values: Sequence[Any] | None) -> Any:
    """What is no number becomes NaN, and is then refused with its edge."""

    def number(value: Any) -> float:
        try:
            return float(value)
        except (TypeError, ValueError):
            return np.nan

    return None if values is None else np.fromiter(map(number, values), np.float64, len(values))


def _listed(sources: Nodes, targets: Nodes, weights: Sequence[Any] | None, nodes: Nodes = ()) -> tuple[Edges, Nodes]:
    position = {node: i for i, node in enumerate(nodes)}
    try:
        ends = [
            np.array([position.setdefault(n, len(position)) for n in side], np.int32) for side in (sources, targets)
        ]
    except TypeError as error:
        raise InputError(f"a node cannot be an id ({error}). Use text, numbers or tuples.") from None
    if any(map(_is_missing, position)):
        raise InputError("a node is None or NaN. Give every edge two ids.")
    if weights is not None and len(weights) != len(sources):
        raise InputError("only some nodes give weights for their neighbours. Give them for all, or for none.")
    objects = list(position)
    return Edges(text_ids(objects), ends[0], ends[1], _floats(weights)), objects


def _igraph_nodes(graph: Any) -> Nodes:
    for name in ("name", "_nx_name"):
        if name in graph.vs.attributes():
            if len(set(names := graph.vs[name]) - {None}) == graph.vcount():
                return list(names)
            note(f'not every vertex has its own "{name}", so the nodes are the indices')
    return range(graph.vcount())


def _frame_modules(frame: Any, attribute: str | None) -> Modules:
    keys = [key(str(name)) for name in frame.columns]
    if not keys:
        raise InputError("the data frame has no columns. Give one of nodes and one of modules.")
    likely = [at for at, name in enumerate(keys) if name == "module"]
    likely += [at for at, name in enumerate(keys) if MODULE_NAME.fullmatch(name)]
    module = _frame_column(frame, attribute) if attribute else [*likely, min(1, len(keys) - 1)][0]
    others = sorted((at for at in range(len(keys)) if at != module), key=lambda at: keys[at] != "node")
    indexed = not others or (keys[others[0]] != "node" and frame.index.dtype.kind not in "iu")
    nodes = frame.index if indexed else frame.iloc[:, others[0]]
    return _labelled(nodes.tolist(), frame.iloc[:, module].tolist())


def _labelled(nodes: Nodes, labels: Sequence[Any]) -> Modules:
    position: dict[Hashable, int] = {}
    names: dict[Hashable, int] = {}
    node, module = [], []
    for name, given in zip(nodes, labels, strict=True):
        at = position.setdefault(name, len(position))
        for label in given if isinstance(given, list | set | np.ndarray) else [given]:
            if not (_is_missing(label) or label == "" or (isinstance(label, Real) and label < 0)):
                node.append(at)
                whole = isinstance(label, float) and label.is_integer()
                module.append(names.setdefault(int(label) if whole else label, len(names)))
    texts = text_ids(list(names))
    order = canonical_order(texts)
    return Modules.from_memberships(tuple(position), node, np.argsort(order)[module], [texts[i] for i in order])
