"""node2vec's second-order random walks (Grover and Leskovec 2016), sampled exactly in memory linear in the edges."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from harness.core.compiled import compiled, random_bits, random_uniform
from harness.core.graph import Graph
from harness.core.seeds import derive_seed
from harness.core.threads import in_threads
from harness.core.types import Floats, Ints

END = -1
"""Fills the rest of a walk that reached a node with no way out."""

_WALKS_PER_TASK, _WALKS_PER_BATCH = 2048, 16_384
_QUICK_TRIES = 3


class _Arcs(NamedTuple):
    start: Ints
    target: Ints
    chance: Floats  # of taking the arc from its source, before any bias
    keep: Floats  # with `alias`, Walker's table for drawing an arc in constant time; empty without weights
    alias: Ints
    common: Floats  # the chance that the step after the arc lands on a neighbour of its source; -1 until needed


@dataclass(frozen=True, eq=False)
class Walks:
    """The walks of one graph, made again whenever they are asked for, and never all held at once.

    Each pass starts one walk at every node, in a random order. After a step from t to v, the weight of the arc from v
    to x is divided by p if x is t, kept if t has an arc to x, and divided by q otherwise.
    """

    arcs: _Arcs
    starts: Ints
    length: int
    p: float
    q: float
    seed: int

    @classmethod
    def on(cls, graph: Graph, *, seed: int, walks: int = 10, length: int = 80, p: float = 1, q: float = 1) -> "Walks":
        matrix = graph.adjacency
        chance = matrix.data / np.repeat(graph.strengths, graph.degrees)
        keep, alias = _alias_tables(matrix.indptr, chance) if graph.weighted else (np.empty(0), np.empty(0, np.int32))
        common = np.full(0 if p == q == 1 else matrix.nnz, -1.0)
        random = np.random.default_rng(derive_seed(seed, "walk order"))
        starts = np.concatenate([random.permutation(len(graph)).astype(np.int32) for _ in range(walks)])
        arcs = _Arcs(matrix.indptr, matrix.indices, chance, keep, alias, common)
        return cls(arcs, starts, length, float(p), float(q), derive_seed(seed, "walks"))

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def node_count(self) -> int:
        return len(self.arcs.start) - 1

    def between(self, first: int, last: int) -> Ints:
        """The walks numbered from ``first`` up to ``last``, one to a row."""
        steps = np.full((last - first, self.length), END, np.int32)
        steps[:, 0] = self.starts[first:last]

        def fill(at: int) -> None:
            rows = steps[at : at + _WALKS_PER_TASK]
            if self.p == self.q == 1:
                _plain_walks(self.arcs, rows, first + at, self.seed)
            else:
                _biased_walks(self.arcs, rows, first + at, self.seed, 1 / self.p, 1 / self.q)

        in_threads(fill, range(0, len(steps), _WALKS_PER_TASK))
        return steps

    def batches(self, count: int | None = None) -> Iterator[Ints]:
        """All the walks, or the first ``count``, a few megabytes at a time."""
        count = len(self) if count is None else count
        return (self.between(at, min(at + _WALKS_PER_BATCH, count)) for at in range(0, count, _WALKS_PER_BATCH))


@compiled
def _alias_tables(start: Ints, chance: Floats) -> tuple[Floats, Ints]:
    keep, alias = np.empty(len(chance)), np.empty(len(chance), np.int32)
    pending = np.empty(len(chance), np.int32)
    for node in range(len(start) - 1):
        first, last = start[node], start[node + 1]
        light, heavy = first, last  # Light arcs stack up from the left of the node's range, heavy ones from the right.
        for arc in range(first, last):
            keep[arc], alias[arc] = chance[arc] * (last - first), arc
            if keep[arc] < 1:
                pending[light] = arc
                light += 1
            else:
                heavy -= 1
                pending[heavy] = arc
        while light > first and heavy < last:
            taker, giver = pending[light - 1], pending[heavy]
            alias[taker] = giver
            keep[giver] -= 1 - keep[taker]
            if keep[giver] < 1:
                pending[light - 1] = giver
                heavy += 1
            else:
                light -= 1
    return keep, alias


@compiled(inline="always")
def _draw_arc(arcs: _Arcs, node: int, uniform: float) -> int:
    spot = uniform * (arcs.start[node + 1] - arcs.start[node])
    arc: int = arcs.start[node] + int(spot)
    if len(arcs.keep) and spot - int(spot) >= arcs.keep[arc]:
        arc = arcs.alias[arc]
    return arc


@compiled(allocates=False)
def _find_arc(start: Ints, target: Ints, source: int, wanted: int) -> int:
    low, high = np.int64(start[source]), np.int64(start[source + 1])
    while low < high:
        middle = (low + high) >> 1
        if target[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return int(low) if low < start[source + 1] and target[low] == wanted else -1


@compiled(allocates=False)
def _plain_walks(arcs: _Arcs, steps: Ints, first: int, seed: int) -> None:
    # Sixteen walks advance side by side, so that their reads from memory overlap.
    for group in range(0, len(steps), 16):
        for step in range(1, steps.shape[1]):
            for row in range(group, min(group + 16, len(steps))):
                node = steps[row, step - 1]
                if node != END and arcs.start[node] < arcs.start[node + 1]:
                    uniform = random_uniform(seed, (first + row) * steps.shape[1] + step)
                    steps[row, step] = arcs.target[_draw_arc(arcs, node, uniform)]


@compiled(allocates=False)
def _biased_walks(arcs: _Arcs, steps: Ints, first: int, seed: int, back: float, away: float) -> None:
    for row in range(len(steps)):
        arc = -1
        for step in range(1, steps.shape[1]):
            node = steps[row, step - 1]
            if arcs.start[node] == arcs.start[node + 1]:
                break
            stream = random_bits(seed, (first + row) * steps.shape[1] + step)
            if step == 1:
                arc = _draw_arc(arcs, node, random_uniform(stream, 0))
            else:
                arc = _biased_step(arcs, steps[row, step - 2], arc, stream, back, away)
            steps[row, step] = arcs.target[arc]


@compiled(allocates=False)
def _biased_step(arcs: _Arcs, before: int, taken: int, stream: int, back: float, away: float) -> int:
    """Rejection is quickest while the bias is mild, and would stall when it is not.

    So after a few tries, the kind of step (back, to a common neighbour, or away) is drawn from its exact chance.
    """
    start, target = arcs.start, arcs.target
    node = target[taken]
    for attempt in range(_QUICK_TRIES):
        arc = _draw_arc(arcs, node, random_uniform(stream, 2 * attempt))
        bias = back if target[arc] == before else 1.0 if _find_arc(start, target, before, target[arc]) >= 0 else away
        if random_uniform(stream, 2 * attempt + 1) * max(back, 1.0, away) < bias:
            return arc

    if arcs.common[taken] < 0:  # Threads that race here write the same value.
        arcs.common[taken] = _scan(arcs, before, node, True, np.inf)[1]
    home = _find_arc(start, target, node, before)
    returning, common = arcs.chance[home] if home >= 0 else 0.0, arcs.common[taken]
    leaving = max(1 - returning - common, 0.0)
    spot = random_uniform(stream, 2 * _QUICK_TRIES) * (returning * back + common + leaving * away)
    if spot < returning * back:
        return home
    shared = spot < returning * back + common
    share = common if shared else leaving
    degree = start[node + 1] - start[node]
    scan_cost = min(degree, start[before + 1] - start[before]) if shared else degree
    if share * scan_cost > 2:
        for attempt in range(scan_cost):
            arc = _draw_arc(arcs, node, random_uniform(stream, 2 * _QUICK_TRIES + 2 + attempt))
            if target[arc] != before and (_find_arc(start, target, before, target[arc]) >= 0) == shared:
                return arc
    return _scan(arcs, before, node, shared, share * random_uniform(stream, 2 * _QUICK_TRIES + 1))[0]


@compiled(allocates=False)
def _scan(arcs: _Arcs, before: int, node: int, shared: bool, until: float) -> tuple[int, float]:
    """Add up the chances of the node's arcs to common neighbours (or to the others), and stop past ``until``."""
    start, target = arcs.start, arcs.target
    from_before = shared and start[before + 1] - start[before] < start[node + 1] - start[node]
    listed, searched = (before, node) if from_before else (node, before)
    found, total = int(start[node]), 0.0
    for arc in range(start[listed], start[listed + 1]):
        other = _find_arc(start, target, searched, target[arc])
        if target[arc] != before and (other >= 0) == shared:
            found = other if from_before else arc
            total += arcs.chance[found]
            if total > until:
                break
    return found, total
