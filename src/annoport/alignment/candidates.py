"""The cells of a lattice that may be links, described in terms that hold for any pair of languages."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Bools, Floats, Ints
from ..runtime.kernels import kernel
from .emissions import bit_count
from .lattice import Lattice
from .statistics import Statistics
from .vocabulary import LEVELS, TRAITS

CELL_FEATURES = 28
WORD_FEATURES = TRAITS + 14
# What `_sum_up` finds for each word. The first seven are features.
_OWN, _OTHER, _AGREED, _BEST, _PLACE, _PAIR_AGREED, _LENGTH_SHARE, _PARTNER = range(8)
_STRONG = 0.3
_SETTLED = 0.85


class Candidates(NamedTuple):
    """A graph of `n` cells. Words are numbered through the source and on through the target; -1 is none."""

    cells: Ints
    cell_features: Floats  # (n, CELL_FEATURES)
    word_features: Floats  # (words, WORD_FEATURES)
    words: Ints  # (n, 6): the cell's source and target word, the words before them, and the words after them.
    neighbours: Ints  # (n, 8): the candidates around it.


def find_candidates(lattice: Lattice, statistics: Statistics, least: float) -> Candidates:
    """Cells with a mean posterior above `least`, and those that would let a loose word share its neighbour's link."""
    batch = lattice.batch
    rows, columns = batch.source_offsets, batch.target_offsets
    mean = (lattice.posteriors[0] + lattice.posteriors[1]) * np.float32(0.5)
    chosen = mean > least
    likely = np.flatnonzero(chosen)
    summary = np.zeros((rows[-1] + columns[-1], 8), np.float32)
    _sum_up(lattice.posteriors, likely, rows, columns, summary)
    _widen(likely[mean[likely] > _STRONG], rows, columns, summary, chosen)
    cells = np.flatnonzero(chosen)

    word_features = np.empty((len(summary), WORD_FEATURES), np.float32)
    for own, words, usage, loyalty in zip(
        np.split(word_features, [rows[-1]]), batch[:2], lattice.usage, statistics.loyalty, strict=True
    ):
        own[:, :TRAITS] = words.traits
        own[:, TRAITS : TRAITS + LEVELS] = (usage.frequency / (usage.frequency + 4)).T
        own[:, TRAITS + 3], own[:, TRAITS + 4] = usage.link_rate, usage.linked[0] / (usage.frequency[0] + 1)
        own[:, TRAITS + 5], own[:, TRAITS + 6] = loyalty[words.units[1]], loyalty[words.units[2]]
    word_features[:, -7:] = summary[:, :7]

    found = Candidates(
        cells,
        np.empty((len(cells), CELL_FEATURES), np.float32),
        word_features,
        np.empty((len(cells), 6), np.int64),
        np.empty((len(cells), 8), np.int64),
    )
    frequency = np.concatenate([usage.frequency for usage in lattice.usage], 1)
    spelling = np.concatenate([batch.source.spelling, batch.target.spelling], 1)
    _connect(cells, rows, columns, found.words, found.neighbours)
    _describe_words_met(lattice.counts, lattice.emissions, frequency, spelling, found)
    _describe_places(lattice.posteriors, summary, found)
    return found


@kernel
def _sum_up(posteriors: Floats, cells: Ints, rows: Ints, columns: Ints, summary: Floats) -> None:
    first = index = 0
    for piece in range(len(rows) - 1):
        height, width = rows[piece + 1] - rows[piece], columns[piece + 1] - columns[piece]
        starts, lengths, agreed = (rows[piece], rows[-1] + columns[piece]), (height, width), 0.0
        while index < len(cells) and cells[index] < first + height * width:
            cell = cells[index]
            i = np.uint32(cell - first) // np.uint32(width)
            words = starts[0] + np.int64(i), starts[1] + cell - first - np.int64(i) * width
            product = posteriors[0, cell] * posteriors[1, cell]
            mean = (posteriors[0, cell] + posteriors[1, cell]) * np.float32(0.5)
            for side in range(2):
                word = np.uint64(words[side])
                summary[word, _OWN] += posteriors[1 - side, cell]
                summary[word, _OTHER] += posteriors[side, cell]
                summary[word, _AGREED] += product
                if mean > summary[word, _BEST]:
                    summary[word, _BEST], summary[word, _PARTNER] = mean, words[1 - side]
            agreed += product
            index += 1
        for side in range(2):
            for place in range(lengths[side]):
                summary[starts[side] + place, _PLACE] = (place + 0.5) / lengths[side]
                summary[starts[side] + place, _PAIR_AGREED] = agreed / (lengths[side] + 1)
                summary[starts[side] + place, _LENGTH_SHARE] = (lengths[side] + 2) / (height + width + 4)
        first += height * width


