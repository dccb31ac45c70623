"""Kernels that link a source tree's words one to one with a target's words.

Each source word takes a place in the target, at an offset from its head's place, and may be linked to the word there.
That is an HMM over the tree (DeNero and Klein 2007), whose offsets depend on the relation, so it learns that objects
precede verbs or that adpositions follow nouns. Belief propagation keeps two words from claiming the same target.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Floats, Ints
from ...runtime.kernels import inner_kernel, kernel
from .odds import Beliefs, Givens, link_odds

MAX_WORDS = 250
_ROUNDS = 4
_LEAST_LINK = 0.035


class Pairs(NamedTuple):
    """Pair `p` has the source words `bounds[p, 0]:bounds[p, 1]` and the target words `bounds[p, 2]:bounds[p, 3]`."""

    bounds: Ints
    heads: Ints  # For each source word, an index among them, or -1.
    depths: Ints
    kinds: Ints  # For each source word, a row of the offsets' weights.


@inner_kernel
def _convolve(values: Floats, row: int, offsets: Floats, kind: int, out: Floats) -> None:
    """`out[h]` is the sum over places `j` of `values[j]` times the probability of the offset `j - h`; normalized."""
    size, total = values.shape[1], np.float32(1e-30)
    for place in range(size):
        summed, shift = np.float32(0), np.uint64(MAX_WORDS - place)
        for other in range(np.uint64(size)):
            summed += values[row, other] * offsets[kind, shift + np.uint64(other)]
        out[row, place] = summed
        total += summed
    for place in range(size):
        out[row, place] = out[row, place] / total + np.float32(1e-12)


@inner_kernel
def _normalize(matrix: Floats, row: int) -> None:
    total = np.float32(0)
    for place in range(matrix.shape[1]):
        total += matrix[row, place]
    for place in range(matrix.shape[1]):
        matrix[row, place] = matrix[row, place] / total + np.float32(1e-15)


@inner_kernel
def _top_down(depths: Ints) -> Ints:
    order, filled, depth = np.empty(len(depths), np.int64), 0, 0
    while filled < len(depths):
        for i in range(len(depths)):
            if depths[i] == depth:
                order[filled] = i
                filled += 1
        depth += 1
    return order


@kernel
def match(heads: Ints, order: Ints, kinds: Ints, odds: Floats, offsets: Floats, mirrored: Floats) -> Floats:
    """The probability of each link in one pair. `heads` count within the pair, and are negative for roots."""
    length, size = odds.shape
    shape = length, size
    claims = np.empty(shape, np.float32)  # The odds that a word would take a target, if no other word wanted it.
    free = np.empty(shape, np.float32)  # How free the target is of the other words' claims.
    below, upward, place = np.empty(shape, np.float32), np.empty(shape, np.float32), np.empty(shape, np.float32)
    above, linked = np.empty(shape, np.float32), np.empty(shape, np.float32)
    one = np.float32(1)
    for i in range(length):
        total = np.float32(size)
        for j in range(size):
            total += odds[i, j]
        for j in range(size):
            claims[i, j] = odds[i, j] / (max(total - odds[i, j], 0) + one)

    for _ in range(_ROUNDS):
        for j in range(size):
            claimed = 1.0
            for i in range(length):
                claimed += claims[i, j]
            for i in range(length):
                free[i, j] = 1 / max(claimed - claims[i, j], 1.0)
                below[i, j] = one + odds[i, j] * free[i, j]
        for step in range(length - 1, -1, -1):
            i = order[step]
            _normalize(below, i)
            if heads[i] >= 0:
                _convolve(below, i, offsets, kinds[i], upward)
                for j in range(size):
                    below[heads[i], j] *= upward[i, j]
                _normalize(below, heads[i])
        for i in order:
            for j in range(size):
                above[i, j] = place[heads[i], j] / upward[i, j] if heads[i] >= 0 else one
                place[i, j] = one
            if heads[i] >= 0:
                _convolve(above, i, mirrored, kinds[i], place)
            for j in range(size):
                place[i, j] *= below[i, j]
            _normalize(place, i)
            for j in range(size):
                linked[i, j] = place[i, j] * odds[i, j] * free[i, j] / (one + odds[i, j] * free[i, j])
                claim = linked[i, j] / max(one - linked[i, j], np.float32(1e-5)) / free[i, j]
                claims[i, j] = np.sqrt(claim) * np.sqrt(claims[i, j])  # Damped, or rivals would swing to and fro.

    for j in range(size):
        total = np.float32(0)
        for i in range(length):
            total += linked[i, j]
        for i in range(length):
            linked[i, j] /= max(total, one)
    return linked


@kernel
def match_pairs(
    pairs: Pairs, givens: Givens, beliefs: Beliefs, offsets: Floats, mirrored: Floats, shard: tuple[int, int]
) -> tuple[Ints, Floats, Floats]:
    """The links of a run of pairs as rows of (pair, source, target), their weights, and the counts of offsets."""
    counts, room = np.zeros(offsets.shape, np.float32), 0
    for pair in range(shard[0], shard[1]):
        room += int(1 / _LEAST_LINK + 1) * (pairs.bounds[pair, 3] - pairs.bounds[pair, 2])
    cells, weights, found = np.empty((room, 3), np.int32), np.empty(room, np.float32), 0
    for pair in range(shard[0], shard[1]):
        bounds = pairs.bounds[pair]
        start, length, size = bounds[0], bounds[1] - bounds[0], bounds[3] - bounds[2]
        if not (0 < length <= MAX_WORDS and 0 < size <= MAX_WORDS):
            continue
        heads, kinds = np.empty(length, np.int64), pairs.kinds[start : start + length]
        for i in range(length):
            heads[i] = pairs.heads[start + i] - start
        order = _top_down(pairs.depths[start : start + length])
        linked = match(heads, order, kinds, link_odds(givens, beliefs, pair, bounds), offsets, mirrored)
        for i in range(length):
            for j in range(size):
                if linked[i, j] > _LEAST_LINK:
                    cells[found, 0], cells[found, 1], cells[found, 2], weights[found] = pair, i, j, linked[i, j]
                    found += 1
                    for place in range(size if heads[i] >= 0 else 0):
                        counts[kinds[i], MAX_WORDS + j - place] += linked[heads[i], place] * linked[i, j]
    # Copies, so that the spare room is freed.
    return cells[:found].copy(), weights[:found].copy(), counts
