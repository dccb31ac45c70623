"""How much likelier some segments are as translations of each other than as strangers, by lengths and lexicon."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..runtime.arrays import Floats, Ints
from .lattice import FREEDOM, LONGEST, PAIRED, Band, Profile, bead_scores
from .lexicon import learn_lexicon
from .terms import Side

NO_PAIRS = np.zeros((0, 2), np.int64)
_POWER = 0.35  # A translation's length varies more, the longer it is; this power of it varies about evenly.
_USUAL_SPREAD, _SPREADS = 0.05, (0.025, 0.09)
_USUAL_VARIETY = 0.18
_PRIOR_SEGMENTS = 10
_GRADES = 2 ** np.arange(-3, 3.1, 0.5)  # Lengths, as multiples of the mean.
_WORD_WEIGHT = 0.5  # Each side tells the same story, so each counts by half.


@dataclass(frozen=True, eq=False)
class Odds:
    source: Profile
    target: Profile
    spread: float

    @classmethod
    def learn(cls, source: Side, target: Side, alike: Ints, pairs: Ints) -> "Odds":
        """From `pairs` of segments, shaped (pairs, 2), most of which are right. There may be none."""
        sides, lexicon = (source, target), learn_lexicon(source, target, alike, pairs)
        paired = [side.lengths[own] for side, own in zip(sides, pairs.T, strict=True)]
        means = [_blend(own, side.lengths.mean()) for side, own in zip(sides, paired, strict=True)]
        misfits = np.abs((paired[0] / means[0]) ** _POWER - (paired[1] / means[1]) ** _POWER)
        # The median of |t| is about 0.73, and wrong pairs hardly move it.
        typical = np.full(len(pairs), np.median(misfits) / 0.73 if len(pairs) else 0)
        spread = float(np.clip(_blend(typical, _USUAL_SPREAD), *_SPREADS))
        holds = [side.holds[:, terms] for side, terms in zip(sides, lexicon.terms, strict=True)]
        ours, theirs = (
            _profile(sides[own].lengths / means[own], holds[own], holds[1 - own], lexicon.reliability[own], spread)
            for own in (0, 1)
        )
        return cls(ours, theirs, spread)

    def of_band(self, band: Band) -> Floats:
        scores = np.empty((band.offsets[-1], PAIRED), np.float32)
        bead_scores(self.source, self.target, self.spread, band, scores)
        return scores

    def of_pairs(self, pairs: Ints) -> Floats:
        """The log odds of pairs of one segment each, whose source segments rise."""
        if not len(pairs):
            return np.zeros(0, np.float32)
        first = pairs[0, 0]
        starts, stops = np.zeros((2, pairs[-1, 0] - first + 1), np.int64)
        starts[pairs[:, 0] - first], stops[pairs[:, 0] - first] = pairs[:, 1] + 1, pairs[:, 1] + 2
        return self.of_band(Band.between(first + 1, starts, stops))[:, 0]


def _blend(values: Floats, usual: float) -> float:
    """The mean of the values, drawn toward what is usual where they are few."""
    return float((values.sum() + _PRIOR_SEGMENTS * usual) / (len(values) + _PRIOR_SEGMENTS))


def _profile(
    lengths: Floats, holds: sparse.csr_array, opposite: sparse.csr_array, reliability: Floats, spread: float
) -> Profile:
    count = len(lengths)
    share = np.bincount(opposite.indices, minlength=len(reliability)) / (opposite.shape[0] + 1)
    luck = 1 - (1 - share[:, None]) ** _GRADES
    missed = _WORD_WEIGHT * np.log1p(-reliability)
    gain = _WORD_WEIGHT * np.log1p(reliability[:, None] * (1 / luck - 1)) - missed[:, None]

    size, base = np.zeros((2, LONGEST, count + 1), np.float32)
    grade, reached, together = np.zeros((LONGEST, count + 1), np.uint8), np.append(0, np.cumsum(lengths)), holds
    for more in range(min(LONGEST, count)):
        ends = slice(more + 1, None)
        total = reached[ends] - reached[: count - more]
        together = (together[:-1] + holds[more:]).sign() if more else holds
        size[more, ends] = sizes = total**_POWER
        base[more, ends] = together @ missed + (_surprise(sizes) - np.log(spread)) / 2
        grade[more, ends] = np.searchsorted(np.sqrt(_GRADES[1:] * _GRADES[:-1]), total)
    entries = holds.indices.astype(np.int32)
    return Profile(holds.indptr.astype(np.int64), entries, size, base, grade, gain.astype(np.float32))


def _surprise(sizes: Floats) -> Floats:
    """The negative log density of each size among the others, less the constant that the kernel leaves out too."""
    deviations = sizes - sizes.mean()
    variety = max(_blend(np.abs(deviations), _USUAL_VARIETY), _SPREADS[1])
    return np.log(variety) + (FREEDOM + 1) / 2 * np.log1p((deviations / variety) ** 2 / FREEDOM)
