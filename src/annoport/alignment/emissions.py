"""How strongly two words attract each other, judged by all pieces but their own.

Counts of whole words back off to long stems, those to short stems, and those to the words' kinds and spellings.
"""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Bools, Floats, Ints
from ..runtime.kernels import kernel
from .vocabulary import LEVELS

_BACK_OFF = (8.0, 3.0, 3.0)  # At each level, how many links the level below is worth.
_DISCOUNT = 0.1  # Counts much smaller than this are mostly noise.
_CHANCE_LIKENESS = 0.4
_LIKENESS_BOOST = 300
_SAME_SPELLING_BOOST = 100
_HINT_BOOST = 30
_KNOWN_BOOST = 1e6


class Usage(NamedTuple):
    """What the other pieces say of each word on one side of a batch."""

    twins: Ints  # (LEVELS, words): rings through the words of a piece that have the same unit.
    frequency: Floats  # (LEVELS, words)
    linked: Floats  # (LEVELS, words): the summed weight of the unit's links.
    link_rate: Floats  # Links for each occurrence, smoothed through the levels.
    rarity: Floats  # (LEVELS, words): 1 / the unit's probability.
    trust: Floats  # (LEVELS + 1, words): the weight of a count at each level and, last, of the prior.

    @classmethod
    def empty(cls, words: int) -> "Usage":
        block = np.empty((4 * LEVELS + 2, words), np.float32)
        frequency, linked, rarity = block[: 3 * LEVELS].reshape(3, LEVELS, words)
        return cls(np.empty((LEVELS, words), np.uint8), frequency, linked, block[-1], rarity, block[3 * LEVELS : -1])


@kernel
def measure_usage(
    units: Ints, offsets: Ints, totals: Floats, size: float, seen: Bools, own: tuple[Ints, Ints, Floats], usage: Usage
) -> None:
    """Fill `usage` from each unit's `totals` in a text of `size` words, less the share of a piece that was `seen`."""
    link_offsets, positions, weights = own
    twins, frequency, linked, link_rate, rarity, trust = usage
    heads, repeats, mass = np.empty(256, np.uint8), np.empty(256, np.float32), np.empty(256, np.float32)
    latest = np.empty(len(totals), np.uint8)  # Never cleared: an entry counts only if the word there has the unit.
    for piece in range(len(offsets) - 1):
        first, length = offsets[piece], offsets[piece + 1] - offsets[piece]
        for level in range(LEVELS):
            for word in range(length):
                unit = units[level, first + word]
                head = latest[unit]
                repeats[word] = mass[word] = 0
                if head >= word or units[level, first + head] != unit or heads[head] != head:
                    latest[unit] = heads[word] = twins[level, first + word] = word
                else:
                    heads[word], twins[level, first + word] = head, twins[level, first + head]
                    twins[level, first + head] = word
                repeats[heads[word]] += seen[piece]
            for link in range(link_offsets[piece], link_offsets[piece + 1]):
                mass[heads[positions[link]]] += weights[link]
            for word in range(length):
                unit = units[level, first + word]
                frequency[level, first + word] = max(totals[unit, 0] - repeats[heads[word]], np.float32(0))
                linked[level, first + word] = max(totals[unit, 1] - mass[heads[word]], np.float32(0))
    one, two = np.float32(1), np.float32(2)
    for word in range(len(link_rate)):
        link_rate[word], trust[LEVELS, word] = 0.6, one
    for level in range(LEVELS):
        for word in range(len(link_rate)):
            link_rate[word] = (linked[level, word] + two * link_rate[word]) / (frequency[level, word] + two)
            rarity[level, word] = np.float32(size) / (frequency[level, word] + np.float32(0.5))
    for level in range(LEVELS - 1, -1, -1):
        worth = np.float32(_BACK_OFF[level])
        for word in range(len(link_rate)):
            below = worth * np.sqrt(np.sqrt(one + linked[level, word]))
            trust[level, word] = trust[LEVELS, word] / (linked[level, word] + below)
            trust[LEVELS, word] = trust[level, word] * below


@kernel
def leave_out(
    counts: Floats, own: tuple[Ints, Ints, Ints, Floats], rows: Ints, columns: Ints, row_twins: Ints, twins: Ints
) -> None:
    """Take each piece's own links out of its (LEVELS, cells) counts, wherever the same two units meet."""
    offsets, source, target, weights = own
    first = 0
    for piece in range(len(rows) - 1):
        width = columns[piece + 1] - columns[piece]
        for level in range(LEVELS):
            for link in range(offsets[piece], offsets[piece + 1]):
                i, j = np.int64(source[link]), np.int64(target[link])
                while True:
                    counts[level, first + i * width + j] -= weights[link]
                    j = twins[level, columns[piece] + j]
                    if j == target[link]:
                        i = row_twins[level, rows[piece] + i]
                        if i == source[link]:
                            break
        first += width * (rows[piece + 1] - rows[piece])


