"""Evidence on heads."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..corpus import Corpus
from ..corpus.evidence import Evidence, head_options, vote_matrix
from ..runtime.arrays import Floats
from .source import Source

_LEAST_VOTE = 0.005
_SHARED_TRANSLATION = 0.2
_AFFINITY_WEIGHT, _AFFINITY_RANGE = 0.8, (0.01, 3)


def head_evidence(source: Source, target: Corpus) -> Evidence:
    """An arc's votes are the product of its two ends' links. Unlinked words get no invented heads."""
    corpus, links = source.corpus, source.matrix_of(source.carrying)
    attached = np.flatnonzero(source.heads >= 0)
    arcs = vote_matrix(attached, source.heads[attached], source.head_confidence[attached], (corpus.word_count,) * 2)
    # Two words that translate one are likely attached to each other, one way or the other.
    arcs = arcs + _SHARED_TRANSLATION * sparse.eye_array(corpus.word_count, dtype=np.float32, format="csr")
    projected = (links @ arcs @ links.T).tocoo()
    words, heads = projected.coords
    possible = (
        (words != heads)
        & (target.sentence_of_word[words] == target.sentence_of_word[heads])
        & (projected.data > _LEAST_VOTE)
    )
    roots = links @ (source.head_confidence * (corpus.head == 0))
    rooted = np.flatnonzero(roots)
    votes = vote_matrix(
        np.append(words[possible], rooted),
        np.append(target.ids[heads[possible]], np.zeros_like(rooted)),
        np.append(projected.data[possible], roots[rooted]),
        (target.word_count, head_options(target)),
    )
    return Evidence.soft(None, source.name, votes)


def tag_affinity(sources: Sequence[Source], tags: Sequence[str]) -> Floats:
    """Which tags depend on which, whatever the word order: log-odds against chance in the sources' trees."""
    counts, totals = np.zeros((len(tags), len(tags) + 1)), np.zeros(len(tags) + 1)
    for source in sources:
        tag = source.corpus.upos.indices_in(tags)
        head_tag = np.where(source.corpus.head == 0, len(tags), tag[source.heads])
        usable = (tag >= 0) & (head_tag >= 0) & (source.corpus.head >= 0)
        np.add.at(counts, (tag[usable], head_tag[usable]), 1)
        totals += np.append(np.bincount(tag[tag >= 0], minlength=len(tags)), len(source.corpus))
    chance = (totals + 1) / (totals + 1).sum()
    usual = (counts.sum(axis=0) + chance) / (counts.sum() + 1)
    odds = (counts + 20 * usual) / (counts.sum(axis=1, keepdims=True) + 20) / chance
    return _AFFINITY_WEIGHT * np.log(np.clip(odds, *_AFFINITY_RANGE))
