"""Maximum entropy for one small problem with valued features. `classifier` is for large ones with hashed features."""

import math

import numpy as np

from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel
from .examples import BIAS, Examples


def train_maximum_entropy(examples: Examples, epochs: int, rate: float, random: np.random.Generator) -> Floats:
    """Weights [features, labels], by gradient descent from the prior. Stopping early is what regularizes them."""
    weights = np.zeros((examples.feature_count, examples.label_count), np.float32)
    weights[BIAS] = np.log((np.bincount(examples.labels, minlength=examples.label_count) + 0.5) / len(examples.labels))
    order = np.concatenate([random.permutation(len(examples.labels)) for _ in range(epochs)])
    _descend(examples, order, rate, weights)
    return weights


def normalized(scores: Floats) -> Floats:
    """Log-probabilities along the last axis."""
    scores = scores - scores.max(axis=-1, keepdims=True)
    return scores - np.log(np.exp(scores).sum(axis=-1, keepdims=True))


@kernel
def _descend(examples: Examples, order: Ints, rate: float, weights: Floats) -> None:
    offsets, features, values, labels, _, size = examples
    scores = np.empty(size, np.float32)
    for step in range(len(order)):
        example = order[step]
        for label in range(size):
            scores[label] = 0
        for entry in range(offsets[example], offsets[example + 1]):
            feature, value = np.uint32(features[entry]), values[entry]
            for label in range(size):
                scores[label] += value * weights[feature, label]
        best, total = scores[0], 0.0
        for label in range(size):
            best = max(best, scores[label])
        for label in range(size):
            scores[label] = math.exp(scores[label] - best)
            total += scores[label]
        stride = rate * (1 - step / len(order))
        for label in range(size):
            scores[label] = stride * ((label == labels[example]) - scores[label] / total)
        for entry in range(offsets[example], offsets[example + 1]):
            feature, value = np.uint32(features[entry]), values[entry]
            for label in range(size):
                weights[feature, label] += value * scores[label]
