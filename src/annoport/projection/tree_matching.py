"""Kernels that link a source tree's words one to one with a target's words.

Each source word takes a place in the target, at an offset from its head's place, and may be linked to the word there.
That is an HMM over the tree (DeNero and Klein 2007), whose offsets depend on the relation, so it learns that objects
precede verbs or that adpositions follow nouns. Belief propagation keeps two words from claiming the same target.
"""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel

MAX_WORDS = 250
_ROUNDS = 4
_LEAST_LINK = 0.01


class Association(NamedTuple):
    """How often source and target types were linked, as sorted sparse rows, and each word's type and total."""

    source_types: Ints
    target_types: Ints
    source_totals: Floats  # For each word, without that word's own links, and smoothed.
    target_totals: Floats
    row_offsets: Ints
    columns: Ints
    counts: Floats


class Pairs(NamedTuple):
    """Pair `p` has the source words `bounds[p, 0]:bounds[p, 1]` and the target words `bounds[p, 2]:bounds[p, 3]`."""

    bounds: Ints
    heads: Ints  # For each source word, an index among them, or -1.
    depths: Ints
    kinds: Ints  # For each source word, a row of `offsets`.
    tags: Ints  # For each source word, a column of `fit`.
    source_ranks: Ints
    target_ranks: Ints
    source_marks: Ints
    target_marks: Ints
    rank_factors: Floats
    first_offsets: Ints  # The aligner's links, as in `Links`.
    first_source: Ints
    first_target: Ints
    first_weight: Floats


class Beliefs(NamedTuple):
    words: Association
    stems: Association
    source_odds: Floats  # Of each word being linked at all.
    target_odds: Floats
    source_novelty: Floats  # The chance that a word's link is to a type that it has not met elsewhere.
    target_novelty: Floats
    fit: Floats  # [target words, source tags]: how much likelier a link is than chance.
    offsets: Floats  # [kinds, 2 * MAX_WORDS + 1]: the probability of each offset from the head's place.
    link_offsets: Ints  # The latest links.
    link_source: Ints
    link_target: Ints
    link_weight: Floats
    knobs: Floats


@kernel
def _dense(offsets: Ints, source: Ints, target: Ints, weight: Floats, pair: int, shape: tuple[int, int]) -> Floats:
    matrix = np.zeros(shape, np.float32)
    for link in range(offsets[pair], offsets[pair + 1]):
        matrix[source[link], target[link]] = weight[link]
    return matrix


@kernel
def _add_association(table: Association, start: int, target_start: int, own: Floats, share: float, ratios: Floats) -> None:
    """Add how much more often than by chance each pair of words is linked in other sentences."""
    source_types, target_types, source_totals, target_totals, row_offsets, columns, counts = table
    for i in range(own.shape[0]):
        row = source_types[start + i]
        for j in range(own.shape[1]):
            low, high, wanted = row_offsets[row], row_offsets[row + 1], target_types[target_start + j]
            while low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if columns[middle] < wanted else (low, middle)
            if low < row_offsets[row + 1] and columns[low] == wanted:
                elsewhere = max(counts[low] - own[i, j], 0)
                elsewhere *= elsewhere / (elsewhere + 0.3)
                ratios[i, j] += share * elsewhere / (source_totals[start + i] * target_totals[target_start + j])


@kernel
def _link_odds(pairs: Pairs, beliefs: Beliefs, pair: int) -> Floats:
    start, stop, target_start, target_stop = pairs.bounds[pair]
    shape, knobs = (stop - start, target_stop - target_start), beliefs.knobs
    own = _dense(beliefs.link_offsets, beliefs.link_source, beliefs.link_target, beliefs.link_weight, pair, shape)
    first = _dense(pairs.first_offsets, pairs.first_source, pairs.first_target, pairs.first_weight, pair, shape)
    odds = np.zeros(shape, np.float32)
    _add_association(beliefs.words, start, target_start, own, len(beliefs.target_odds) * knobs[0], odds)
    _add_association(beliefs.stems, start, target_start, own, len(beliefs.target_odds) * knobs[1], odds)
    for i in range(shape[0]):
        for j in range(shape[1]):
            word, target = start + i, target_start + j
            fit = beliefs.fit[target, pairs.tags[word]]
            novel = beliefs.source_novelty[word] * beliefs.target_novelty[target] * fit
            lexical = (odds[i, j] * min(fit, 1.0) ** knobs[6] + novel) ** knobs[2]
            aligned = 1 + knobs[3] * first[i, j] ** knobs[5] / (1 + knobs[7] - first[i, j]) * knobs[7] if first[i, j] else 1
            odds[i, j] = knobs[4] * lexical * aligned * beliefs.source_odds[word] * beliefs.target_odds[target]
            odds[i, j] *= pairs.rank_factors[pairs.source_ranks[word], pairs.target_ranks[target]]
            if pairs.source_marks[word] != pairs.target_marks[target]:
                odds[i, j] *= 0.002
    return odds


