"""Link counts by (source unit, target unit), in an open-addressing hash table."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel

_MARKS_PER_SLOT = 4


class Table(NamedTuple):
    keys: Ints  # uint64: source << 32 | target, or 0 in a free slot.
    counts: Floats
    marks: Ints  # A bit for each key's hash. It stays in the cache, and answers most look-ups with "absent".

    @classmethod
    def of(cls, keys: Ints, counts: Floats, room: int = 0) -> "Table":
        """A table of these entries, at most half full when `room` more have been added."""
        slots = 1 << max(2 * (len(keys) + room), 64).bit_length()
        marks = np.zeros(slots * _MARKS_PER_SLOT // 64, np.uint64)
        table = cls(np.zeros(slots, np.uint64), np.zeros(slots, np.float32), marks)
        add(table, keys, counts)
        return table

    def entries(self) -> tuple[Ints, Floats]:
        used = np.flatnonzero(self.keys)
        return self.keys[used], self.counts[used]


@kernel
def spread(key: np.uint64) -> np.uint64:
    return key * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(30)


@kernel
def slot_of(keys: Ints, key: np.uint64) -> np.uint64:
    """The slot that holds the key, or the free one where it belongs."""
    mask = np.uint64(len(keys) - 1)
    slot = spread(key) & mask
    while keys[slot] != key and keys[slot] != 0:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def add(table: Table, keys: Ints, amounts: Floats) -> int:
    """Add to the counts of the keys, and return how many of them were new. The caller leaves room for all."""
    mask = np.uint64(len(table.marks) * 64 - 1)
    new = 0
    for entry in range(len(keys)):
        slot = slot_of(table.keys, keys[entry])
        if table.keys[slot] == 0:
            mark = spread(keys[entry]) & mask
            table.marks[mark >> np.uint64(6)] |= np.uint64(1) << (mark & np.uint64(63))
            table.keys[slot] = keys[entry]
            new += 1
        table.counts[slot] += amounts[entry]
    return new


@kernel
def look_up(table: Table, source: Ints, target: Ints, rows: Ints, columns: Ints, found: Floats) -> None:
    """Write the count of every cell of every piece into `found`, which starts as zeros."""
    keys, counts, marks = table
    mask = np.uint64(len(marks) * 64 - 1)
    marked = np.empty(256, np.uint64)
    cell = np.uint64(0)
    for piece in range(len(rows) - 1):
        units = target[columns[piece] : columns[piece + 1]]
        for row in range(rows[piece], rows[piece + 1]):
            high = np.uint64(source[row]) << np.uint64(32)
            hits = np.uint64(0)
            for j in range(len(units)):  # No branch here: hits are too irregular to predict.
                mark = spread(high | np.uint64(units[j])) & mask
                marked[hits] = j
                hits += marks[mark >> np.uint64(6)] >> (mark & np.uint64(63)) & np.uint64(1)
            for hit in range(hits):
                found[cell + marked[hit]] = counts[slot_of(keys, high | np.uint64(units[marked[hit]]))]
            cell += np.uint64(len(units))
