"""Aligning the letters of name pairs: each source character spells a chunk of the target, which may be empty.

Expectation maximization with a rival model of unrelated words, which weeds out the pairs that are no
transliterations (Sajjad, Fraser and Schmid 2012).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from ...runtime import Runtime
from ...runtime.arrays import Floats, Ints, offsets_of, owners
from ...runtime.kernels import kernel

LONGEST_WORD = 30
_LONGEST_CHUNK = 5
_PASSES = 6
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Letters(NamedTuple):
    codes: Ints  # uint32 code points.
    offsets: Ints

    @classmethod
    def of(cls, words: Sequence[str]) -> "Letters":
        codes = np.frombuffer("".join(words).encode("utf-32-le", "replace"), np.uint32).copy()
        return cls(codes, offsets_of([len(word) for word in words]))


def chunked(pairs: Sequence[tuple[str, str]], runtime: Runtime) -> list[tuple[str, list[str]]]:
    """The sources of the pairs that look like transliterations, each with a chunk for every character."""
    pairs = [(s, t) for s, t in pairs if 0 < len(t) <= _LONGEST_CHUNK * len(s) and max(len(s), len(t)) <= LONGEST_WORD]
    if not pairs:
        return []
    source, target = (Letters.of(side) for side in zip(*pairs, strict=True))
    characters, character_of = np.unique(source.codes, return_inverse=True)
    romanized = [anyascii(chr(code)).lower() or " " for code in characters.tolist()]
    guesses = np.array([(ord(text[0]), len(text)) for text in romanized], np.int64)[character_of]
    _, letter_of, frequency = np.unique(target.codes, return_inverse=True, return_counts=True)
    unrelated = np.exp(np.bincount(owners(target.offsets), np.log(frequency / len(letter_of))[letter_of]))
    size = 2 ** min((200 * len(source.codes)).bit_length(), 23)
    counts, scales = np.zeros(size), np.ones(len(source.codes))
    lengths, belief = np.zeros(len(source.codes), np.int64), np.zeros(len(pairs))
    for done in range(_PASSES):
        runtime.check_cancelled()
        expected = np.zeros(size)
        _expect(source, target, guesses, counts, scales, unrelated * (done > 1), expected, lengths, belief)
        counts, scales = expected, 1 / (np.bincount(character_of, belief[owners(source.offsets)]) + 1)[character_of]
    found = []
    for pair in np.flatnonzero(belief > 0.5).tolist():
        cuts = offsets_of(lengths[source.offsets[pair] : source.offsets[pair + 1]]).tolist()
        found.append((pairs[pair][0], [pairs[pair][1][cuts[at] : cuts[at + 1]] for at in range(len(cuts) - 1)]))
    return found


@kernel
def _expect(
    source: Letters,
    target: Letters,
    guesses: Ints,
    counts: Floats,
    scales: Floats,
    unrelated: Floats,
    expected: Floats,
    lengths: Ints,
    belief: Floats,
) -> None:
    """Fill `expected` with hashed counts, `lengths` with the best chunks' and `belief` with each pair's probability.

    `guesses` has the first letter and length of each character's romanization, which gives its prior.
    """
    side = LONGEST_WORD + 1
    chances, slots = np.zeros((side, side, _LONGEST_CHUNK + 1)), np.zeros((side, side, _LONGEST_CHUNK + 1), np.uint64)
    forward, backward, best = np.zeros((side, side)), np.zeros((side, side)), np.zeros((side, side))
    taken = np.zeros((side, side), np.int64)
    for pair in range(len(belief)):
        first, begin = source.offsets[pair], target.offsets[pair]
        rows, columns = source.offsets[pair + 1] - first, target.offsets[pair + 1] - begin
        for row in range(rows + 1):
            for column in range(columns + 1):
                forward[row, column] = best[row, column] = row == 0 and column == 0
                backward[row, column] = row == rows and column == columns
        for row in range(rows):
            for column in range(min(columns, row * _LONGEST_CHUNK) + 1):
                key = np.uint64(source.codes[first + row]) * _MIXER
                for length in range(min(_LONGEST_CHUNK, columns - column) + 1):
                    prior = 0.05 ** (length + 1.0) * 0.3 ** abs(length - guesses[first + row, 1])
                    if length:
                        key = (key + np.uint64(target.codes[begin + column + length - 1])) * _MIXER
                        prior *= 10.0 if target.codes[begin + column] == guesses[first + row, 0] else 1.0
                    slot = (key >> np.uint64(40)) & np.uint64(len(counts) - 1)
                    chance = (counts[slot] + prior) * scales[first + row]
                    chances[row, column, length], slots[row, column, length] = chance, slot
                    forward[row + 1, column + length] += forward[row, column] * chance
                    if best[row, column] * chance > best[row + 1, column + length]:
                        best[row + 1, column + length] = best[row, column] * chance
                        taken[row + 1, column + length] = length
        total, end = forward[rows, columns] + unrelated[pair], columns
        belief[pair] = forward[rows, columns] / total
        for row in range(rows - 1, -1, -1):
            lengths[first + row] = taken[row + 1, end]
            end -= taken[row + 1, end]
            for column in range(min(columns, row * _LONGEST_CHUNK) + 1):
                for length in range(min(_LONGEST_CHUNK, columns - column) + 1):
                    onward = chances[row, column, length] * backward[row + 1, column + length]
                    backward[row, column] += onward
                    expected[slots[row, column, length]] += forward[row, column] * onward / total