@kernel
def _convolve(values: Floats, row: int, offsets: Floats, kind: int, out: Floats, out_row: int) -> None:
    """`out[h]` is the sum over places `j` of `values[j]` times the probability of the offset `j - h`; normalized."""
    size, total = values.shape[1], np.float32(1e-30)
    for place in range(size):
        summed, shift = np.float32(0), np.uint64(MAX_WORDS - place)
        for other in range(np.uint64(size)):
            summed += values[row, other] * offsets[kind, shift + np.uint64(other)]
        out[out_row, place] = summed
        total += summed
    for place in range(size):
        out[out_row, place] = out[out_row, place] / total + np.float32(1e-12)


@kernel
def _normalize(matrix: Floats, row: int) -> None:
    total = np.float32(0)
    for place in range(matrix.shape[1]):
        total += matrix[row, place]
    for place in range(matrix.shape[1]):
        matrix[row, place] = matrix[row, place] / total + np.float32(1e-15)


@kernel
def _match(pairs: Pairs, pair: int, odds: Floats, offsets: Floats, mirrored: Floats, counts: Floats) -> Floats:
    """The probability of each link in one pair. Adds the offsets between linked words to `counts`."""
    start = pairs.bounds[pair, 0]
    length, size = odds.shape
    order, filled, depth = np.empty(length, np.int64), 0, 0
    while filled < length:
        for i in range(length):
            if pairs.depths[start + i] == depth:
                order[filled] = i
                filled += 1
        depth += 1
    free = np.empty((length, size), np.float32)  # How free each target is of the other words' claims.
    claims, below, upward = np.empty_like(free), np.empty_like(free), np.empty_like(free)
    place, scratch = np.empty_like(free), np.empty((2, size), np.float32)
    for i in range(length):
        total = np.float32(size)
        for j in range(size):
            total += odds[i, j]
        for j in range(size):
            claims[i, j] = odds[i, j] / (total - odds[i, j] + 1)

    for _ in range(_ROUNDS):
        for j in range(size):
            claimed = 1.0
            for i in range(length):
                claimed += claims[i, j]
            for i in range(length):
                free[i, j] = 1 / max(claimed - claims[i, j], 1.0)
                below[i, j] = 1 + odds[i, j] * free[i, j]
        for step in range(length - 1, -1, -1):
            i = order[step]
            _normalize(below, i)
            if pairs.heads[start + i] >= 0:
                head = pairs.heads[start + i] - start
                _convolve(below, i, offsets, pairs.kinds[start + i], upward, i)
                for j in range(size):
                    below[head, j] *= upward[i, j]
                _normalize(below, head)
        for i in order:
            head = pairs.heads[start + i] - start
            for j in range(size):
                scratch[0, j] = place[head, j] / upward[i, j] if head >= 0 else 0
                scratch[1, j] = 1
            if head >= 0:
                _convolve(scratch, 0, mirrored, pairs.kinds[start + i], scratch, 1)
            for j in range(size):
                place[i, j] = below[i, j] * scratch[1, j]
            _normalize(place, i)
            for j in range(size):
                linked = place[i, j] * odds[i, j] * free[i, j] / (1 + odds[i, j] * free[i, j])
                claim = linked / max(1 - linked, 1e-5) / free[i, j]
                claims[i, j] = np.sqrt(claim * claims[i, j])

    for j in range(size):
        total = np.float32(0)
        for i in range(length):
            place[i, j] *= odds[i, j] * free[i, j] / (1 + odds[i, j] * free[i, j])
            total += place[i, j]
        for i in range(length):
            place[i, j] /= max(total, 1)
    for i in range(length):
        if pairs.heads[start + i] >= 0:
            for h in range(size):
                if place[pairs.heads[start + i] - start, h] > 0.1:
                    for j in range(size):
                        counts[pairs.kinds[start + i], MAX_WORDS + j - h] += place[pairs.heads[start + i] - start, h] * place[i, j]
    return place


@kernel
def match_pairs(pairs: Pairs, beliefs: Beliefs, mirrored: Floats, first: int, last: int) -> tuple[Ints, Floats, Floats]:
    """The links of some pairs as rows of (pair, source, target), their weights, and the counts of offsets."""
    counts = np.zeros(beliefs.offsets.shape, np.float32)
    room = 0
    for pair in range(first, last):
        room += 30 * (pairs.bounds[pair, 3] - pairs.bounds[pair, 2]) + pairs.first_offsets[pair + 1] - pairs.first_offsets[pair]
    cells, weights, size = np.empty((room, 3), np.int32), np.empty(room, np.float32), 0
    for pair in range(first, last):
        start, stop, target_start, target_stop = pairs.bounds[pair]
        if max(stop - start, target_stop - target_start) > MAX_WORDS:
            for link in range(pairs.first_offsets[pair], pairs.first_offsets[pair + 1]):
                cells[size, 0], cells[size, 1], cells[size, 2] = pair, pairs.first_source[link], pairs.first_target[link]
                weights[size] = pairs.first_weight[link]
                size += 1
        elif stop > start and target_stop > target_start:
            linked = _match(pairs, pair, _link_odds(pairs, beliefs, pair), beliefs.offsets, mirrored, counts)
            for i in range(stop - start):
                for j in range(target_stop - target_start):
                    if linked[i, j] > 0.035:
                        cells[size, 0], cells[size, 1], cells[size, 2], weights[size] = pair, i, j, linked[i, j]
                        size += 1
    return cells[:size], weights[:size], counts
