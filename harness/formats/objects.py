"""Graphs and modules from the objects of other libraries, under the caller's own node objects."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np

from harness.core.dataset import Dataset
from harness.core.errors import InputError
from harness.core.graph import Graph, canonical_order
from harness.core.modules import Modules
from harness.formats.edges import Options
from harness.formats.ids import text_ids
from harness.formats.layouts import MODULE_NAME
from harness.formats.modules import module_attribute, read_modules
from harness.formats.networks import read_graph
from harness.formats.object_edges import Nodes, frame_column, igraph_nodes, is_a, is_group, is_missing, object_edges
from harness.formats.tables import key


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
    edges, objects = object_edges(source, chosen)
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
    if is_a(source, "igraph", "Clustering") or is_a(source, "igraph", "Cover"):
        nodes = igraph_nodes(source.graph) if hasattr(source, "graph") else range(source.n)
        return Modules.from_sets([[nodes[i] for i in members] for members in source], nodes)
    if is_a(source, "igraph", "Graph"):
        return _labelled(igraph_nodes(source), source.vs[module_attribute(source.vs.attributes(), attribute)])
    if is_a(source, "networkx", "Graph"):
        names = dict.fromkeys(name for _, values in source.nodes(data=True) for name in values if isinstance(name, str))
        name = module_attribute(names, attribute)
        return _labelled(list(source), [value for _, value in source.nodes(data=name)])
    if is_a(source, "pandas", "DataFrame"):
        return _frame_modules(source, attribute)
    if isinstance(source, Mapping) or is_a(source, "pandas", "Series"):
        pairs = list(source.items())
        if isinstance(source, Mapping) and pairs and all(is_group(value) for _, value in pairs):
            return Modules.from_sets(dict(zip(text_ids(list(source)), source.values(), strict=True)))
        return _labelled([node for node, _ in pairs], [label for _, label in pairs])
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError(f"{type(source).__name__} cannot be read as modules. Give a path, labels, or sets of nodes.")
    items = source.tolist() if isinstance(source, np.ndarray) else list(source)
    if items and all(map(is_group, items)):
        return Modules.from_sets(items)
    return replace(_labelled(range(len(items)), items), nodes=range(len(items)))


def _frame_modules(frame: Any, attribute: str | None) -> Modules:
    keys = [key(str(name)) for name in frame.columns]
    if not keys:
        raise InputError("the data frame has no columns. Give one of nodes and one of modules.")
    likely = [at for at, name in enumerate(keys) if name == "module"]
    likely += [at for at, name in enumerate(keys) if MODULE_NAME.fullmatch(name)]
    module = frame_column(frame, attribute) if attribute else [*likely, min(1, len(keys) - 1)][0]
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
            if not (is_missing(label) or label == "" or (isinstance(label, Real) and label < 0)):
                node.append(at)
                whole = isinstance(label, float) and label.is_integer()
                module.append(names.setdefault(int(label) if whole else label, len(names)))
    texts = text_ids(list(names))
    order = canonical_order(texts)
    return Modules.from_memberships(tuple(position), node, np.argsort(order)[module], [texts[i] for i in order])
