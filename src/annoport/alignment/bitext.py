"""Parallel text as the aligner sees it: described words, in pieces of bounded length."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..corpus import Links
from ..runtime import shard_ranges
from ..runtime.arrays import Ints, offsets_of, take_groups
from ..runtime.kernels import kernel
from .own_links import PackedLinks
from .similarity import Similarities
from .tape import ranges
from .vocabulary import Words

LONGEST = 250  # Words on one side of a piece. A position must fit in a byte.
BATCH_CELLS = 2**17
_PIECE_COST = 32  # In cells, so that a batch of tiny pieces is not huge.


class Side(NamedTuple):
    """One language's text. Segment `s` is `codes[offsets[s]:offsets[s + 1]]`, and the codes index `types`."""

    types: Words
    codes: Ints
    offsets: Ints
    nested: bool

    def take(self, starts: Ints, lengths: Ints) -> "Side":
        """Some runs of words as segments, with only the types that they use."""
        words, offsets = ranges(starts, lengths)
        codes, used = self.codes.take(words), np.zeros(len(self.types.kind), bool)
        used[codes] = True
        kept, new_code = np.flatnonzero(used), np.empty(len(used), np.min_scalar_type(np.count_nonzero(used)))
        new_code[kept] = np.arange(len(kept))
        return Side(self.types.take(kept), new_code.take(codes), offsets, self.nested)

    def words(self, first: int, last: int) -> tuple[Words, Ints]:
        """The words of a run of segments, and the segments' offsets among them."""
        offsets = self.offsets[first : last + 1]
        return self.types.take(self.codes[offsets[0] : offsets[-1]].astype(np.intp)), offsets - offsets[0]


@dataclass(frozen=True, eq=False)
class Bitext:
    """A pair is one piece, or several if it is long, or none if a side is empty."""

    source: Side
    target: Side
    pair: Ints  # Of each piece.
    starts: Ints  # (2, pieces): the first word in the whole source, and in the whole target.
    lengths: Ints  # (2, pieces)
    hints: PackedLinks  # By piece: links that are likely or, at weight 1, known.
    similarities: Similarities | None = None

    @classmethod
    def of(cls, source: Side, target: Side, hints: Links | None = None) -> "Bitext":
        starts = np.array([source.offsets[:-1], target.offsets[:-1]])
        lengths = np.array([source.offsets[1:], target.offsets[1:]]) - starts
        filled, long = lengths.min(0) > 0, lengths.max(0) > LONGEST
        pair = np.flatnonzero(filled & ~long)
        pieces = np.concatenate([pair[None], starts[:, pair], lengths[:, pair]])
        if cut := [
            (number, *piece)
            for number in np.flatnonzero(filled & long).tolist()
            for piece in _cut(source, target, *starts[:, number].tolist(), *lengths[:, number].tolist())
        ]:
            pieces = np.concatenate([pieces, np.array(cut).T], 1)
            pieces = pieces[:, np.argsort(pieces[0], kind="stable")]
        packed = PackedLinks(np.zeros(pieces.shape[1] + 1, np.int64), np.zeros(0, np.uint32))
        if hints is not None and pieces.size:
            packed = _by_piece(hints, starts, pieces[1:3], pieces[3:])
        return cls(source, target, pieces[0], pieces[1:3], pieces[3:], packed)

    def __len__(self) -> int:
        return len(self.pair)

    def cells(self, pieces: Ints) -> Ints:
        return self.lengths[0, pieces] * self.lengths[1, pieces]

    def origins(self, pieces: Ints) -> Ints:
        """(2, pieces): where each piece starts in its pair."""
        pair_starts = [side.offsets[self.pair[pieces]] for side in (self.source, self.target)]
        return (self.starts[:, pieces] - pair_starts).astype(np.int32)

    def batches(self, pieces: Ints, scale: int = 1) -> list[Ints]:
        """The pieces in groups of `scale` times the usual size of a batch."""
        if len(pieces) < 2:
            return [pieces] * len(pieces)
        spans = shard_ranges(offsets_of(self.cells(pieces) + _PIECE_COST), scale * BATCH_CELLS)
        return [pieces[first:last] for first, last in spans]

    def runs(self, pairs: int) -> list[tuple[int, int]]:
        """The first pairs, in (start, stop) runs of about a batch each."""
        costs = self.lengths[0] * self.lengths[1] + _PIECE_COST
        by_pair = np.bincount(self.pair, costs, pairs)[:pairs].astype(np.int64)
        return shard_ranges(offsets_of(by_pair), BATCH_CELLS)

    def fingerprints(self, pieces: Ints) -> Ints:
        """A 64-bit hash of each piece's words, by which a model knows the pieces that it was trained on."""
        hashes = np.zeros(len(pieces), np.uint64)
        for side, starts, lengths in zip((self.source, self.target), self.starts, self.lengths, strict=True):
            _mix_in(side.types.units[-1], side.codes, starts[pieces], lengths[pieces], hashes)
        return hashes


