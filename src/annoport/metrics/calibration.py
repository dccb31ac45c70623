"""Whether values marked 0.8 are right eight times in ten."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.arrays import Bools, Floats


@dataclass(frozen=True)
class Calibration:
    error: float
    mean_confidence: float
    accuracy: float
    words: int


def expected_calibration_error(confidence: ArrayLike, correct: ArrayLike, bins: int = 10) -> float:
    """The gap between mean confidence and accuracy in bins of equal width, averaged over the predictions."""
    # Rounding undoes float32's error, which would put a mark of 0.70 in the bin below.
    stated = np.asarray(confidence, np.float64).round(6)
    bin_of = np.minimum((stated * bins).round(6).astype(np.int64), bins - 1)
    return float(np.abs(np.bincount(bin_of, stated - np.asarray(correct))).sum() / max(len(stated), 1))


def calibration_of(confidence: Floats, correct: Bools) -> Calibration | None:
    """The calibration of the predictions whose confidence is not NaN, if there are any."""
    marked = ~np.isnan(confidence)
    if not marked.any():
        return None
    confidence, correct = confidence[marked].astype(np.float64).round(6), correct[marked]
    error = expected_calibration_error(confidence, correct)
    return Calibration(error, float(confidence.mean()), float(correct.mean()), len(correct))
