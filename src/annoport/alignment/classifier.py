"""The link classifier: a small network in which candidate links pass messages to their rivals and neighbours.

It sees no word of any language, so one set of weights serves all. `scripts/train_link_classifier.py` fits them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..formats.model_file import State, read_model, require, require_array
from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel
from .candidates import CELL_FEATURES, WORD_FEATURES, Candidates
from .similarity import SIMILARITY_FEATURES

SHIPPED = Path(__file__).with_name("classifiers.annoport")
SHIPPED_FOR_ENCODER = Path(__file__).with_name("encoder_classifier.annoport")
KIND, VERSION = "link classifier", 1
SENDERS = 14  # A cell hears from its eight neighbours and from the cells of six words.
_MOST_UPDATES = 16


@dataclass(frozen=True, eq=False)
class Classifier:
    """Each layer is (inputs + 1, outputs), with the bias last.

    The layers read a word, read a cell with six words, update the cell from its surroundings any number of times,
    and give the log odds. What a cell tells others is the first few of its values.
    """

    layers: Sequence[Floats]
    least: float  # The mean posterior that makes a cell a candidate.

    @classmethod
    def restore(cls, state: State, *, with_encoder: bool = False) -> "Classifier":
        words, cells, *updates, last = layers = state["layers"]
        for layer in layers:
            require(require_array(layer, np.float32, None, None).size, "a layer of the classifier is empty")
        require(len(updates) <= _MOST_UPDATES and 0 < state["least"] < 1, "the classifier's settings are out of range")
        width, features = cells.shape[1], CELL_FEATURES + SIMILARITY_FEATURES * with_encoder
        fits = words.shape[0] == WORD_FEATURES + 1 and len(cells) == features + 6 * words.shape[1] + 1
        for update in updates:
            fits &= update.shape[1] == width and len(update) - width - 1 in range(SENDERS, SENDERS * width + 1, SENDERS)
        require(fits and last.shape == (width + 1, 1), "the classifier's layers do not fit together")
        return cls(layers, state["least"])

    @property
    def takes_similarities(self) -> bool:
        return len(self.layers[1]) > CELL_FEATURES + 6 * self.layers[0].shape[1] + 1

    def state(self) -> State:
        return {"layers": list(self.layers), "least": self.least}

    def probabilities(self, candidates: Candidates) -> Floats:
        half = np.float32(0.5)
        return half + half * np.tanh(half * _log_odds(self.layers, candidates))


@cache
def shipped_classifier(name: str) -> Classifier:
    """The `deep` classifier, or the `light` one, which takes a small part of its time."""
    return read_model(SHIPPED, KIND, VERSION, lambda state: Classifier.restore(state[name]))


@cache
def encoder_classifier() -> Classifier:
    """As `deep`, with an encoder's similarities as further features. `scripts/train_encoder_classifier.py` fits it."""
    return read_model(SHIPPED_FOR_ENCODER, KIND, VERSION, lambda state: Classifier.restore(state, with_encoder=True))


def _log_odds(layers: Sequence[Floats], candidates: Candidates) -> Floats:
    word_layer, cell_layer, *updates, last = layers
    words, neighbours, count = candidates.words, candidates.neighbours, len(candidates.cells)
    meanings = np.zeros((len(candidates.word_features) + 1, word_layer.shape[1]), np.float32)  # Row -1 stays zero.
    meanings[:-1] = _rectified(word_layer, candidates.word_features)
    state = _rectified(cell_layer, candidates.cell_features, _gathered(meanings, words))
    for layer in updates:
        size = (len(layer) - 1 - state.shape[1]) // SENDERS
        messages, pooled = np.zeros((count + 1, size), np.float32), np.zeros((len(meanings), size), np.float32)
        _send(state, words, messages, pooled)
        state += _rectified(layer, state, _gathered(messages, neighbours), _gathered(pooled, words))
    return state @ last[:-1, 0] + last[-1, 0]


def _gathered(values: Floats, indices: Ints) -> Floats:
    return values.take(indices, 0).reshape(len(indices), indices.shape[1] * values.shape[1])


def _rectified(layer: Floats, first: Floats, *others: Floats) -> Floats:
    """The layer's output for the inputs side by side."""
    start = first.shape[1]
    total = first @ layer[:start]
    for part in others:
        total += part @ layer[start : start + part.shape[1]]
        start += part.shape[1]
    _shift_and_rectify(total, layer[-1])
    return total


@kernel
def _shift_and_rectify(values: Floats, bias: Floats) -> None:
    for row in range(len(values)):
        for column in range(len(bias)):
            values[row, column] = max(values[row, column] + bias[column], np.float32(0))


@kernel
def _send(state: Floats, words: Ints, messages: Floats, pooled: Floats) -> None:
    for cell in range(len(state)):
        row, column = np.uint64(words[cell, 0]), np.uint64(words[cell, 1])
        for channel in range(messages.shape[1]):
            messages[cell, channel] = value = state[cell, channel]
            pooled[row, channel] += value
            pooled[column, channel] += value
