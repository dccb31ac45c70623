"""Evidence on entities: each source entity becomes one whole span of the target, and spans never overlap."""

import numpy as np

from ..annotation.settings import K
from ..corpus import Corpus
from ..corpus.evidence import Evidence, vote_matrix
from ..corpus.layers import ENTITIES, confidence_of
from ..corpus.spans import OUTSIDE, Span, spans_of, tags_of
from ..runtime.arrays import Floats
from .source import Source
from .spelling import PUNCTUATION, character_kinds

_LEAST_LINK = 0.1


def entity_evidence(source: Source, target: Corpus) -> Evidence:
    tags = source.corpus.attribute(ENTITIES)
    confidence = np.nan_to_num(confidence_of(source.corpus, ENTITIES), nan=1)
    links = source.blended
    by_word, linked = links.T.tocsr(), np.minimum(links @ tags.known.astype(np.float32), 1)
    costs = _gap_costs(source, target, links @ tags.per_word(lambda tag: tag[:2] in ("B-", "I-"), np.float32))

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
    weights[~taken] = np.maximum(outside * K("eo", 1.0), K("eo2", 0.1) * source.paired)[~taken]
    projected = tags_of(spans, target.word_count)
    labels, voted = projected.values(), np.flatnonzero(weights)
    votes = vote_matrix(voted, projected.indices_in(labels)[voted], weights[voted], (target.word_count, len(labels)))
    return Evidence.soft(labels, source.name, votes)


def _gap_costs(source: Source, target: Corpus, named: Floats) -> Floats:
    """What it costs to take each word into a span, before its links. Words that are seldom in names cost more."""
    types = target.form.codes
    usually_named = (np.bincount(types, named)[types] - named + 0.3) / (np.bincount(types)[types])
    capital = target.form.per_word(lambda form: form[:1].isupper(), bool) & (target.ids > 1)
    lower = target.form.per_word(str.islower, bool)
    costs = K("ec", 0.25) - K("eu", 0.2) * np.minimum(usually_named, 1) + K("el", 0.15) * lower - K("ecap", 0.0) * capital
    return costs + 0.3 * (character_kinds(target.form) == PUNCTUATION)


def _best_span(
    words: Floats, weights: Floats, linked: Floats, costs: Floats, target: Corpus
) -> tuple[float, float, int, int] | None:
    """The run of words in one sentence with the most link weight to the entity, less what links it elsewhere."""
    if not len(words) or weights.max() < _LEAST_LINK:
        return None
    origin = int(words.min())
    inside = np.minimum(np.bincount(words - origin, weights), 1)
    window = slice(origin, origin + len(inside))
    gains = inside - K("ew", 0.4) * np.maximum(linked[window] - inside, 0) - costs[window]
    best, gain, start = None, 0.0, 0
    for place, (step, id_) in enumerate(zip(gains.tolist(), target.ids[window].tolist(), strict=True)):
        if gain <= 0 or id_ == 1:
            gain, start = 0.0, place
        gain += step
        if gain > (best[0] if best else 0):
            best = gain, start, place + 1
    return best and (best[0], float(inside[best[1] : best[2]].sum()), origin + best[1], origin + best[2])
