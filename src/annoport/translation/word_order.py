"""A small network that predicts, from the source alone, the order in which its words get translated.

For each two positions it scores the jump from one to the other (Goto et al. 2013) and which comes first (Tromble
and Eisner 2009). It sees the words around each, those between them, and their distance.
"""

import math
from dataclasses import dataclass, fields

import numpy as np

from ..formats.model_file import State, require, require_array
from ..runtime import Runtime
from ..runtime.arrays import Floats, Ints, owners
from ..runtime.kernels import kernel
from .extraction import anchors, links_by_target
from .text import END, AlignedText, Sentences
from .windows import random_weights, ranks_of, window_rows

MAX_UNITS = 62  # The decoder keeps a sentence's coverage in one integer.
_WIDTH = 32
_SHIFTS = range(-2, 3)
_LEAST, _MOST_WORDS = 5, 3000
_DISTANCES = 16
_BETWEEN = np.float32(0.3)
_RATE, _PAIR_SHARE = 0.03, 0.3
_PAIRS, _MOST_EPOCHS = 15_000_000, 6
_BATCH = 2**12
_AHEAD, _BEHIND, _SWAPPED = range(3)


@dataclass(frozen=True, eq=False, repr=False)
class OrderModel:
    ranks: Ints
    words: Floats  # [shifts * rows, 3 * width]: as the left word of a pair, the right one, and one between.
    distances: Floats  # [distances, width]
    outputs: Floats  # [3, width]

    @classmethod
    def train(cls, text: AlignedText, runtime: Runtime) -> "OrderModel":
        random = runtime.random("word order")
        ranks = ranks_of(text.source.ids, len(text.source_vocabulary), _LEAST, _MOST_WORDS)
        model = cls(
            ranks,
            random_weights(random, 0.05, len(_SHIFTS) * (ranks.max() + 1), 3 * _WIDTH),
            random_weights(random, 0.3, _DISTANCES, _WIDTH),
            random_weights(random, 0.3, 3, _WIDTH),
        )
        rows, offsets = model._rows(text.source)
        places, visits, visit_offsets = _true_order(text, offsets)
        usable = np.flatnonzero(text.source.lengths <= MAX_UNITS)
        steps = np.concatenate([random.permutation(usable) for _ in range(_MOST_EPOCHS)])
        steps = steps[np.cumsum(np.diff(offsets)[steps] ** 2 // 2) <= max(_PAIRS, 10 * len(rows))]
        rates = np.linspace(_RATE, 0, len(steps), dtype=np.float32)
        weights = model.words, model.distances, model.outputs
        with runtime.stage("Learning word order", len(steps)) as advance:
            for done in range(0, len(steps), _BATCH):
                own = slice(done, done + _BATCH)
                _learn(*weights, rows, offsets, places, visits, visit_offsets, steps[own], rates[own])
                advance(len(steps[own]))
        return model

    @classmethod
    def restore(cls, state: State, vocabulary: int) -> "OrderModel":
        model = cls(**state)
        width = require_array(model.outputs, np.float32, 3, None).shape[1]
        require_array(model.distances, np.float32, _DISTANCES, width)
        rows = len(require_array(model.words, np.float32, None, 3 * width)) // len(_SHIFTS)
        require_array(model.ranks, np.int32, vocabulary, below=rows)
        require(rows > END, "a network is too small")
        return model

    def state(self) -> State:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def scores(self, source: Sentences) -> list[Floats]:
        """For each sentence, [2, units + 2, units + 2], with a position for each edge of the sentence.

        First the log probability of going from one position to another; then the log odds lost, if any, by
        translating one before the other.
        """
        rows, offsets = self._rows(source)
        return [_predict(self.words, self.distances, self.outputs, own) for own in np.split(rows, offsets[1:-1])]

    def _rows(self, source: Sentences) -> tuple[Ints, Ints]:
        edged = Sentences(self.ranks[source.ids], source.offsets).with_edges()
        return window_rows(edged, _SHIFTS, len(self.words) // len(_SHIFTS)), edged.offsets


def _true_order(text: AlignedText, offsets: Ints) -> tuple[Floats, Ints, Ints]:
    """Each position's mean place in the target, or -1; and the positions that each sentence's translation visits."""
    linked = offsets[text.links.pair_of_link()] + text.links.source + 1
    degree = np.bincount(linked, minlength=offsets[-1])
    places = np.where(degree, np.bincount(linked, text.links.target, len(degree)) / np.maximum(degree, 1), -1)
    starts = text.source.offsets[:-1]
    visited = anchors(text.target.offsets, *links_by_target(text), starts, True)
    visits = Sentences(visited - starts[owners(text.target.offsets)] + 1, text.target.offsets).with_edges()
    visits.ids[visits.offsets[:-1]], visits.ids[visits.offsets[1:] - 1] = 0, text.source.lengths + 1
    return places, visits.ids, visits.offsets


@kernel
def _forward(words: Floats, distances: Floats, outputs: Floats, rows: Ints) -> tuple[Floats, Floats]:
    """Each position's share of the hidden layer [2, positions, width], and the raw scores, laid out as `scores`."""
    size, width = len(rows), outputs.shape[1]
    shares, between = np.zeros((2, size, width), np.float32), np.zeros(width, np.float32)
    scores = np.zeros((2, size, size), np.float32)
    for place in range(size):
        for slot in range(rows.shape[1]):
            row = rows[place, slot]
            for cell in range(width):
                shares[0, place, cell] += words[row, cell]
                shares[1, place, cell] += words[row, width + cell]
        # The words between two positions are the difference of two running sums.
        row = rows[place, rows.shape[1] // 2]
        for cell in range(width):
            shares[1, place, cell] += between[cell]
            between[cell] += _BETWEEN * words[row, 2 * width + cell]
            shares[0, place, cell] -= between[cell]
    for left in range(size):
        for right in range(left + 1, size):
            distance = min(right - left, _DISTANCES) - 1
            ahead = behind = swapped = np.float32(0)
            for cell in range(width):
                hidden = max(shares[0, left, cell] + shares[1, right, cell] + distances[distance, cell], np.float32(0))
                ahead += hidden * outputs[_AHEAD, cell]
                behind += hidden * outputs[_BEHIND, cell]
                swapped += hidden * outputs[_SWAPPED, cell]
            scores[0, left, right], scores[0, right, left], scores[1, left, right] = ahead, behind, swapped
    for left in range(size - 1):
        scores[0, left, 0] = scores[0, left, left] = -np.inf
        most, total = np.float32(-np.inf), np.float32(0)
        for right in range(size):
            most = max(most, scores[0, left, right])
        for right in range(size):
            total += math.exp(scores[0, left, right] - most)
        most += math.log(total)
        for right in range(size):
            scores[0, left, right] -= most
    return shares, scores


@kernel
def _predict(words: Floats, distances: Floats, outputs: Floats, rows: Ints) -> Floats:
    scores = _forward(words, distances, outputs, rows)[1]
    for left in range(len(rows)):
        scores[0, left, left] = 0
        for right in range(left + 1, len(rows)):
            swapped = scores[1, left, right]
            scores[1, left, right], scores[1, right, left] = min(-swapped, 0), min(swapped, 0)
    return scores


@kernel
def _errors(scores: Floats, places: Floats, visits: Ints) -> Floats:
    """The gradient of the log likelihood by the raw scores."""
    size = len(places)
    errors = np.zeros((2, size, size), np.float32)
    for step in range(1, len(visits)):
        here, there = visits[step - 1], visits[step]
        if here != there:
            errors[0, here, there] += 1
            for other in range(size):
                errors[0, here, other] -= math.exp(scores[0, here, other])
    for left in range(1, size - 1):
        for right in range(left + 1, size - 1):
            undecided = places[left] < 0 or places[right] < 0 or places[left] == places[right]
            truth = 0.5 if undecided else 1.0 * (places[left] > places[right])
            weight = _PAIR_SHARE * (0.2 if undecided else 1) * min(1, 12 / size)
            errors[1, left, right] = weight * (truth - 1 / (1 + math.exp(-scores[1, left, right])))
    return errors


@kernel
def _learn(
    words: Floats,
    distances: Floats,
    outputs: Floats,
    all_rows: Ints,
    offsets: Ints,
    places: Floats,
    visits: Ints,
    visit_offsets: Ints,
    sentences: Ints,
    rates: Floats,
) -> None:
    width, zero = outputs.shape[1], np.float32(0)
    for step in range(len(sentences)):
        sentence = sentences[step]
        first, last = offsets[sentence], offsets[sentence + 1]
        rows, size, rate = all_rows[first:last], last - first, rates[step]
        shares, scores = _forward(words, distances, outputs, rows)
        errors = _errors(scores, places[first:last], visits[visit_offsets[sentence] : visit_offsets[sentence + 1]])
        by_share, between = np.zeros((2, size, width), np.float32), np.zeros(width, np.float32)
        by_output, by_distance = np.zeros((3, width), np.float32), np.zeros((_DISTANCES, width), np.float32)
        for left in range(size):
            for right in range(left + 1, size):
                distance = min(right - left, _DISTANCES) - 1
                ahead, behind, swapped = errors[0, left, right], errors[0, right, left], errors[1, left, right]
                for cell in range(width):
                    hidden = max(shares[0, left, cell] + shares[1, right, cell] + distances[distance, cell], zero)
                    change = ahead * outputs[_AHEAD, cell] + behind * outputs[_BEHIND, cell]
                    change = (change + swapped * outputs[_SWAPPED, cell]) * np.float32(hidden > zero)
                    by_output[_AHEAD, cell] += ahead * hidden
                    by_output[_BEHIND, cell] += behind * hidden
                    by_output[_SWAPPED, cell] += swapped * hidden
                    by_share[0, left, cell] += change
                    by_share[1, right, cell] += change
                    by_distance[distance, cell] += change
        for place in range(size - 1, -1, -1):
            row = rows[place, rows.shape[1] // 2]
            for cell in range(width):
                between[cell] -= by_share[0, place, cell]
                words[row, 2 * width + cell] += rate * _BETWEEN * between[cell]
                between[cell] += by_share[1, place, cell]
            for slot in range(rows.shape[1]):
                row = rows[place, slot]
                for cell in range(width):
                    words[row, cell] += rate * by_share[0, place, cell]
                    words[row, width + cell] += rate * by_share[1, place, cell]
        # Every pair moves these, so they take smaller steps.
        rate /= np.float32(size)
        for cell in range(width):
            for output in range(3):
                outputs[output, cell] += rate * by_output[output, cell]
            for distance in range(_DISTANCES):
                distances[distance, cell] += rate * by_distance[distance, cell]
