"""What every reader of networks returns, and the options that apply to them all."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from harness.core.errors import InputError
from harness.core.graph import Graph
from harness.core.notes import counted, note
from harness.core.types import Bools, FilePath, Floats, Ints
from harness.formats.text import shown

# A file that only declares its nodes could otherwise ask for any amount of memory in one line.
MAX_DECLARED_NODES = 10_000_000

Columns = str | Sequence[str | int]
# An edge's line in its file, and its weight as it was typed, as far as a reader knows them.
Locate = Callable[[int], tuple[int | None, str | None]]


@dataclass(frozen=True)
class Options:
    """The options of ``read_graph``."""

    directed: bool | None = None
    weighted: bool | None = None
    columns: Columns | None = None
    min_score: float | None = None
    organism: str | int | None = None
    physical: bool = False

    def __post_init__(self) -> None:
        score: Any = self.min_score
        if score is not None and not (isinstance(score, Real) and isfinite(score)):
            raise InputError(f"--min-score cannot be {score}. Give a number.")

    @property
    def wants_weights(self) -> bool:
        return self.weighted is not False or self.min_score is not None

    @property
    def chosen(self) -> list[str | int]:
        """The columns that the user named."""
        columns = self.columns or ()
        return [name.strip() for name in columns.split(",")] if isinstance(columns, str) else list(columns)

    def refuse_filters(self, path: FilePath | None) -> None:
        if self.organism is not None or self.physical:
            raise InputError("--organism and --physical apply to BioGRID tab files only. Leave them out.", path)


READING = tuple(each.name for each in fields(Options))


@dataclass(frozen=True)
class Edges:
    """Edges as positions in ``nodes``. ``directed`` is None if the source does not say."""

    nodes: Sequence[str]
    sources: Ints
    targets: Ints
    weights: Floats | None = None
    directed: bool | None = None
    attributes: Mapping[str, Sequence[Any]] = field(default_factory=dict)

    def only(self, keep: Bools) -> "Edges":
        weights = None if self.weights is None else self.weights[keep]
        return replace(self, sources=self.sources[keep], targets=self.targets[keep], weights=weights)

    def mirrored(self, chosen: Bools) -> "Edges":
        """Arcs, with the chosen edges running both ways."""
        chosen = chosen & (self.sources != self.targets)
        return replace(
            self,
            sources=np.concatenate([self.sources, self.targets[chosen]]),
            targets=np.concatenate([self.targets, self.sources[chosen]]),
            weights=None if self.weights is None else np.concatenate([self.weights, self.weights[chosen]]),
            directed=True,
        )

    def checked(self, options: Options, path: FilePath | None, locate: Locate | None = None) -> "Edges":
        """The edges after ``min_score`` and ``weighted``, with every remaining weight sound."""
        weights, lowest = self.weights, options.min_score
        if weights is None or not options.wants_weights:
            if options.weighted or lowest is not None:
                raise InputError("no weights or scores were found. Name their column with --columns.", path)
            return replace(self, weights=None)
        keep = np.ones(len(weights), bool) if lowest is None else ~(weights < lowest)
        if (bad := keep & ~(np.isfinite(weights) & ((weights >= 0) | (options.weighted is False)))).any():
            raise self._bad_weight(int(bad.argmax()), weights, path, locate)
        if not keep.any() and len(keep):
            raise InputError(f"no edge reaches --min-score {lowest:g}: the top score is {weights.max():g}.", path)
        edges = self
        if not keep.all():
            note(f"{counted(int((~keep).sum()), 'edge')} below the score {lowest:g} dropped")
            edges = self.only(keep)
        return replace(edges, weights=None) if options.weighted is False else edges

    def without_bare_nodes(self) -> "Edges":
        used = np.zeros(len(self.nodes), bool)
        used[self.sources] = used[self.targets] = True
        place = (np.cumsum(used) - 1).astype(np.int32)
        nodes = [self.nodes[i] for i in np.flatnonzero(used).tolist()]
        return replace(self, nodes=nodes, sources=place[self.sources], targets=place[self.targets])

    def graph(self, directed: bool | None = None) -> Graph:
        """The graph, with the directions that the user asks for, or else the source's own."""
        edges = self.mirrored(np.ones(len(self.sources), bool)) if directed and self.directed is False else self
        directed = bool(self.directed if directed is None else directed)
        return Graph.from_positions(edges.nodes, edges.sources, edges.targets, edges.weights, directed=directed)

    def _bad_weight(self, edge: int, weights: Floats, path: FilePath | None, locate: Locate | None) -> InputError:
        line, text = locate(edge) if locate else (None, None)
        text = f"{weights[edge]:g}" if text is None else text
        fault = "negative" if weights[edge] < 0 else "infinite" if weights[edge] > 0 else "not a number"
        ends = " to ".join(shown(self.nodes[ends[edge]]) for ends in (self.sources, self.targets))
        problem = f"the weight {shown(text)} is {fault}" if text else "the weight is blank"
        return InputError(f"{problem} ({ends}). Correct or remove the edge, or pass --unweighted.", path, line)


def matrix_edges(matrix: Any, nodes: Sequence[str]) -> Edges:
    """The edges of a square matrix: undirected if it is symmetric, and unweighted if it holds only 0 and 1."""
    from scipy.sparse import coo_array, triu

    matrix = coo_array(matrix, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    # Rounding leaves many a computed matrix, such as one of correlations, a last digit short of symmetric.
    directed = not (abs(matrix - matrix.T) - 1e-12 * abs(matrix)).max() <= 0 if matrix.nnz else False
    matrix = matrix if directed else triu(matrix)
    return Edges(nodes, matrix.row, matrix.col, None if (matrix.data == 1).all() else matrix.data, directed)


def check_declared(nodes: int, path: FilePath, line: int | None = None) -> None:
    if nodes > MAX_DECLARED_NODES:
        limit = f"over the limit of {MAX_DECLARED_NODES:,} for its format"
        raise InputError(f"the file declares {nodes:,} nodes, {limit}. Save it as an edge list.", path, line)
