"""Labelled examples with numbered features."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Ints, offsets_of
from .features import FeatureArrays, hash_items

BIAS = 0  # The key, and the number, of the feature that every example has.


class Examples(NamedTuple):
    """Example `e` has the distinct features `features[offsets[e]:offsets[e + 1]]`, with positive values."""

    offsets: Ints  # int64
    features: Ints  # int32
    values: Floats  # float32
    labels: Ints  # int32
    feature_count: int
    label_count: int


def number_features(
    keys: Ints, values: Floats, labels: Ints, label_count: int, fewest: int, most: int
) -> tuple[Examples, Ints]:
    """Examples from rows of uint32 keys, and the sorted keys of their features. A value of 0 pads a row.

    At most `most` features are kept, each seen at least `fewest` times. Every row must hold `BIAS`.
    """
    present = values > 0
    distinct, numbers, counts = np.unique(keys[present], return_inverse=True, return_counts=True)
    kept = counts >= min(fewest, len(labels))
    if np.count_nonzero(kept) > most:
        kept[np.argsort(-counts, kind="stable")[most:]] = False
    chosen = kept[numbers]
    offsets = offsets_of(chosen)[offsets_of(present.sum(axis=1))]
    features = (np.cumsum(kept, dtype=np.int32) - 1)[numbers[chosen]]
    size = int(np.count_nonzero(kept))
    examples = Examples(offsets, features, values[present][chosen], labels.astype(np.int32), size, label_count)
    return examples, distinct[kept]


def binary_examples(keys: Ints, labels: Ints, label_count: int, fewest: int = 1) -> tuple[Examples, Ints]:
    """`number_features` for keys that all have the value 1."""
    return number_features(keys, np.ones(keys.shape, np.float32), labels, label_count, fewest, keys.size)


def template_keys(arrays: FeatureArrays, items: Ints) -> Ints:
    """The uint32 keys [items, templates]."""
    keys = hash_items(arrays, items.astype(np.int64))
    keys >>= np.uint64(32)
    return keys.T.astype(np.uint32, order="C")


def with_bias(keys: Ints) -> Ints:
    return np.hstack([np.full((len(keys), 1), BIAS, np.uint32), keys])
