"""The features of a word or phrase in its sentence: collocations, syntax, and the words around it by distance."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...formats.model_file import require
from ...learning.examples import BIAS, template_keys
from ...learning.features import Items
from ...runtime.arrays import Floats, Ints, owners, ranks_in_groups

_MOST_DEPENDENTS = 8
_WIDEST_WINDOW = 200
_DECAY = 0.35
_TOPIC_LENGTH, _TOPIC_FLOOR = 3.5, 0.1
_WHOLE = np.ones(1, np.float32)  # The value of the bias, and of a bridge.


class FeatureSet(NamedTuple):
    """Templates, each with the value of its features. A model stores its own, so they may change."""

    first: Mapping[str, float]  # Read at the first word.
    last: Mapping[str, float]  # Read at the last word.
    bridges: Sequence[Sequence[str]]  # One template of each of those, joined.
    around: Mapping[str, float]  # Read at each word within the window. The value falls with distance.
    sided: Mapping[str, float]  # Likewise, but telling the words before from those after.
    window: int
    dependents: Mapping[str, float]  # Read at each dependent of the last word.

    @classmethod
    def from_state(cls, state: list[Any]) -> "FeatureSet":
        chosen = cls(*state)
        require(1 <= chosen.window <= _WIDEST_WINDOW, "the window is out of range")
        require(all(left in chosen.first and right in chosen.last for left, right in chosen.bridges), "a bad bridge")
        return chosen


def valued(templates: str, value: float) -> dict[str, float]:
    return {template.strip(): value for template in templates.split(",")}


class Contexts:
    """A text made ready for asking about any of its spans.

    `salience` scales each word as a neighbour. The sum of the neighbours' `vectors` says what a passage is about.
    """

    def __init__(self, items: Items, chosen: FeatureSet, salience: Floats, vectors: tuple[Ints, Floats] | None = None):
        self._chosen, self._salience, self._vectors = chosen, salience, vectors
        self._offsets, self._sentences = items.offsets, owners(items.offsets)
        groups = chosen.first, chosen.last, [*chosen.around, *chosen.sided], chosen.dependents
        self._first, self._last, around, self._dependent = (items.arrays(list(templates)) for templates in groups)
        self._around = template_keys(around, np.arange(len(items)))
        self._dependents = None
        if chosen.dependents and "head" in items.positions:
            self._dependents = _dependents(items.positions["head"])

    def features(self, starts: Ints, stops: Ints) -> tuple[Ints, Floats]:
        """A row of sorted uint32 keys for each span, and their values. Padding and repeats have the value 0."""
        chosen, lasts = self._chosen, stops - 1
        first, last = template_keys(self._first, starts), template_keys(self._last, lasts)
        left, right = (
            keys[:, [list(templates).index(bridge[side]) for bridge in chosen.bridges]]
            for side, (keys, templates) in enumerate([(first, chosen.first), (last, chosen.last)])
        )
        blocks = [
            (np.full((len(starts), 1), BIAS, np.uint32), _WHOLE),
            (first, _values(chosen.first)),
            (last, _values(chosen.last)),
            (left * np.uint32(0x9E3779B1) + right, _WHOLE),
        ]
        steps, sentences = np.arange(1, chosen.window + 1), self._sentences[starts, None]
        near = np.hstack([starts[:, None] - steps, lasts[:, None] + steps])
        inside = (near >= self._offsets[sentences]) & (near < self._offsets[sentences + 1])
        near *= inside
        nearness = self._salience[near] * inside * np.tile(steps**-_DECAY, 2).astype(np.float32)
        around = self._around[near]
        around[:, :, len(chosen.around) :] += np.repeat(np.array([[1], [2]], np.uint32), chosen.window, axis=0)
        blocks.append((around, nearness[:, :, None] * np.append(_values(chosen.around), _values(chosen.sided))))
        if self._dependents is not None:
            below = self._dependents[lasts]
            keys = template_keys(self._dependent, np.maximum(below, 0).ravel()).reshape(
                *below.shape, len(chosen.dependents)
            )
            blocks.append((keys, (below >= 0)[:, :, None] * _values(chosen.dependents)))
        if self._vectors is not None:
            blocks.append(_topic_features(self._vectors[1], self._vectors[0][near], nearness))
        return _distinct(blocks)


def _values(templates: Mapping[str, float]) -> Floats:
    return np.array(list(templates.values()), np.float32)


def _dependents(heads: Ints) -> Ints:
    """[words, places]: each word's first few dependents, then -1."""
    attached = np.flatnonzero(heads >= 0)
    attached = attached[np.argsort(heads[attached], kind="stable")]
    places = ranks_in_groups(heads[attached])
    table, fits = np.full((len(heads), _MOST_DEPENDENTS), -1, np.int32), places < _MOST_DEPENDENTS
    table[heads[attached[fits]], places[fits]] = attached[fits]
    return table


def _topic_features(vectors: Floats, near: Ints, nearness: Floats) -> tuple[Ints, Floats]:
    """Values must be positive, so each direction of each axis is a feature."""
    total = np.zeros((len(near), vectors.shape[1]), np.float32)
    for place in range(near.shape[1]):
        total += vectors[near[:, place]] * nearness[:, place, None]
    total *= _TOPIC_LENGTH / (np.linalg.norm(total, axis=1, keepdims=True) + 1e-9)
    keys = (BIAS + 1 + 2 * np.arange(total.shape[1]) + (total > 0)).astype(np.uint32)
    return keys, np.abs(total) * (np.abs(total) > _TOPIC_FLOOR)


def _distinct(blocks: list[tuple[Ints, Floats]]) -> tuple[Ints, Floats]:
    """Join the blocks, and keep the greatest value of each key. Positive floats sort as their bits do."""
    joined = [(keys.astype(np.uint64) << np.uint64(32)) | values.view(np.uint32) for keys, values in blocks]
    packed = np.hstack([block.reshape(len(block), -1) for block in joined])
    packed.sort(axis=1)
    keys, values = (packed >> np.uint64(32)).astype(np.uint32), packed.astype(np.uint32).view(np.float32)
    values[:, :-1] *= keys[:, :-1] != keys[:, 1:]
    return keys, values
