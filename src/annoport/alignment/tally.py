"""Counting the links of one pass, in a table that is pruned as it grows."""

from collections import defaultdict

import numpy as np

from ..runtime.arrays import Floats, Ints
from .own_links import PackedLinks
from .shards import Shard
from .statistics import JUMP_SHAPE, Statistics
from .table import Table, add
from .vocabulary import KINDS, LEVELS

# Pruning costs accuracy, so it begins only where the table takes about as much memory as the vocabulary.
ENTRIES = 2_000_000
ENTRIES_PER_UNIT = 3
_HUGE = 2**19  # A float32 much larger than this would lose what is added to it.


class Tally:
    """Gathers the links of shards, in the order given, into `Statistics`."""

    def __init__(self, unit_counts: tuple[int, int]) -> None:
        self._table, self._entries = Table.of(np.zeros(0, np.uint64), np.zeros(0, np.float32)), 0
        self._most = max(ENTRIES, ENTRIES_PER_UNIT * sum(unit_counts))
        self._totals = [np.zeros((2, count)) for count in unit_counts]
        self._kind_links, self._jump_counts = np.zeros((KINDS, KINDS)), np.zeros(JUMP_SHAPE)
        self._carried, self._since_carry = defaultdict[int, float](float), 0

    def add(self, shard: Shard, packed: PackedLinks, jump_counts: Floats) -> None:
        links = packed.unpack()  # Count the rounded weights, since those are what will be left out again.
        sizes, units, kinds = np.diff(links.offsets), [], []
        sides = (shard.source, links.source), (shard.target, links.target)
        for (side, positions), totals in zip(sides, self._totals, strict=True):
            linked, types = side.codes[np.repeat(side.offsets[:-1], sizes) + positions].astype(np.intp), side.types
            sums = np.bincount(side.codes).astype(float), np.bincount(linked, links.weight, len(types.kind))
            for total, by_type in zip(totals, sums, strict=True):
                np.add.at(total, types.units.ravel(), np.tile(by_type, LEVELS))
            units.append(types.units.take(linked, 1))
            kinds.append(types.kind.take(linked))
        cells = kinds[0].astype(np.int64) * KINDS + kinds[1]
        self._kind_links += np.bincount(cells, links.weight, KINDS**2).reshape(KINDS, KINDS)
        self._jump_counts += jump_counts

        if 3 * (self._entries + LEVELS * len(cells)) > 2 * len(self._table.keys):
            keys, counts = self._take_entries()
            self._table, self._entries = Table.of(keys, counts, room=LEVELS * len(cells)), len(keys)
        for ours, theirs in zip(*units, strict=True):
            self._entries += add(self._table, (ours.astype(np.int64) << 32 | theirs).view(np.uint64), links.weight)
        self._since_carry += len(cells)
        if self._since_carry > 8 * _HUGE:
            self._carry()

    def finish(self) -> Statistics:
        if self._carried:
            add(self._table, np.array([*self._carried], np.uint64), np.array([*self._carried.values()], np.float32))
        source, target = (totals.T.astype(np.float32, order="C") for totals in self._totals)
        return Statistics(*self._take_entries(), (source, target), self._kind_links, self._jump_counts).prepare()

    def _take_entries(self) -> tuple[Ints, Floats]:
        """Give up the table for its entries. If there are too many, the smallest counts go."""
        keys, counts = self._table.entries()
        del self._table
        if len(keys) <= self._most:
            return keys, counts
        kept = counts > np.partition(counts, -self._most - 1)[-self._most - 1]
        return keys[kept], counts[kept]

    def _carry(self) -> None:
        """Move the excess of the largest counts to where it keeps its precision."""
        keys, counts, _ = self._table
        for slot in np.flatnonzero(counts > _HUGE).tolist():
            self._carried[int(keys[slot])] += float(counts[slot]) - _HUGE
            counts[slot] = _HUGE
        self._since_carry = 0
