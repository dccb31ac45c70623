"""AdaBoost.MH with confidence-rated stumps that abstain when their feature is absent (Schapire and Singer 1999).

A round then changes the weights of only those examples that have its feature, so it is cheap on sparse data.
"""

import math

import numpy as np

from ..runtime.arrays import Floats, Ints, offsets_of, owners
from ..runtime.kernels import kernel
from .examples import BIAS, Examples


def train_boosting(examples: Examples, rounds: int, shrinkage: float, smoothing: float) -> Floats:
    """Weights [features, labels], whose sum over the features present is half of a label's log-odds."""
    holders = owners(examples.offsets)[np.argsort(examples.features)]
    holder_offsets = offsets_of(np.bincount(examples.features, minlength=examples.feature_count))
    weights = np.zeros((examples.feature_count, examples.label_count), np.float32)
    _boost(examples, holder_offsets, holders, rounds, shrinkage, smoothing, weights)
    return weights


@kernel
def _boost(
    examples: Examples,
    holder_offsets: Ints,
    holders: Ints,
    rounds: int,
    shrinkage: float,
    smoothing: float,
    weights: Floats,
) -> None:
    offsets, features, _, labels, feature_count, size = examples
    # The weight of each (example, label), and its sums by feature where the label is right and where it is wrong.
    mass, change = np.zeros((len(labels), size), np.float64), np.zeros(size, np.float64)
    right, wrong = np.zeros((feature_count, size), np.float64), np.zeros((feature_count, size), np.float64)
    gains, factors = np.zeros(feature_count, np.float64), np.zeros(size, np.float64)
    for example in range(len(labels)):
        for label in range(size):
            wrong[BIAS, label] += label != labels[example]
        right[BIAS, labels[example]] += 1
    chosen = BIAS
    for round_ in range(rounds + 1):
        for label in range(size):
            odds = (max(right[chosen, label], 0.0) + smoothing) / (max(wrong[chosen, label], 0.0) + smoothing)
            step = 0.5 * math.log(odds) * (shrinkage if round_ else 1.0)
            weights[chosen, label] += step
            factors[label] = math.exp(step)
            if not round_:  # The first stump is the prior. It reaches every example, and so fills all the sums.
                right[BIAS, label] = wrong[BIAS, label] = 0
        for holder in range(holder_offsets[chosen], holder_offsets[chosen + 1]):
            example = holders[holder]
            own = labels[example]
            for label in range(size):
                after = mass[example, label] if round_ else 1.0
                after *= 1 / factors[label] if label == own else factors[label]
                change[label], mass[example, label] = after - mass[example, label], after
            own_change, change[own] = change[own], 0.0
            for entry in range(offsets[example], offsets[example + 1]):
                touched = np.uint32(features[entry])
                for label in range(size):
                    wrong[touched, label] += change[label]
                right[touched, own] += own_change
                gains[touched] = -1  # To be computed again.
        for feature in range(feature_count):
            if gains[feature] < 0:
                gain = 0.0
                for label in range(size):
                    gap = math.sqrt(abs(right[feature, label]) + smoothing)
                    gap -= math.sqrt(abs(wrong[feature, label]) + smoothing)
                    gain += gap * gap
                gains[feature] = gain
        best = 0.0
        for feature in range(feature_count):
            if gains[feature] > best:
                chosen, best = feature, gains[feature]