@kernel
def _mix_in(units: Ints, codes: Ints, starts: Ints, lengths: Ints, hashes: Ints) -> None:
    for piece in range(len(starts)):
        mixed = hashes[piece] + np.uint64(lengths[piece])
        for word in range(starts[piece], starts[piece] + lengths[piece]):
            mixed = (mixed ^ np.uint64(units[codes[word]]) << np.uint64(16)) * np.uint64(0xBF58476D1CE4E5B9)
            mixed ^= mixed >> np.uint64(29)
        hashes[piece] = mixed


def _by_piece(links: Links, pair_starts: Ints, starts: Ints, lengths: Ints) -> PackedLinks:
    """Links of pairs as links of pieces, less those that cross a cut."""
    words = pair_starts[:, links.pair_of_link()] + [links.source, links.target]
    # Pieces follow each other on both sides, though a side that is too short to cut is shared by several.
    piece = np.minimum(*(np.searchsorted(starts[side], words[side], "right") - 1 for side in (0, 1)))
    position = words - starts[:, piece]
    inside = np.flatnonzero(((position >= 0) & (position < lengths[:, piece])).all(0))
    order = inside[np.argsort(piece[inside], kind="stable")]
    offsets = offsets_of(np.bincount(piece[order], minlength=starts.shape[1]))
    return PackedLinks.of(Links(offsets, position[0, order], position[1, order], links.weight[order]))


def _cut(source: Side, target: Side, row: int, column: int, rows: int, columns: int) -> Iterator[tuple[int, ...]]:
    """Halve a long pair until its pieces fit."""
    if max(rows, columns) <= LONGEST:
        yield row, column, rows, columns
        return
    ours = source.types.spelling[:2, source.codes[row : row + rows]].sum(0)
    theirs = target.types.spelling[:2, target.codes[column : column + columns]].sum(0)
    upper, left = _middle(ours, theirs)
    yield from _cut(source, target, row, column, upper or rows, left or columns)
    yield from _cut(source, target, row + upper, column + left, rows - upper, columns - left)


def _middle(ours: Ints, theirs: Ints) -> tuple[int, int]:
    """Where to cut two sequences of spellings: after a shared name, number or mark near the middle, if there is one."""
    spellings, codes = np.unique(np.concatenate([ours, theirs]), return_inverse=True)
    sides = codes[: len(ours)], codes[len(ours) :]
    counts = [np.bincount(side, minlength=len(spellings)) for side in sides]
    even = np.flatnonzero(counts[0] == counts[1])
    rows, columns = (
        np.argsort(side, kind="stable")[take_groups(offsets_of(count), even)[0]] + 1
        for side, count in zip(sides, counts, strict=True)
    )
    along, across = rows / len(ours), columns / len(theirs)
    central = np.flatnonzero((abs(along - 0.5) < 0.25) & (abs(along - across) < 0.15))
    if not len(central):
        return len(ours) // 2, len(theirs) // 2
    # Of the anchors nearest the middle, the one with the median drift is unlikely to be a chance match.
    central = central[np.argsort(abs(along[central] - 0.5), kind="stable")[:9]]
    best = central[np.argsort((along - across)[central], kind="stable")[len(central) // 2]]
    return int(rows[best]), int(columns[best])
