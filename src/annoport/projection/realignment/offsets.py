"""Where a word's translation stands against its head's, by the kind of arc between them in the source."""

import numpy as np

from ...corpus import Corpus
from ...corpus.universal import base_relation
from ...runtime.arrays import Floats, Ints
from ..source import Source
from .matching import MAX_WORDS

_SOURCE_DISTANCES = [2, 3, 5, 9]
_TARGET_DISTANCES = [1, 2, 3, 4, 5, 7, 9, 12, 16, 22, 30, 45]
_KINDS_PER_RELATION = 2 * (len(_SOURCE_DISTANCES) + 1)
_FLATTENING = 0.8  # Arcs are not independent, so each one's say is reduced.
_SAME_PLACE = 0.1  # The weight of sharing the head's word, as a preposition does with a case-marked noun.


def arc_kinds(corpus: Corpus, heads: Ints) -> Ints:
    """Each word's relation, side and distance as one number. Possessors and relative clauses move on their own."""
    relations = corpus.deprel.map(lambda name: name if name.endswith(("poss", "relcl")) else base_relation(name))
    steps = np.arange(corpus.word_count) - heads
    distances = np.digitize(np.abs(steps), _SOURCE_DISTANCES)
    return (relations.codes * 2 + (steps > 0)) * (len(_SOURCE_DISTANCES) + 1) + distances


def count_offsets(source: Source, kinds: Ints) -> Floats:
    """The counts [kinds, offsets] under the surer links, from which the estimation starts."""
    words, targets = source.ends
    sure = source.links.weight > 0.4
    place = np.full(source.corpus.word_count + 1, -1)
    place[words[sure]] = targets[sure]
    both = np.flatnonzero((place[:-1] >= 0) & (place[source.heads] >= 0))
    offsets = np.clip(place[both] - place[source.heads[both]], -MAX_WORDS, MAX_WORDS)
    counts = np.zeros(((kinds.max() // _KINDS_PER_RELATION + 1) * _KINDS_PER_RELATION, 2 * MAX_WORDS + 1), np.float32)
    np.add.at(counts, (kinds[both], offsets + MAX_WORDS), 1)
    return counts


def offset_weights(counts: Floats) -> Floats:
    """Smooth the counts: the side falls back on the relation's, and the distance on that of arcs as long."""
    offset = np.arange(-MAX_WORDS, MAX_WORDS + 1)
    bins = len(_TARGET_DISTANCES)
    cell = np.where(offset > 0, bins, 0) + np.digitize(np.abs(offset), _TARGET_DISTANCES) - 1
    member = (cell[:, None] == np.arange(2 * bins)) & (offset != 0)[:, None]
    # The axes are the relation, the source's side and distance, and the target's side and distance.
    seen = (counts @ member).reshape(-1, 2, len(_SOURCE_DISTANCES) + 1, 2, bins)

    def smoothed(pooled: tuple[int, ...], prior: Floats | float, axis: int, weight: float) -> Floats:
        found = seen.sum(axis=pooled, keepdims=True)
        return (found + weight * prior) / (found.sum(axis=axis, keepdims=True) + weight)

    side = smoothed((4,), smoothed((2, 4), smoothed((0, 2, 4), 0.5, 3, 10), 3, 10), 3, 20)
    distance = smoothed((), smoothed((0, 1, 3), 1 / bins, 4, 20), 4, 20)
    weights = ((side * distance).reshape(len(counts), -1) @ (member / member.sum(axis=0)).T) ** _FLATTENING
    weights /= weights.sum(axis=1, keepdims=True)
    weights[:, MAX_WORDS] = _SAME_PLACE
    return weights.astype(np.float32)
