"""Small graphs, drawn with their nodes coloured by module."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from harness.core.graph import Graph
from harness.core.types import Floats
from harness.reporting.svg import INK, MUTED, Drawing, colour, element, text, text_width

_MOST_EDGES = 3000


def layout(graph: Graph, labels: ArrayLike | None = None) -> Floats:
    """A point per node within the unit square, by stress majorisation; the cost is quadratic in the nodes.

    Given a label per node, edges between modules are drawn longer, which keeps each module together.
    """
    from scipy.sparse.csgraph import shortest_path

    size = len(graph)
    if size < 3:
        return np.column_stack([(np.arange(size) + 0.5) / max(size, 1), np.full(size, 0.5)])
    distances = shortest_path(graph.adjacency, directed=False, unweighted=True)
    apart = np.isinf(distances)
    distances[apart] = distances[~apart].max() + 1
    if labels is not None:
        module = np.asarray(labels)
        distances += 1.5 * (module[:, None] != module)
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    pull, total = weights * distances, weights.sum(axis=1)
    points = _classical_scaling(distances)
    for _ in range(60):
        push = pull / np.maximum(np.abs(points[:, None] - points), 1e-9)
        points = ((weights - push) @ points + push.sum(axis=1) * points) / total
    plane = np.column_stack([points.real, points.imag])
    plane -= (plane.min(axis=0) + plane.max(axis=0)) / 2
    return np.asarray(0.5 + plane / (2 * np.abs(plane).max()))


def _classical_scaling(distances: Floats) -> Floats:
    """Starting points, as complex numbers; a little noise parts the nodes that have the same neighbours."""
    squared = distances**2
    centred = squared.mean(axis=0) + squared.mean(axis=1)[:, None] - squared - squared.mean()
    values, vectors = np.linalg.eigh(centred / 2)
    plane = vectors[:, -2:] * np.sqrt(np.abs(values[-2:])) + np.random.default_rng(0).normal(0, 0.05, (len(values), 2))
    return np.asarray(plane[:, 1] + 1j * plane[:, 0])


def draw_graph(
    graph: Graph,
    labels: ArrayLike,
    *,
    points: Floats | None = None,
    size: float = 420,
    ringed: Collection[int] = (),
    named: Collection[int] = (),
    names: Sequence[str] | None = None,
    edges: Callable[[Graph, Floats], Markup] | None = None,
) -> Drawing:
    """A graph whose nodes have the colour of their label, or white for -1, and show their name under the pointer.

    The nodes at the positions ``ringed`` get a dark ring, and those at ``named`` have their name written beside them.
    ``names`` replaces the ids, ``points`` the layout, and ``edges`` the function that draws the edges.
    """
    module, names = np.asarray(labels), graph.nodes if names is None else names
    radius = float(np.clip(0.17 * size / np.sqrt(max(len(graph), 1)), 2.0, 8.0))
    margin = radius + (16 if len(named) else 3)
    side = max(text_width(*(names[i] for i in named)) / 2 - margin, 0)
    places = (layout(graph, module) if points is None else points) * (size - 2 * margin) + (margin + side, margin)
    rings = set(ringed)
    nodes = [
        element(
            "circle",
            element("title", names[i]),
            cx=x,
            cy=y,
            r=radius,
            fill=colour(label),
            stroke=INK if i in rings else MUTED if label < 0 else None,
            stroke_width=1.6 if i in rings else None,
        )
        for i, ((x, y), label) in enumerate(zip(places.tolist(), module.tolist(), strict=True))
    ]
    written = [text(places[i, 0], places[i, 1] - radius - 7, names[i], "middle") for i in sorted(named)]
    halo = {"font_size": "10", "stroke": "#fff", "stroke_width": "2.5", "paint_order": "stroke"}
    marks = [
        (edges or draw_edges)(graph, places),
        element("g", *nodes, stroke="#fff", stroke_width=0.6),
        element("g", *written, **halo),
    ]
    return Drawing(size + 2 * side, size, marks)


def draw_edges(graph: Graph, places: Floats) -> Markup:
    """The edges between nodes at these pixels; of a dense graph, the 3,000 heaviest."""
    sources, targets, weights = graph.undirected().edges()
    # Equal weights are taken in a shuffled order, or the last nodes would lose all their edges.
    kept = np.lexsort((np.random.default_rng(0).random(len(weights)), -weights))[:_MOST_EDGES]
    ends = [f"{x:.1f} {y:.1f}" for x, y in places.tolist()]
    path = "".join(f"M{ends[i]}L{ends[j]}" for i, j in zip(sources[kept].tolist(), targets[kept].tolist(), strict=True))
    stroke, width = ("#d5dade", 0.4) if len(kept) > 300 else ("#c3c9cf", 0.8)
    return element("path", d=Markup(path), fill="none", stroke=stroke, stroke_width=width)


def shared_edges(key: str) -> Callable[[Graph, Floats], Markup]:
    """For panels with one layout: draws the edges once under an id that is unique in the page, then refers to them."""
    drawn = False

    def draw(graph: Graph, places: Floats) -> Markup:
        nonlocal drawn
        if drawn:
            return element("use", href=f"#{key}")
        drawn = True
        return element("g", draw_edges(graph, places), id=key)

    return draw
