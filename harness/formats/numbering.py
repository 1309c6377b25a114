"""Numbers for text ids, in the order of their first appearance."""

from collections import defaultdict
from itertools import count

import numpy as np

from harness.core.compiled import compiled
from harness.core.types import Ints
from harness.formats.cells import Cells

_STRIDE = 256


class Numbering:
    """A dictionary, which costs nothing to start."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)

    def add(self, cells: Cells) -> Ints:
        """The number of each cell's id."""
        return np.fromiter(map(self._numbers.__getitem__, cells.texts()), np.int32, len(cells.starts))

    def ids(self) -> list[str]:
        return list(self._numbers)


class CompiledNumbering(Numbering):
    """A hash table over bytes, for files so large that loading numba pays.

    Each id is stored once in ``pool``, ended by a NUL. A slot holds part of an id's hash, its number plus 1, and its
    place in the pool.
    """

    def __init__(self) -> None:
        self._slots = np.zeros((16, 3), np.uint32)
        self._pool = np.zeros(16, np.uint8)
        self._used = np.zeros(3, np.int64)  # Ids, bytes of the pool, and a sum that keeps the early loads alive.

    def add(self, cells: Cells) -> Ints:
        size, filled = self._used[:2].tolist()
        if (needed := filled + len(cells.buffer) + len(cells.starts)) > len(self._pool):
            self._pool = np.concatenate([self._pool[:filled], np.zeros(needed, np.uint8)])
        if (needed := 2 * (size + len(cells.starts))) > len(self._slots):
            slots = np.zeros((1 << needed.bit_length(), 3), np.uint32)
            _move(self._slots, slots)
            self._slots = slots
        numbers = np.empty(len(cells.starts), np.int32)
        text = np.frombuffer(cells.buffer, np.uint8)
        _number(text, cells.starts, cells.ends, self._slots, self._pool, self._used, numbers)
        return numbers

    def ids(self) -> list[str]:
        return self._pool[: self._used[1]].tobytes().decode().split("\0")[:-1]


@compiled
def _move(old: Ints, new: Ints) -> None:
    mask = len(new) - 1
    for source in range(len(old)):
        if old[source, 1]:
            slot = old[source, 0] & mask
            while new[slot, 1]:
                slot = (slot + 1) & mask
            for field in range(3):
                new[slot, field] = old[source, field]


@compiled
def _number(text: Ints, starts: Ints, ends: Ints, slots: Ints, pool: Ints, used: Ints, numbers: Ints) -> None:
    mask = len(slots) - 1
    for first in range(0, len(starts), _STRIDE):
        last = min(first + _STRIDE, len(starts))
        for i in range(first, last):
            mixed = np.uint64(0xCBF29CE484222325)  # FNV-1a, then a multiplication that spreads it to the top bits.
            for at in range(starts[i], ends[i]):
                mixed = (mixed ^ np.uint64(text[np.uint64(at)])) * np.uint64(0x100000001B3)
            numbers[i] = ((mixed ^ (mixed >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(33)
        # Lookups wait on memory. This loop has no branches, so its cache misses overlap, and the next finds them met.
        touched = 0
        for i in range(first, last):
            touched += pool[slots[numbers[i] & mask, 2]]
        used[2] += touched
        for i in range(first, last):
            start, length, slot = starts[i], ends[i] - starts[i], numbers[i] & mask
            while slots[slot, 1]:
                if slots[slot, 0] == numbers[i]:
                    place, same = slots[slot, 2], 0
                    while same < length and pool[np.uint64(place + same)] == text[np.uint64(start + same)]:
                        same += 1
                    if same == length and pool[place + length] == 0:
                        break
                slot = (slot + 1) & mask
            if not slots[slot, 1]:
                used[0] += 1
                slots[slot, 0], slots[slot, 1], slots[slot, 2] = numbers[i], used[0], used[1]
                for at in range(length):
                    pool[used[1] + at] = text[start + at]
                used[1] += length + 1
            numbers[i] = slots[slot, 1] - 1
