"""Finding the pieces that a text repeats, in bounded memory."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..runtime.arrays import Ints, offsets_of
from .tape import Tape

_EDGES = np.arange(2**10, dtype=np.uint64) << np.uint64(54)  # Of buckets of fingerprints.
_AT_ONCE = 2**19  # Fingerprints.


def distinct_numbers(fingerprints: Iterable[Ints]) -> Iterator[tuple[Ints, Ints]]:
    """For each block of pieces: their numbers among the distinct pieces of all blocks, and which are first copies."""
    numbers, count = Tape(np.int64), 0
    for first_copy in _first_copies(fingerprints):
        place = first_copy - len(numbers)
        new, earlier = place == np.arange(len(place)), place < 0
        own = (count + np.cumsum(new) - 1)[np.maximum(place, 0)]
        own[earlier] = numbers.read(first_copy[earlier], np.ones(np.count_nonzero(earlier), np.int64))
        numbers.append(own)
        count += int(np.count_nonzero(new))
        yield own, np.flatnonzero(new)


def _first_copies(fingerprints: Iterable[Ints]) -> Iterator[Ints]:
    """By block, the place in the whole text of each piece's first copy. Copies meet in their bucket."""
    hashes, places, firsts, cuts = Tape(np.uint64), Tape(np.int64), Tape(np.int64), []
    for block in fingerprints:
        order = np.argsort(block, kind="stable")
        cuts.append(len(hashes) + np.append(np.searchsorted(block[order], _EDGES), len(block)))
        places.append(len(hashes) + order)
        hashes.append(block[order])
    buckets_at_once = max(len(_EDGES) * _AT_ONCE // max(len(hashes), 1), 1)
    bounds = np.array(cuts)[:, [*range(0, len(_EDGES), buckets_at_once), -1]]
    starts, sizes = bounds[:, :-1], np.diff(bounds)  # (blocks, rounds)
    for wanted in zip(starts.T, sizes.T, strict=True):
        _, first, kind = np.unique(hashes.read(*wanted), return_index=True, return_inverse=True)
        firsts.append(places.read(*wanted)[first][kind])
    written_at = offsets_of(sizes.T.ravel())[:-1].reshape(sizes.T.shape).T
    for start, written, size in zip(starts, written_at, sizes, strict=True):
        found = np.empty(size.sum(), np.int64)
        found[places.read(start, size) - start[0]] = firsts.read(written, size)
        yield found
