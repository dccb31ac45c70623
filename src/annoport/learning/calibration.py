"""Turning a model's probabilities into the chance of being right, by Platt scaling."""

from collections.abc import Sequence

import numpy as np

from ..runtime.arrays import Floats

_CLIP = 1e-3


def log_odds(probability: Floats) -> Floats:
    clipped = np.clip(probability, _CLIP, 1 - _CLIP)
    return np.log(clipped / (1 - clipped))


def calibrated(coefficients: Sequence[float], *probabilities: Floats) -> Floats:
    """`coefficients` are a bias, and then a slope for the log-odds of each probability."""
    bias, *slopes = coefficients
    total = sum(slope * log_odds(probability) for slope, probability in zip(slopes, probabilities, strict=True))
    return 1 / (1 + np.exp(-bias - total))
