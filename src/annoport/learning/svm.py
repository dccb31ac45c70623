"""Linear support vector machines, one label against the rest, by dual coordinate descent (Hsieh et al. 2008)."""

import numpy as np

from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel
from .examples import Examples


def train_svm(examples: Examples, cost: float, epochs: int, random: np.random.Generator) -> Floats:
    """Weights [features, labels] that minimize half their squared norm plus `cost` times the squared hinge loss."""
    weights = np.zeros((examples.feature_count, examples.label_count), np.float32)
    duals = np.zeros((len(examples.labels), examples.label_count), np.float32)
    for _ in range(epochs):
        _sweep(examples, random.permutation(len(duals)), 0.5 / cost, duals, weights)
    return weights


@kernel
def _sweep(examples: Examples, order: Ints, slack: float, duals: Floats, weights: Floats) -> None:
    offsets, features, values, labels, _, size = examples
    scores = np.empty(size, np.float32)
    for example in order:
        curvature = slack
        for label in range(size):
            scores[label] = 0
        for entry in range(offsets[example], offsets[example + 1]):
            curvature += values[entry] ** 2
            for label in range(size):
                scores[label] += values[entry] * weights[features[entry], label]
        for label in range(size):
            sign, dual = 1.0 if label == labels[example] else -1.0, duals[example, label]
            step = max((1 - sign * scores[label] - slack * dual) / curvature, -dual)
            if step:
                duals[example, label] += step
                for entry in range(offsets[example], offsets[example + 1]):
                    weights[features[entry], label] += sign * step * values[entry]
