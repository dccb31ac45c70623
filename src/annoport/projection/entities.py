"""Evidence on entities: each source entity becomes one whole span of the target, and spans never overlap."""

import numpy as np

from ..corpus import Corpus
from ..corpus.characters import PUNCTUATION, character_kinds
from ..corpus.evidence import Evidence, vote_matrix
from ..corpus.layers import ENTITIES, confidence_of
from ..corpus.spans import OUTSIDE, Span, spans_of, tags_of
from ..runtime.arrays import Floats, Ints
from .source import Source

_LEAST_LINK = 0.1
# A span pays for each word: double for one in lower case, treble for punctuation, and more for links elsewhere.
_WORD_COST, _ELSEWHERE_COST = 0.15, 0.5
_UNLINKED_OUTSIDE = 0.1


def entity_evidence(source: Source, target: Corpus) -> Evidence:
    tags = source.corpus.attribute(ENTITIES)
    confidence = np.nan_to_num(confidence_of(source.corpus, ENTITIES), nan=1)
    links = source.matrix
    by_word, linked = links.T.tocsr(), np.minimum(links @ tags.known.astype(np.float32), 1)
    costs = _WORD_COST * (
        1 + target.form.per_word(str.islower, bool) + 2 * (character_kinds(target.form) == PUNCTUATION)
    )

    found = []
    for start, stop, kind in spans_of(tags, source.corpus.sentence_offsets):
        own = slice(by_word.indptr[start], by_word.indptr[stop])
        if best := _best_span(by_word.indices[own], by_word.data[own], linked, costs, target):
            gain, mass, first, last = best
            found.append((gain, min(mass, 1) * confidence[start:stop].mean(), Span(first, last, kind)))
    taken, weights, spans = np.zeros(target.word_count, bool), np.zeros(target.word_count), []
    for _, weight, span in sorted(found, reverse=True):
        if not taken[span.start : span.stop].any():
            taken[span.start : span.stop], weights[span.start : span.stop] = True, weight
            spans.append(span)
    outside = links @ (tags.isin(OUTSIDE) * confidence)
    weights[~taken] = np.maximum(outside, _UNLINKED_OUTSIDE * source.covered(ENTITIES))[~taken]
    projected = tags_of(spans, target.word_count)
    labels, voted = projected.values(), np.flatnonzero(weights)
    votes = vote_matrix(voted, projected.indices_in(labels)[voted], weights[voted], (target.word_count, len(labels)))
    return Evidence.soft(labels, source.name, votes)


def _best_span(
    words: Ints, weights: Floats, linked: Floats, costs: Floats, target: Corpus
) -> tuple[float, float, int, int] | None:
    """The run of words in one sentence with the most link weight to the entity, less what links it elsewhere."""
    if not len(words) or weights.max() < _LEAST_LINK:
        return None
    origin = int(words.min())
    inside = np.minimum(np.bincount(words - origin, weights), 1)
    window = slice(origin, origin + len(inside))
    gains = inside - _ELSEWHERE_COST * np.maximum(linked[window] - inside, 0) - costs[window]
    best, gain, start = (0.0, 0, 0), 0.0, 0
    for place, (step, id_) in enumerate(zip(gains.tolist(), target.ids[window].tolist(), strict=True)):
        if gain <= 0 or id_ == 1:
            gain, start = 0.0, place
        gain += step
        if gain > best[0]:
            best = gain, start, place + 1
    gain, start, stop = best
    return (gain, float(inside[start:stop].sum()), origin + start, origin + stop) if gain else None
