"""The units of work: a shard goes to a thread or a worker, and kernels take it a batch at a time."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from ..corpus import Links
from ..runtime.arrays import Bools, Ints, offsets_of
from .bitext import BATCH_CELLS, Bitext, Side
from .own_links import OwnLinks, PackedLinks
from .similarity import Similarities
from .vocabulary import Words

Item = TypeVar("Item")

_MOST_BATCHES = 24  # In a shard. They take about a quarter of a second, which hides the cost of a cluster.
_FEWEST_SHARDS = 48

# Once glibc has freed a block this large, it keeps a batch's memory for the next instead of fetching each page again.
np.empty(2**24, np.uint8)


class Batch(NamedTuple):
    """Some pieces, with a description of every word. A piece's cells are its source x target words, row by row."""

    source: Words
    target: Words
    source_offsets: Ints
    target_offsets: Ints
    cell_offsets: Ints
    hints: Links
    own: Links  # What each piece gave to the counts.
    seen: Bools  # Whether it was counted.
    nested: bool
    similarities: Similarities | None


class Shard(NamedTuple):
    """Some batches of pieces, with all that is known of them but the counts."""

    source: Side
    target: Side
    cuts: Ints  # Between batches.
    hints: PackedLinks
    own: OwnLinks
    similarities: Similarities | None

    @classmethod
    def of(cls, bitext: Bitext, batches: Sequence[Ints], own: OwnLinks) -> "Shard":
        pieces = np.concatenate([np.zeros(0, np.int64), *batches])
        return cls(
            bitext.source.take(bitext.starts[0, pieces], bitext.lengths[0, pieces]),
            bitext.target.take(bitext.starts[1, pieces], bitext.lengths[1, pieces]),
            offsets_of([len(batch) for batch in batches]),
            bitext.hints.take(pieces),
            own,
            bitext.similarities and bitext.similarities.take(pieces, offsets_of(bitext.cells(pieces))),
        )

    def batches(self) -> Iterator[Batch]:
        for first, last in pairwise(self.cuts.tolist()):
            (source, rows), (target, columns) = self.source.words(first, last), self.target.words(first, last)
            cell_offsets = offsets_of(np.diff(rows) * np.diff(columns))
            yield Batch(
                source,
                target,
                rows,
                columns,
                cell_offsets,
                self.hints.unpack(first, last),
                self.own.links.unpack(first, last),
                self.own.seen[first:last],
                self.source.nested and self.target.nested,
                self.similarities and self.similarities.take(np.arange(first, last), cell_offsets),
            )


def grouped(batches: Sequence[Item], cells: int) -> list[Sequence[Item]]:
    """Batches in groups that each make a shard, in a job of so many cells. A small job has small shards."""
    size = min(max(cells // (BATCH_CELLS * _FEWEST_SHARDS), 1), _MOST_BATCHES)
    return [batches[first : first + size] for first in range(0, len(batches), size)]