@kernel
def bit_count(bits: np.uint64) -> np.int32:
    # LLVM turns this idiom into one instruction.
    bits -= bits >> np.uint64(1) & np.uint64(0x5555555555555555)
    bits = (bits & np.uint64(0x3333333333333333)) + (bits >> np.uint64(2) & np.uint64(0x3333333333333333))
    bits = bits + (bits >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int32(bits * np.uint64(0x0101010101010101) >> np.uint64(56))


@kernel
def prior_odds(
    source: tuple[Ints, Ints, Ints], target: tuple[Ints, Ints, Ints], affinity: Floats, prior: Floats
) -> None:
    """By cell: the affinity of the words' kinds, raised if they are spelled alike. A side: offsets, kind, spelling."""
    (rows, row_kinds, ours), (columns, kinds, theirs) = source, target
    chance, boost = np.float32(_CHANCE_LIKENESS), np.float32(_LIKENESS_BOOST / (1 - _CHANCE_LIKENESS) ** 2)
    cell = np.uint64(0)
    for piece in range(len(rows) - 1):
        first, width = np.uint64(columns[piece]), np.uint64(columns[piece + 1] - columns[piece])
        for row in range(rows[piece], rows[piece + 1]):
            low, high, consonants, kind = ours[0, row], ours[1, row], ours[2, row], row_kinds[row]
            size = bit_count(low) + bit_count(high)
            for j in range(width):
                column = first + j
                odds = affinity[kind, kinds[column]]
                letters = bit_count(low & theirs[0, column]) + bit_count(high & theirs[1, column])
                shared = bit_count(consonants & theirs[2, column])
                if letters + shared > 2:
                    sizes = size + bit_count(theirs[0, column]) + bit_count(theirs[1, column])
                    likeness = np.float32(letters) / np.float32(sizes + 1)
                    likeness += np.float32(shared) / np.float32(
                        bit_count(consonants) + bit_count(theirs[2, column]) + 2
                    )
                    excess = max(likeness - chance, np.float32(0))
                    odds *= np.float32(1 + _SAME_SPELLING_BOOST * (2 * letters == sizes)) + boost * excess * excess
                prior[cell + j] = odds
            cell += width


@kernel
def emit(counts: Floats, prior: Floats, rows: Ints, columns: Ints, source: Usage, target: Usage, out: Floats) -> None:
    """Write by cell, in `out[0]`, the odds of the target word given the source word, and in `out[1]` the reverse."""
    zero, discount = np.float32(0), np.float32(_DISCOUNT)
    for level in range(LEVELS):
        for index in range(counts.shape[1]):
            count = max(counts[level, index], zero)
            counts[level, index] = count * count / (count + discount)
    forward, reverse, rarity, trust = out[0], out[1], target.rarity, target.trust
    cell = np.uint64(0)
    for piece in range(len(rows) - 1):
        first, width = np.uint64(columns[piece]), np.uint64(columns[piece + 1] - columns[piece])
        for row in range(rows[piece], rows[piece + 1]):
            t0, t1, t2, t3 = source.trust[0, row], source.trust[1, row], source.trust[2, row], source.trust[3, row]
            r0, r1, r2 = source.rarity[0, row], source.rarity[1, row], source.rarity[2, row]
            for j in range(width):
                here, column = cell + j, first + j
                odds = counts[0, here] * t0 * rarity[0, column] + counts[1, here] * t1 * rarity[1, column]
                forward[here] = odds + counts[2, here] * t2 * rarity[2, column] + prior[here] * t3
            for j in range(width):
                here, column = cell + j, first + j
                odds = counts[0, here] * r0 * trust[0, column] + counts[1, here] * r1 * trust[1, column]
                reverse[here] = odds + counts[2, here] * r2 * trust[2, column] + prior[here] * trust[3, column]
            cell += width
    # The power 3/4 gives word order its due against counts that are too sure of themselves.
    for direction in range(2):
        for index in range(out.shape[1]):
            root = np.sqrt(out[direction, index])
            out[direction, index] = root * np.sqrt(root)


def hint_factors(weights: Floats) -> Floats:
    """By how much to multiply the odds of hinted cells."""
    return np.where(weights >= 1, _KNOWN_BOOST, 1 + _HINT_BOOST * weights).astype(np.float32)
