"""The edges of an LFR graph: first within each module, then between modules with the degree that is left."""

import numpy as np

from harness.core.compiled import compiled, random_below
from harness.core.types import Ints
from harness.synthetic.sequences import offsets, round_evenly, stream
from harness.synthetic.wiring import wire


def lfr_edges(
    degrees: Ints, counts: Ints, needs: Ints, module: Ints, maxk: int, directed: bool, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Sources and targets. Node i has ``counts[i]`` memberships in a row, each in a ``module`` with ``needs`` edges."""
    n, total = len(degrees), int(degrees.sum())
    order = np.argsort(module, kind="stable")
    members, incoming = np.repeat(np.arange(n), counts)[order], needs[order]
    sizes = np.bincount(module)
    groups, mates = offsets(sizes), sizes[module[order]] - 1
    sums = np.add.reduceat(incoming, groups[:-1])
    spare = maxk - np.bincount(members, incoming, n).astype(np.int64)
    if directed:
        # As in the original program, out-degrees are all alike, and bend to match each module's in-degrees.
        outgoing = np.minimum(round_evenly(needs.sum() / n / counts[members], rng), mates)
        _nudge(outgoing, mates, groups, sums, stream(rng))
    else:
        outgoing = None
        caps = np.minimum(mates, incoming + spare[members] // counts[members])
        _nudge(incoming, caps, groups, 2 * round_evenly(sums / 2, rng), stream(rng))
        _nudge(incoming, caps, groups, np.add.reduceat(incoming, groups[:-1]) // 2 * 2, stream(rng))
        spare = maxk - np.bincount(members, incoming, n).astype(np.int64)
    sources, targets = wire(members, groups, incoming, outgoing, spare, rng)

    sent, received = np.bincount(sources, minlength=n), np.bincount(targets, minlength=n)
    if not directed:
        received += sent
    everyone = np.array([0, n])
    incoming = np.maximum(degrees - received, 0)
    between = min(total - int(needs.sum()), int(incoming.sum()))
    between -= 0 if directed else between % 2
    _nudge(incoming, incoming.copy(), everyone, np.array([between]), stream(rng))
    if directed:
        outgoing = np.maximum(round_evenly(np.full(n, total / n), rng) - sent, 0)
        _nudge(outgoing, outgoing + between, everyone, np.array([between]), stream(rng))
    outer = wire(np.arange(n), everyone, incoming, outgoing, maxk - received - incoming, rng, (module, offsets(counts)))
    return np.concatenate([sources, outer[0]]), np.concatenate([targets, outer[1]])


@compiled
def _nudge(values: Ints, caps: Ints, groups: Ints, sums: Ints, stream: int) -> None:
    """Move random values of each group by one, within 0 and their caps, until they add up to the group's sum."""
    free = np.arange(len(values))
    draw = 0
    for group in range(len(sums)):
        low, high = groups[group], groups[group + 1]
        gap = sums[group]
        for i in range(low, high):
            gap -= values[i]
        step = 1 if gap > 0 else -1
        while gap and low < high:
            draw += 1
            pick = low + random_below(stream, draw, high - low)
            if 0 <= values[free[pick]] + step <= caps[free[pick]]:
                values[free[pick]] += step
                gap -= step
            else:
                high -= 1
                free[pick] = free[high]
