"""Which frequent words really translate each other.

An aligner readily links `the` to any frequent word that stands near nouns. Counts tell a real pair from that: each
further `the` in a segment should bring a further article with it, whatever else the segment holds.
"""

import numpy as np
from scipy import sparse

from ..annotation.settings import K
from ..corpus import ParallelText
from ..runtime.arrays import Floats, Ints, owners

_FREQUENT = 100


def frequent_pairs(text: ParallelText, source_types: Ints, target_types: Ints) -> tuple[Ints, Ints, Floats]:
    """Each source and target word's rank by frequency (capped), and a factor for the odds of each pair of ranks."""
    ranks, tables = [], []
    for side, types, segments in ((text.source, source_types, text.source_segments), (text.target, target_types, text.target_segments)):
        rank = np.minimum(np.argsort(np.argsort(-np.bincount(types), kind="stable")), _FREQUENT)[types].astype(np.int32)
        cells = owners(side.segment_word_offsets), rank
        tables.append(sparse.csr_array((np.ones(len(rank)), cells), (side.segment_count, _FREQUENT + 1))[segments])
        ranks.append(rank)
    # The last column counts all rarer words, so the regression allows for the segment's length.
    given, counted = sparse.hstack([tables[0], np.ones((len(text), 1))]).tocsr(), tables[1]
    inverse = np.linalg.inv((given.T @ given).toarray() + 3 * np.eye(_FREQUENT + 2))
    products = (given.T @ counted).toarray()
    slopes = inverse @ products
    residual = np.maximum((counted * counted).sum(axis=0) - (slopes * products).sum(axis=0), 0) / len(text)
    highest = np.maximum(slopes + K("gz", 1.0) * np.sqrt(np.outer(np.diag(inverse), residual + 1 / len(text))), 0)[:-1]
    share = highest * np.maximum(np.outer(tables[0].sum(axis=0), 1 / (counted.sum(axis=0) + 1)) * K("gx", 1.0), 1)
    factors = np.clip(share / K("gs", 0.4), 0, 1) ** K("gp", 2) + K("gm", 0.01)
    factors[-1, :] = factors[:, -1] = 1
    return ranks[0], ranks[1], np.minimum(factors, 1).astype(np.float32)