@kernel
def _widen(strong: Ints, rows: Ints, columns: Ints, summary: Floats, chosen: Bools) -> None:
    first = index = 0
    for piece in range(len(rows) - 1):
        height, width = rows[piece + 1] - rows[piece], columns[piece + 1] - columns[piece]
        starts, lengths, strides = (rows[piece], rows[-1] + columns[piece]), (height, width), (width, 1)
        while index < len(strong) and strong[index] < first + height * width:
            i = np.int64(np.uint32(strong[index] - first) // np.uint32(width))
            places = i, strong[index] - first - i * width
            for side in range(2):
                for way in (-1, 1):
                    for step in (way, 2 * way):
                        place = places[side] + step
                        if not 0 <= place < lengths[side] or summary[starts[side] + place, _BEST] > _SETTLED:
                            break
                        chosen[strong[index] + step * strides[side]] = True
            index += 1
        first += height * width


@kernel
def _connect(cells: Ints, rows: Ints, columns: Ints, words: Ints, neighbours: Ints) -> None:
    grid = np.full(256 * 256, -1, np.int32)  # A piece's candidates, within a border.
    spots = np.empty(len(cells), np.int64)
    first = index = 0
    for piece in range(len(rows) - 1):
        height, width, start = rows[piece + 1] - rows[piece], columns[piece + 1] - columns[piece], index
        while index < len(cells) and cells[index] < first + height * width:
            i = np.int64(np.uint32(cells[index] - first) // np.uint32(width))
            j = cells[index] - first - i * width
            row, column = rows[piece] + i, rows[-1] + columns[piece] + j
            words[index, 0], words[index, 1] = row, column
            words[index, 2], words[index, 3] = row - 1 if i else -1, column - 1 if j else -1
            words[index, 4], words[index, 5] = row + 1 if i + 1 < height else -1, column + 1 if j + 1 < width else -1
            spots[index] = (i + 1) * (width + 2) + j + 1
            grid[spots[index]] = index
            index += 1
        steps = -width - 3, width + 3, -width - 1, width + 1, -width - 2, width + 2, -1, 1
        for own in range(start, index):
            for way in range(8):
                neighbours[own, way] = grid[np.uint64(spots[own] + steps[way])]
        for own in range(start, index):
            grid[spots[own]] = -1
        first += height * width


@kernel
def _describe_words_met(
    counts: Floats, emissions: Floats, frequency: Floats, spelling: Ints, found: Candidates
) -> None:
    """The first 16 features: how often the two words are linked elsewhere, and how alike they look."""
    cells, features, _, words, _ = found
    one, two = np.float32(1), np.float32(2)
    for index in range(len(cells)):
        cell, row, column = np.uint64(cells[index]), np.uint64(words[index, 0]), np.uint64(words[index, 1])
        for level in range(LEVELS):
            count = counts[level, cell]
            features[index, level] = count / (count + one)
            features[index, 3 + level] = two * count / (frequency[level, row] + frequency[level, column] + one)
        features[index, 6] = np.sqrt(counts[1, cell] / (frequency[1, row] + one))
        features[index, 7] = np.sqrt(counts[1, cell] / (frequency[1, column] + one))
        for direction in range(2):
            root = np.sqrt(emissions[direction, cell])
            features[index, 8 + direction] = root / (root + two)
        letters = np.float32(
            bit_count(spelling[0, row] & spelling[0, column]) + bit_count(spelling[1, row] & spelling[1, column])
        )
        ours = np.float32(bit_count(spelling[0, row]) + bit_count(spelling[1, row]))
        theirs = np.float32(bit_count(spelling[0, column]) + bit_count(spelling[1, column]))
        consonants = np.float32(bit_count(spelling[2, row]) + bit_count(spelling[2, column]))
        features[index, 10], features[index, 11] = letters / (ours + one), letters / (theirs + one)
        features[index, 12] = two * letters == ours + theirs
        features[index, 13] = two * np.float32(bit_count(spelling[2, row] & spelling[2, column])) / (consonants + two)
        features[index, 14] = letters / (letters + np.float32(4))
        features[index, 15] = counts[0, cell] / (counts[0, cell] + np.float32(10))


@kernel
def _describe_places(posteriors: Floats, summary: Floats, found: Candidates) -> None:
    """The other features: the cell's posteriors, beside those of its rivals and the links of the words around it."""
    cells, features, _, words, _ = found
    one, half = np.float32(1), np.float32(0.5)
    for index in range(len(cells)):
        cell = np.uint64(cells[index])
        forward, reverse = posteriors[0, cell], posteriors[1, cell]
        features[index, 16], features[index, 17] = forward, reverse
        features[index, 18], features[index, 19] = np.sqrt(np.sqrt(forward)), np.sqrt(np.sqrt(reverse))
        features[index, 20] = np.sqrt(forward * reverse)
        features[index, 21] = abs(summary[words[index, 0], _PLACE] - summary[words[index, 1], _PLACE])
        for side in range(2):
            features[index, 22 + side] = (forward + reverse) * half / (summary[words[index, side], _BEST] + half / 50)
        for slot in range(2, 6):
            beside = words[index, slot]
            distance = abs(summary[beside, _PARTNER] - np.float32(words[index, 1 - slot % 2]))
            features[index, 22 + slot] = summary[beside, _BEST] / (one + distance * half) if beside >= 0 else 0
