"""The counts that one pass over a text gathers, from which the next pass takes its probabilities."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..corpus import Links
from ..formats.model_file import State, require
from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel
from .bitext import Batch, PackedLinks
from .hmm import BANDS, jump_weights
from .table import Table, add
from .vocabulary import KINDS, LEVELS, ROLES

JUMP_SHAPE = (2, 2, ROLES, BANDS)
_KIND_SMOOTHING = 50


@dataclass(frozen=True, eq=False)
class Statistics:
    """Where a field is a pair or has two rows, the first is for the source, or for the source as the states."""

    keys: Ints
    counts: Floats
    totals: tuple[Floats, Floats]  # (units, 2): each unit's frequency, and the weight of its links.
    kind_links: Floats  # (KINDS, KINDS)
    jump_counts: Floats  # JUMP_SHAPE
    fingerprints: Ints  # Of the pieces counted.
    links: PackedLinks  # Of the pieces counted, so that each can be judged without its own share.

    @cached_property
    def table(self) -> Table:
        common_first = np.argsort(self.counts < 2, kind="stable")  # They get the slots that are tried first.
        return Table.of(self.keys[common_first], self.counts[common_first])

    @cached_property
    def sizes(self) -> list[float]:
        return [float(totals[:, 0].sum(dtype=np.float64)) / LEVELS for totals in self.totals]

    @cached_property
    def jumps(self) -> list[Floats]:
        return [jump_weights(counts) for counts in self.jump_counts]

    @cached_property
    def affinity(self) -> Floats:
        """How much more often two kinds are linked than chance would have it."""
        rows, columns = self.kind_links.sum(1, keepdims=True), self.kind_links.sum(0)
        total = rows.sum() + 1
        smoothing = _KIND_SMOOTHING * np.sqrt((rows + 1) * (columns + 1)) / total
        return ((self.kind_links + smoothing) / (rows * columns / total + smoothing)).astype(np.float32)

    @cached_property
    def loyalty(self) -> list[Floats]:
        """For each unit, the share of its occurrences that its commonest translation accounts for."""
        shares = []
        for units, totals in zip(_units(self.keys), self.totals, strict=True):
            best = np.zeros(len(totals), np.float32)
            np.maximum.at(best, units, self.counts)
            shares.append(np.maximum(best - 0.5, 0.25) / (totals[:, 0] + 1))
        return shares

    @cached_property
    def _sorted_fingerprints(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.fingerprints, kind="stable")
        return np.append(self.fingerprints[order], np.uint64(0)), np.append(order, -1)

    def prepare(self) -> "Statistics":
        """Derive everything now, rather than in several threads at once."""
        _ = self.table, self.sizes, self.jumps, self.affinity, self.loyalty, self._sorted_fingerprints
        return self

    def find(self, fingerprints: Ints) -> Ints:
        """The number of each piece among those counted, or -1."""
        known, order = self._sorted_fingerprints
        place = np.searchsorted(known[:-1], fingerprints)
        return np.where(known[place] == fingerprints, order[place], -1)

    def state(self) -> State:
        return {
            "keys": self.keys,
            "counts": self.counts,
            "totals": list(self.totals),
            "kind_links": self.kind_links,
            "jump_counts": self.jump_counts,
            "fingerprints": self.fingerprints,
            "link_offsets": self.links.offsets,
            "links": self.links.packed,
        }

    @classmethod
    def restore(cls, state: State, unit_counts: tuple[int, int]) -> "Statistics":
        def checked(array: Floats, dtype: type, *shape: int) -> Floats:
            require(array.dtype == dtype and array.shape == shape, "an array has the wrong type or shape")
            require(np.isfinite(array).all() and (array >= 0).all(), "a count is negative or not finite")
            return array

        keys, pieces = checked(state["keys"], np.uint64, len(state["counts"])), len(state["fingerprints"])
        for units, count in zip(_units(keys), unit_counts, strict=True):
            require(((units > 0) & (units < count)).all(), "a link count is for an unknown word")
        offsets = checked(state["link_offsets"], np.int64, pieces + 1)
        require(offsets[0] == 0 and (np.diff(offsets) >= 0).all(), "the links are out of order")
        source, target = (checked(state["totals"][side], np.float32, unit_counts[side], 2) for side in (0, 1))
        return cls(
            keys,
            checked(state["counts"], np.float32, len(keys)),
            (source, target),
            checked(state["kind_links"], np.float64, KINDS, KINDS),
            checked(state["jump_counts"], np.float64, *JUMP_SHAPE),
            checked(state["fingerprints"], np.uint64, pieces),
            PackedLinks(offsets, checked(state["links"], np.uint32, int(offsets[-1]))),
        ).prepare()


class Tally:
    """Gathers the links of batches, in the order given, into `Statistics`."""

    def __init__(self, unit_counts: tuple[int, int]) -> None:
        self._table, self._entries = Table.of(np.zeros(0, np.uint64), np.zeros(0, np.float32)), 0
        self._totals = [np.zeros((count, 2)) for count in unit_counts]
        self._kind_links, self._jump_counts = np.zeros((KINDS, KINDS)), np.zeros(JUMP_SHAPE)
        self._fingerprints = [np.zeros(0, np.uint64)]
        self._links: list[PackedLinks] = []

    def add(self, batch: Batch, packed: PackedLinks, jump_counts: Floats) -> None:
        links: Links = packed.unpack()  # Count the rounded weights, since those are what will be left out again.
        sizes = np.diff(links.offsets)
        rows = np.repeat(batch.source_offsets[:-1], sizes) + links.source
        columns = np.repeat(batch.target_offsets[:-1], sizes) + links.target
        _add_totals(batch.source.units, rows, links.weight, self._totals[0])
        _add_totals(batch.target.units, columns, links.weight, self._totals[1])
        kinds = batch.source.kind[rows].astype(np.int64) * KINDS + batch.target.kind[columns]
        self._kind_links += np.bincount(kinds, links.weight, KINDS**2).reshape(KINDS, KINDS)
        if 3 * (self._entries + LEVELS * len(rows)) > 2 * len(self._table.keys):
            self._table = Table.of(*self._table.entries(), room=LEVELS * len(rows))
        for ours, theirs in zip(batch.source.units, batch.target.units, strict=True):
            keys = ours[rows].astype(np.int64) << 32 | theirs[columns]
            self._entries += add(self._table, keys.view(np.uint64), links.weight)
        self._jump_counts += jump_counts
        self._fingerprints.append(batch.fingerprints)
        self._links.append(packed)

    def finish(self, least: float = 0) -> Statistics:
        """The statistics, without the counts below `least`."""
        kept = np.flatnonzero(self._table.counts > least)
        return Statistics(
            self._table.keys[kept],
            self._table.counts[kept],
            (self._totals[0].astype(np.float32), self._totals[1].astype(np.float32)),
            self._kind_links,
            self._jump_counts,
            np.concatenate(self._fingerprints),
            PackedLinks.concatenate(self._links),
        ).prepare()


def _units(keys: Ints) -> tuple[Ints, Ints]:
    return (keys >> np.uint64(32)).view(np.int64), (keys & np.uint64(0xFFFFFFFF)).view(np.int64)


@kernel
def _add_totals(units: Ints, words: Ints, weights: Floats, totals: Floats) -> None:
    for level in range(LEVELS):
        for word in range(units.shape[1]):
            totals[units[level, word], 0] += 1
        for link in range(len(words)):
            totals[units[level, words[link]], 1] += weights[link]
