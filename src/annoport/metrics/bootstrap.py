"""Confidence intervals and paired tests by resampling sentences."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ..runtime import Runtime
from ..runtime.arrays import Floats, Ints

_RESAMPLES = 1000
_SHUFFLES = 10_000
_MOST_BLOCKS = 2500


class Bootstrap:
    """The same resamples serve every score. A long text is resampled in blocks of neighbouring sentences."""

    def __init__(self, sentences: int, seed: int) -> None:
        blocks = min(max(sentences, 1), _MOST_BLOCKS)
        self._seed = seed
        self._block_of = np.arange(sentences) * blocks // max(sentences, 1)
        draws = Runtime(seed=seed).random("bootstrap").integers(blocks, size=(_RESAMPLES, blocks))
        self._times_drawn = np.array([np.bincount(draw, minlength=blocks) for draw in draws], np.float64)

    def totals(self, sentence_of_item: Ints) -> Floats:
        """How many of the items each resample holds."""
        return self._times_drawn @ np.bincount(self._block_of[sentence_of_item], minlength=self._times_drawn.shape[1])

    def totals_by_kind(self, sentence_of_item: Ints, kind_of_item: Ints) -> Floats:
        """How many items of each kind each resample holds: (resamples, kinds)."""
        blocks = np.zeros((self._times_drawn.shape[1], kind_of_item.max() + 1))
        np.add.at(blocks, (self._block_of[sentence_of_item], kind_of_item), 1)
        return self._times_drawn @ blocks

    def sums(self, counts: Floats) -> Floats:
        """Each resample's sum of `counts`, which has a row for each sentence."""
        return self._times_drawn @ self._by_block(counts)

    def sums_of_halves(self, counts: Floats) -> Iterator[Floats]:
        """Sums of `counts` over sentences chosen by tossing a coin, for approximate randomization."""
        blocks, random = self._by_block(counts), Runtime(seed=self._seed).random("randomization")
        for _ in range(_SHUFFLES // _RESAMPLES):
            yield from random.integers(2, size=self._times_drawn.shape).astype(np.float64) @ blocks

    def _by_block(self, counts: Floats) -> Floats:
        return np.add.reduceat(counts, np.unique(self._block_of, return_index=True)[1])


def middle_of(values: ArrayLike) -> tuple[float, float]:
    """The range that holds the middle 95% of the values."""
    low, high = np.percentile(np.asarray(values), [2.5, 97.5]).tolist() if np.size(values) else (0.0, 0.0)
    return low, high


def interval_of(parts: Floats, wholes: Floats) -> tuple[float, float]:
    """The interval of a ratio. A resample with nothing to count has no say."""
    return middle_of(parts[wholes > 0] / wholes[wholes > 0])
