"""Link counts by (source unit, target unit), in an open-addressing hash table."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel

_MARKS_PER_SLOT = 8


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
def look_up(table: Table, source: Ints, target: Ints, rows: Ints, columns: Ints, nested: bool, found: Floats) -> None:
    """Write the count of every cell at every level into `found`.

    If the levels are `nested`, two words are looked up only where their shorter stems have a count.
    Hits are too irregular to predict, so each step filters a list of cells without a branch.
    """
    keys, counts, marks = table
    mark_mask, mask = np.uint64(len(marks) * 64 - 1), np.uint64(len(keys) - 1)
    byte, one = np.uint64(8), np.uint64(1)
    wanted, spots, crowded = np.empty(2**16, np.uint64), np.empty(2**16, np.uint16), np.empty(2**16, np.uint16)
    first = np.uint64(0)
    for piece in range(len(rows) - 1):
        row, column = np.uint64(rows[piece]), np.uint64(columns[piece])
        height, width = np.uint64(rows[piece + 1]) - row, np.uint64(columns[piece + 1]) - column
        listed = np.uint64(0)
        for level in range(len(found)):
            earlier, listed, retries = listed, np.uint64(0), np.uint64(0)
            for index in range(height * width):
                found[level, first + index] = 0
            if level and nested:
                for entry in range(earlier):
                    i, j = np.uint64(spots[entry]) >> byte, np.uint64(spots[entry] & 255)
                    key = np.uint64(source[level, row + i]) << np.uint64(32) | np.uint64(target[level, column + j])
                    mark = spread(key) & mark_mask
                    wanted[listed], spots[listed] = key, spots[entry]
                    listed += marks[mark >> np.uint64(6)] >> (mark & np.uint64(63)) & one
            else:
                for down in range(height):
                    high = np.uint64(source[level, row + down]) << np.uint64(32)
                    for across in range(width):
                        key = high | np.uint64(target[level, column + across])
                        mark = spread(key) & mark_mask
                        wanted[listed], spots[listed] = key, down << byte | across
                        listed += marks[mark >> np.uint64(6)] >> (mark & np.uint64(63)) & one
            for entry in range(listed):
                slot = spread(wanted[entry]) & mask
                cell = first + (np.uint64(spots[entry]) >> byte) * width + np.uint64(spots[entry] & 255)
                found[level, cell], crowded[retries] = counts[slot], entry
                retries += np.uint64(keys[slot] != wanted[entry])
            for retry in range(retries):
                spot = np.uint64(spots[crowded[retry]])
                cell = first + (spot >> byte) * width + (spot & np.uint64(255))
                found[level, cell] = counts[slot_of(keys, wanted[crowded[retry]])]
        first += height * width
