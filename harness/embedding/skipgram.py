"""Skip-gram with negative sampling (Mikolov et al. 2013), trained so that threads never share a row.

The walks are dealt into rounds. In each, every node's context vector takes its steps of gradient descent while the
node vectors stand still, and then the other way round. With one side fixed, the rows of the other are independent
problems: any number of threads gives the same bits, and a row stays in the cache for all its steps.

The objective, the shrinking window, the thinning of frequent nodes and the falling rate are word2vec's. Its
``negatives`` noise nodes per pair are estimated by one that weighs as much, which has the same expected gradient.
"""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from harness.core.compiled import compiled, random_below, random_uniform
from harness.core.seeds import derive_seed
from harness.core.threads import in_threads, thread_count
from harness.core.types import Floats, Ints
from harness.embedding.steps import GROUP, aligned_rows, descend, prefetch
from harness.embedding.walks import END, Walks

FIRST_RATE, LAST_RATE = 0.025, 0.0001
LONG = 4.0
"""Past this squared length, a row's rate falls in proportion. A heavy draw of noise jolts a long vector more; the
vectors would still serve k-means, but the jitter lifts the dendrogram, and its cut loses half its score."""
THINNING = 0.001
"""word2vec's ``sample``: a node with much more than this share of all steps is left out of some walks."""

_VISITS_PER_ROUND = 4
_LEAST_ROUNDS = 50
_BUFFER = 256
_SHARING = 256  # So many consecutive nodes draw the same noise in a round, which keeps it in the cache.


class _Round(NamedTuple):
    steps: Ints  # the thinned walks, end to end, with a window of END around each
    start: Ints  # for each node, its range of `visits`
    visits: Ints  # places in `steps`, grouped by node
    window: int
    rate: float
    seed: int


def skipgram(walks: Walks, *, seed: int, dimensions: int, window: int, epochs: int, negatives: int) -> Floats:
    """A float32 vector for each node."""
    size = walks.node_count
    random = np.random.default_rng(derive_seed(seed, "skip-gram"))
    vectors, contexts = aligned_rows(size, dimensions), aligned_rows(size, dimensions)
    vectors[:, :dimensions] = (2 * random.random((size, dimensions), np.float32) - 1) / dimensions

    # A few walks from each node tell the frequencies well enough.
    counted = min(len(walks), max(2 * size, 10_000))
    counts = sum(np.bincount(batch[batch != END], minlength=size) for batch in walks.batches(counted)) + np.zeros(size)
    often = counts / (THINNING * counts.sum())
    kept = np.minimum((np.sqrt(often) + 1) / often, 1)
    centres, noise = counts * kept / (counts * kept).sum(), counts**0.75 / (counts**0.75).sum()
    # Seen from a context, noise is a centre that drew it, which happens noise / centres times as often as a true pair.
    sides = [
        (contexts, vectors, _pool(centres, random), (negatives * noise / centres).astype(np.float32)),
        (vectors, contexts, _pool(noise, random), np.full(size, negatives, np.float32)),
    ]

    visits = (counts * kept).sum() * len(walks) / counted
    rounds = min(max(round(visits / size / _VISITS_PER_ROUND), _LEAST_ROUNDS), len(walks))
    bounds = list(pairwise(np.linspace(0, len(walks), rounds + 1).astype(int).tolist())) * epochs
    for number, (first, last) in enumerate(bounds):
        stream = derive_seed(seed, "round", number)
        rate = FIRST_RATE + (LAST_RATE - FIRST_RATE) * (number + 0.5) / len(bounds)
        current = _Round(*_index(walks.between(first, last), kept, window, stream), window, rate, stream + 1)
        tasks = min(thread_count(), 1 + len(current.visits) // 2000)
        splits = np.searchsorted(current.start, np.linspace(0, len(current.visits), tasks + 1)).tolist()
        for side in sides:
            in_threads(partial(_train, current, side), pairwise(splits))
    return np.ascontiguousarray(vectors[:, :dimensions])


def _pool(shares: Floats, random: np.random.Generator) -> Ints:
    """Nodes in proportion to their shares, in a random order, so that any stretch of them is a fair sample."""
    size = max(16 * len(shares), 2**16)
    copies = np.diff(np.round(np.cumsum(shares) * size), prepend=0).astype(np.int64)
    return random.permutation(np.repeat(np.arange(len(shares), dtype=np.int32), copies))


@compiled
def _index(walks: Ints, kept: Floats, window: int, seed: int) -> tuple[Ints, Ints, Ints]:
    steps = np.full(len(walks) * (walks.shape[1] + window) + window, END, np.int32)
    start = np.zeros(len(kept) + 2, np.int64)
    place = window
    for row in range(len(walks)):
        for column in range(walks.shape[1]):
            node = walks[row, column]
            if node != END and (kept[node] >= 1 or random_uniform(seed, row * walks.shape[1] + column) < kept[node]):
                steps[place] = node
                start[node + 2] += 1
                place += 1
        place += window
    for node in range(2, len(start)):
        start[node] += start[node - 1]
    visits = np.empty(start[-1], np.int64)
    for place in range(len(steps)):
        if steps[place] != END:
            visits[start[steps[place] + 1]] = place
            start[steps[place] + 1] += 1
    return steps, start[:-1], visits


def _train(current: _Round, side: tuple[Floats, Floats, Ints, Floats], nodes: tuple[int, int]) -> None:
    _train_rows(current, *side, nodes, np.empty(_BUFFER + 2 * current.window + GROUP, np.int32))


@compiled(fastmath=True, allocates=False)
def _train_rows(
    current: _Round, moving: Floats, fixed: Floats, pool: Ints, weight: Floats, nodes: tuple[int, int], partners: Ints
) -> None:
    steps, start, visits, window, rate, seed = current
    for node in range(nodes[0], nodes[1]):
        drawn = random_below(seed + 1, node // _SHARING, len(pool))
        count, square = 0, np.float32(0)
        for i in range(moving.shape[1]):
            square += moving[node, i] * moving[node, i]
        slowed = np.float32(rate * LONG / max(float(square), LONG))
        for visit in range(start[node], start[node + 1]):
            place = visits[visit]
            if visit == start[node]:  # These are needed first, and arrive while the windows are read.
                prefetch(moving, min(node + 1, len(moving) - 1))
                prefetch(fixed, max(steps[place - 1], 0))
                prefetch(fixed, max(steps[place + 1], 0))
            reach = 1 + random_below(seed, place, window)
            for near in range(place - reach, place + reach + 1):
                partners[count] = steps[near]
                count += (steps[near] != END) & (near != place)
            if count >= _BUFFER or visit == start[node + 1] - 1:
                drawn = descend(moving, node, fixed, partners, count, pool, drawn, weight[node], slowed)
                count = 0
