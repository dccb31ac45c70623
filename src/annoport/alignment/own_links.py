"""The links that each piece gave to the counts, kept so that it can be judged without its own share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..corpus import Links
from ..formats.model_file import State, require_array, require_offsets
from ..runtime.arrays import Bools, Ints, offsets_of
from .tape import Tape, ranges

_WEIGHT_STEPS = 2**16 - 1
_SIZE_BITS = 16  # A piece has fewer than 2**16 cells.


class PackedLinks(NamedTuple):
    """Links within pieces, at four bytes each: source, target and a 16-bit weight."""

    offsets: Ints
    packed: Ints

    @classmethod
    def of(cls, links: Links) -> "PackedLinks":
        cell = links.source.astype(np.uint32) << 24 | links.target.astype(np.uint32) << 16
        return cls(links.offsets, cell | np.rint(np.minimum(links.weight, 1) * _WEIGHT_STEPS).astype(np.uint32))

    @classmethod
    def concatenate(cls, parts: Sequence["PackedLinks"]) -> "PackedLinks":
        lengths = np.concatenate([np.diff(part.offsets) for part in parts])
        return cls(offsets_of(lengths), np.concatenate([part.packed for part in parts]))

    def take(self, pieces: Ints) -> "PackedLinks":
        """Piece -1 has no links."""
        starts = self.offsets[pieces]
        items, offsets = ranges(starts, np.where(pieces < 0, 0, self.offsets[pieces + 1] - starts))
        return PackedLinks(offsets, self.packed[items])

    def unpack(self, first: int = 0, last: int | None = None) -> Links:
        """The links of a run of pieces."""
        offsets = self.offsets[first : None if last is None else last + 1]
        packed = self.packed[offsets[0] : offsets[-1]]
        weight = (packed & 0xFFFF).astype(np.float32) / np.float32(_WEIGHT_STEPS)
        source, target = (packed >> 24).view(np.int32), (packed >> 16 & 0xFF).view(np.int32)
        return Links(offsets - offsets[0], source, target, weight)


class OwnLinks(NamedTuple):
    links: PackedLinks
    seen: Bools  # Whether each piece was counted.


class Ledger:
    """What one pass counted: the links of every `stride`th distinct piece, in order."""

    def __init__(self, stride: int) -> None:
        self._stride = stride
        self._entries, self._packed = Tape(np.int64), Tape(np.uint32)

    def append(self, links: PackedLinks) -> None:
        self._entries.append(len(self._packed) + links.offsets[:-1] << _SIZE_BITS | np.diff(links.offsets))
        self._packed.append(links.packed)

    def recall(self, numbers: Ints) -> OwnLinks:
        """For pieces with these numbers among the distinct ones."""
        seen, entries = numbers % self._stride == 0, np.zeros(len(numbers), np.int64)
        entries[seen] = self._entries.read(numbers[seen] // self._stride, np.ones(np.count_nonzero(seen), np.int64))
        starts, sizes = np.divmod(entries, 1 << _SIZE_BITS)
        return OwnLinks(PackedLinks(offsets_of(sizes), self._packed.read(starts, sizes)), seen)


@dataclass(frozen=True, eq=False)
class Memory:
    """The pieces that a model knows again, by their fingerprints."""

    fingerprints: Ints
    links: PackedLinks

    @classmethod
    def empty(cls) -> "Memory":
        return cls(np.zeros(0, np.uint64), PackedLinks(np.zeros(1, np.int64), np.zeros(0, np.uint32)))

    @classmethod
    def restore(cls, state: State) -> "Memory":
        fingerprints, packed = require_array(state["fingerprints"], np.uint64, None), state["links"]
        offsets = require_offsets(state["link_offsets"], np.int64, len(fingerprints), len(packed))
        return cls(fingerprints, PackedLinks(offsets, require_array(packed, np.uint32, None)))

    def state(self) -> State:
        return {"fingerprints": self.fingerprints, "link_offsets": self.links.offsets, "links": self.links.packed}

    def recall(self, fingerprints: Ints) -> OwnLinks:
        known, order = self._sorted
        place = np.searchsorted(known[:-1], fingerprints)
        numbers = np.where(known[place] == fingerprints, order[place], -1)
        return OwnLinks(self.links.take(numbers), numbers >= 0)

    @cached_property
    def _sorted(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.fingerprints, kind="stable")
        return np.append(self.fingerprints[order], np.uint64(0)), np.append(order, -1)
