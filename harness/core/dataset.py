"""A graph with what is known about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from harness.core.graph import Graph
from harness.core.modules import Modules
from harness.core.notes import counted, note


@dataclass(frozen=True, eq=False)
class Dataset:
    """A graph and its truth: planted or annotated modules, one named set of genes per disease, or None.

    The truth is put on the graph's nodes: by position if it has no ids, or else by id, dropping members that the graph
    lacks. For a generated graph, ``info`` says what was "asked" and what was "realised".
    """

    graph: Graph
    truth: Modules | None = None
    info: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        truth, nodes = self.truth, self.graph.nodes
        if truth is None:
            return
        placed = truth.on(nodes)
        if lost := int((truth.counts > 0).sum() - (placed.counts > 0).sum()):
            note(f"{counted(lost, 'node')} of the truth left out, since the graph lacks them")
        object.__setattr__(self, "truth", placed)
