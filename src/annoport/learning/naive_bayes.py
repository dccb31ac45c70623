"""Naive Bayes, as sparse linear weights."""

import numpy as np

from ..runtime.arrays import Floats
from .examples import BIAS, Examples


def label_counts(examples: Examples) -> Floats:
    """[features, labels]: the examples of each label that have each feature."""
    cells = examples.features.astype(np.int64) * examples.label_count
    cells += np.repeat(examples.labels, np.diff(examples.offsets))
    shape = examples.feature_count, examples.label_count
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape).astype(np.float32)


def label_prior(counts: Floats) -> Floats:
    return (counts[BIAS] + 0.5) / (counts[BIAS] + 0.5).sum()


def train_naive_bayes(counts: Floats, smoothing: float, power: float) -> Floats:
    """Weights whose sum is a label's log-probability, up to a constant.

    P(label | feature) is smoothed toward the prior, and divided by what it is for a pair that never occurred, so that
    such pairs need no weight. Features are far from independent: a `power` below 1 makes up for that.
    """
    prior = label_prior(counts)
    weights = power * np.log1p(counts / (smoothing * prior))
    weights[BIAS] = np.log(prior)
    return weights
