"""How far to believe each source, learned from how well the rest of the evidence bears it out."""

from dataclasses import replace

import numpy as np

from ..corpus import Corpus
from ..corpus.evidence import Evidence, Matrix, scale_rows, type_members, vote_matrix

FARTHEST = 8
_SHARPNESS = 4


def with_trust(evidence: Evidence, target: Corpus) -> Evidence:
    """A source's vote is borne out by other sources' votes on the word, and by votes on its other occurrences."""
    if len(evidence.sources) < 2:
        return evidence
    votes = {
        name: matrix if evidence.labels else as_offsets(matrix, target) for name, matrix in evidence.sources.items()
    }
    total: Matrix = sum(votes.values())
    types, members = type_members(target)
    by_type = members @ total
    elsewhere = by_type.sum(axis=1)[types] - total.sum(axis=1)

    agreement = {}
    for name, own in votes.items():
        others = total - own
        by_others = scale_rows(own, 1 / (others.sum(axis=1) + 0.5)).multiply(others).sum()
        weighted = scale_rows(own, 1 / (elsewhere + 1))
        by_usage = (members @ weighted).multiply(by_type).sum() - weighted.multiply(total).sum()
        agreement[name] = float(by_others + by_usage) / (float(own.sum()) + 1e-6)
    best = max(agreement.values()) + 1e-9
    return replace(evidence, trust={name: (max(share, 0) / best) ** _SHARPNESS for name, share in agreement.items()})


def as_offsets(heads: Matrix, target: Corpus) -> Matrix:
    """Head votes as distances from the word, so that occurrences of a word can be compared. 0 is the root."""
    found = heads.tocoo()
    words, ids = found.coords
    offsets = np.where(ids == 0, 0, np.clip(ids - target.ids[words], -FARTHEST, FARTHEST))
    return vote_matrix(words, offsets + FARTHEST, found.data, (target.word_count, 2 * FARTHEST + 1))
