"""A small one-to-one lexicon of terms: those spelled alike, and those that keep company in paired segments."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from ..alignment.spelling import romanize, signatures
from ..runtime.arrays import Floats, Ints
from .terms import Side

_MOST_PAIRS = 20_000
_MOST_TERMS = 150  # In a segment that is learned from.
_TERMS_AT_ONCE = 2000
_LEAST_ASSOCIATION = 15.0
_ALIKE_RELIABILITY = 0.6
_MOST_RELIABILITY = 0.9
_LEAST_CONSONANT_PAIRS = 4


class Lexicon(NamedTuple):
    terms: Ints  # (2, entries): the source's term and the target's.
    # (2, entries): the chance that a segment with this side's term has the other opposite it, and not by luck.
    reliability: Floats


def alike_terms(source: Side, target: Side) -> Ints:
    """(2, entries): numbers, names and loans. They have the same romanized stem or, failing that, consonants."""
    sides = source, target
    free = [np.flatnonzero(side.frequencies()).tolist() for side in sides]
    romanized = [romanize(side.words) for side in sides]
    stems = [
        [word[:5] if word.isalpha() and len(word) > 3 else term for term, word in zip(side.terms, words, strict=True)]
        for side, words in zip(sides, romanized, strict=True)
    ]
    consonants = [
        [bits if bits.bit_count() >= _LEAST_CONSONANT_PAIRS else None for bits in signatures(words)[2].tolist()]
        for words in romanized
    ]
    entries: list[tuple[int, int]] = []
    for keys in ([side.terms for side in sides], stems, consonants):
        sharing: dict[object, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side in (0, 1):
            for term in free[side]:
                sharing[keys[side][term]][side].append(term)
        sharing.pop(None, None)
        entries += [(ours[0], theirs[0]) for ours, theirs in sharing.values() if len(ours) == len(theirs) == 1]
        free = [sorted(set(free[side]).difference(entry[side] for entry in entries)) for side in (0, 1)]
    return np.array(entries, np.int64).reshape(-1, 2).T


def learn_lexicon(source: Side, target: Side, alike: Ints, pairs: Ints) -> Lexicon:
    """From `pairs` of segments, shaped (pairs, 2). With none, the lexicon has just the terms that are `alike`."""
    sizes = np.maximum(np.diff(source.holds.indptr)[pairs[:, 0]], np.diff(target.holds.indptr)[pairs[:, 1]])
    pairs = pairs[sizes <= _MOST_TERMS]
    pairs = pairs[:: len(pairs) // _MOST_PAIRS + 1]
    ours, theirs = source.holds[pairs[:, 0]].T.tocsr(), target.holds[pairs[:, 1]]
    seen = np.diff(ours.indptr), np.bincount(theirs.indices, minlength=len(target.terms))
    learned = _linked(*_associated(ours, theirs, seen, len(pairs)))
    kept = ~np.isin(alike[0], learned[0]) & ~np.isin(alike[1], learned[1])
    terms = np.concatenate([learned, alike[:, kept]], axis=1)

    is_alike = np.isin(terms[0] * len(target.terms) + terms[1], alike[0] * len(target.terms) + alike[1])
    together = ours[terms[0]].multiply(theirs.T.tocsr()[terms[1]]).sum(axis=1)
    counts = np.stack([seen[0][terms[0]], seen[1][terms[1]]])
    overall = np.stack([source.frequencies()[terms[0]], target.frequencies()[terms[1]]])
    # One meeting is discounted, since an entry would otherwise vouch for the very pairs that it came from.
    prior = np.where(is_alike, _ALIKE_RELIABILITY * overall.min(axis=0) / overall, -1)
    luck = counts[::-1] / (len(pairs) + 1)
    reliability = ((together + prior) / (counts + is_alike) - luck) / (1 - luck)
    useful = reliability.min(axis=0) > 0
    return Lexicon(terms[:, useful], np.minimum(reliability[:, useful], _MOST_RELIABILITY))


def _associated(
    ours: sparse.csr_array, theirs: sparse.csr_array, seen: tuple[Ints, Ints], total: int
) -> tuple[Ints, Floats]:
    """Pairs of terms that meet more often than chance has it, with their log-likelihood ratios (Dunning 1993)."""
    terms, strengths = [np.zeros((2, 0), np.int64)], [np.zeros(0)]
    for start in range(0, ours.shape[0], _TERMS_AT_ONCE):
        met = (ours[start : start + _TERMS_AT_ONCE] @ theirs).tocoo()
        twice = met.data > 1
        row, column, both = met.row[twice] + start, met.col[twice], met.data[twice].astype(np.float64)
        own, other = seen[0][row], seen[1][column]
        likely = (both * total > own * other) & (20 * both > np.maximum(own, other))
        row, column, both, own, other = (values[likely] for values in (row, column, both, own, other))
        cells, margins = (both, own - both, other - both, total - own - other + both), (own, other)
        strength = 2 * (
            sum(xlogy(cell, cell) for cell in cells)
            - sum(xlogy(margin, margin) + xlogy(total - margin, total - margin) for margin in margins)
            + xlogy(total, total)
        )
        strong = strength >= _LEAST_ASSOCIATION
        terms.append(np.stack([row[strong], column[strong]]))
        strengths.append(strength[strong])
    return np.concatenate(terms, axis=1), np.concatenate(strengths)


def _linked(terms: Ints, strengths: Floats) -> Ints:
    """Competitive linking (Melamed 2000): the strongest pairs first, and no term twice."""
    taken, linked = (set[int](), set[int]()), []
    for ours, theirs in terms[:, np.argsort(-strengths, kind="stable")].T.tolist():
        if ours not in taken[0] and theirs not in taken[1]:
            taken[0].add(ours)
            taken[1].add(theirs)
            linked.append((ours, theirs))
    return np.array(linked, np.int64).reshape(-1, 2).T
