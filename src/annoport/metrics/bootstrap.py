"""Confidence intervals by resampling sentences."""

import numpy as np

from ..runtime import Runtime
from ..runtime.arrays import Floats, Ints

_RESAMPLES = 1000
_MOST_BLOCKS = 2500


class Bootstrap:
    """The same resamples serve every score. A long text is resampled in blocks of neighbouring sentences."""

    def __init__(self, sentences: int, seed: int) -> None:
        blocks = min(max(sentences, 1), _MOST_BLOCKS)
        self._block_of = np.arange(sentences) * blocks // max(sentences, 1)
        draws = Runtime(seed=seed).random("bootstrap").integers(blocks, size=(_RESAMPLES, blocks))
        self._times_drawn = np.array([np.bincount(draw, minlength=blocks) for draw in draws], np.float64)

    def totals(self, sentence_of_item: Ints) -> Floats:
        """How many of the items each resample holds."""
        return self._times_drawn @ np.bincount(self._block_of[sentence_of_item], minlength=self._times_drawn.shape[1])


def interval_of(parts: Floats, wholes: Floats) -> tuple[float, float]:
    """The range that holds the middle 95% of the ratios. A resample with nothing to count has no say."""
    ratios = parts[wholes > 0] / wholes[wholes > 0]
    low, high = np.percentile(ratios, [2.5, 97.5]).tolist() if ratios.size else (0.0, 0.0)
    return low, high
