"""Which frequent target words really translate the source's determiners.

An aligner readily links `the` to any frequent word that stands near nouns. Counts tell a real pair from that: each
further `the` in a segment should bring a further article with it, whatever else the segment holds.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...corpus import ParallelText
from ...runtime.arrays import Floats, Ints, owners

_FREQUENT = 100
_RIDGE = 3
# A pair is beyond doubt if one of its words accounts for this share of the other's occurrences.
_ENOUGH = 0.4
_LEAST_FACTOR = 1e-4


class Plausibility(NamedTuple):
    source_ranks: Ints  # Each word's rank by frequency. All rarer words share the last.
    target_ranks: Ints
    factors: Floats  # For the odds of a link between two ranks.


def article_plausibility(text: ParallelText, source_types: Ints, target_types: Ints) -> Plausibility:
    """Regress the count of each frequent target word in a segment on the counts of all frequent source words."""
    ranks, tables = [], []
    sides = (text.source, source_types, text.source_segments), (text.target, target_types, text.target_segments)
    for side, types, segments in sides:
        rank = np.minimum(np.argsort(np.argsort(-np.bincount(types), kind="stable")), _FREQUENT)[types]
        cells = owners(side.segment_word_offsets), rank
        tables.append(sparse.csr_array((np.ones(len(rank)), cells), (side.segment_count, _FREQUENT + 1))[segments])
        ranks.append(rank.astype(np.int32))
    # The column of rarer words makes the regression allow for the segment's length.
    given, counted = sparse.hstack([tables[0], np.ones((len(text), 1))]).tocsr(), tables[1]
    inverse = np.linalg.inv((given.T @ given).toarray() + np.diag([_RIDGE] * (_FREQUENT + 1) + [1e-6]))
    products = (given.T @ counted).toarray()
    slopes = inverse @ products
    residual = np.maximum((counted * counted).sum(axis=0) - (slopes * products).sum(axis=0), 0) / len(text)
    errors = np.sqrt(np.outer(np.diag(inverse), residual + 1 / len(text)))
    ratios = np.outer(tables[0].sum(axis=0), 1 / (counted.sum(axis=0) + 1))
    share = np.maximum(slopes + errors, 0)[:-1] * np.maximum(ratios, 1)
    factors = np.minimum((share / _ENOUGH) ** 2 + _LEAST_FACTOR, 1).astype(np.float32)

    determiners = np.bincount(ranks[0], 2.0 * text.source.upos.isin("DET") - 1, _FREQUENT + 1) > 0
    factors[~determiners] = factors[-1] = factors[:, -1] = 1
    return Plausibility(ranks[0], ranks[1], factors)
