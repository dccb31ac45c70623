"""Splitting millions of words on spaces without making a string of each."""

import numpy as np

from ..corpus import UNKNOWN, Column, Corpus, Text
from ..runtime import shard_ranges
from ..runtime.arrays import Bools, Ints, offsets_of
from ..runtime.kernels import kernel
from .table import slot_of

_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])  # U+3000 is the last.
_AT_ONCE = 2**17  # Characters.
_SEED = np.uint64(0x94D049BB133111EB)


def words_between_spaces(text: Text) -> Corpus:
    """What `segmentation.split_on_spaces` gives, several times as fast once Numba is loaded."""
    index, codes, sizes = _Index(), [np.zeros(0, np.int32)], [np.zeros(0, np.int64)]
    offsets = offsets_of(np.fromiter(map(len, text.segments), np.int64, len(text)) + 1)
    for first, last in shard_ranges(offsets, _AT_ONCE):
        own, starts = index.encode(" ".join(text.segments[first:last]))
        codes.append(own)
        sizes.append(np.diff(np.searchsorted(starts, offsets[first : last + 1] - offsets[first])))
    lengths, form = np.concatenate(sizes), Column(np.concatenate(codes), index.words)
    given = {"keys": text.keys, "texts": text.segments, "name": text.name}
    return Corpus.of_forms(form, offsets_of(lengths[lengths > 0]), segment_offsets=offsets_of(lengths > 0), **given)


class _Index:
    """Numbers words in the order in which they first appear. It knows a word by a 64-bit hash."""

    def __init__(self) -> None:
        self.words = [UNKNOWN]
        self._hashes, self._codes = np.zeros(0, np.uint64), np.zeros(0, np.int32)

    def encode(self, text: str) -> tuple[Ints, Ints]:
        """The code of each word, and where it starts."""
        most = len(self.words) + len(text) // 2 + 1
        if 4 * most > 3 * len(self._hashes):
            slots = 2 << most.bit_length()
            self._hashes, self._codes = np.zeros(slots, np.uint64), np.zeros(slots, np.int32)
            known, self.words = self.words, []
            self._encode(" ".join(known))
        return self._encode(text)

    def _encode(self, text: str) -> tuple[Ints, Ints]:
        characters = np.frombuffer((text + " ").encode("utf-32-le", "surrogatepass"), np.uint32)
        codes, spans = np.empty(len(text) // 2 + 1, np.int32), np.empty((3, len(text) // 2 + 1), np.int64)
        count, new = _number_words(characters, _IS_SPACE, self._hashes, self._codes, len(self.words), codes, spans)
        self.words += [text[start:end] for start, end in spans[1:, :new].T.tolist()]
        return codes[:count].copy(), spans[0, :count]


@kernel
def _number_words(
    characters: Ints, is_space: Bools, hashes: Ints, numbers: Ints, known: int, codes: Ints, spans: Ints
) -> tuple[int, int]:
    """Count the words and the new ones. `spans` gets each word's start, then each new word's start and end."""
    count = new = start = 0
    mixed, last = _SEED, np.uint32(len(is_space) - 1)
    for place in range(len(characters)):
        if not is_space[min(characters[place], last)]:
            mixed = (mixed ^ np.uint64(characters[place])) * np.uint64(0xBF58476D1CE4E5B9)
            mixed ^= mixed >> np.uint64(29)
            continue
        if place > start:
            slot = slot_of(hashes, mixed | np.uint64(1))
            if hashes[slot] == 0:
                hashes[slot], numbers[slot] = mixed | np.uint64(1), known + new
                spans[1, new], spans[2, new] = start, place
                new += 1
            codes[count], spans[0, count] = numbers[slot], start
            count += 1
        mixed, start = _SEED, place + 1
    return count, new
