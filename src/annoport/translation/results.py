"""A finished translation, put together from the decoder's choices for each piece of a segment."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..runtime.arrays import Floats, take_groups
from .decoder import Batch, Found
from .text import Source, Vocabulary
from .writing import Writing


class Phrase(NamedTuple):
    """One choice. `source` and `target` are spelled as the model has them; the ranges count words in the segment."""

    source: str
    target: str
    source_words: tuple[int, int]
    target_words: tuple[int, int]
    origin: str  # table, copy, markup, or an adviser's name.
    probability: float


@dataclass(frozen=True)
class Translation:
    text: str
    source: Sequence[str]  # The source words that `links` counts.
    words: Sequence[str]
    links: Sequence[tuple[int, int]]
    phrases: Sequence[Phrase]
    score: float
    features: Mapping[str, float]
    alternatives: Sequence["Translation"] = ()  # The rest of an n-best list.

    def __str__(self) -> str:
        return self.text

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "phrases": [phrase._asdict() for phrase in self.phrases],
            "alternatives": [other.as_dict() for other in self.alternatives],
        }


class Draft(NamedTuple):
    """One translation of one piece. Source words count in the corpus, and target words in the piece."""

    words: list[str]
    links: list[tuple[int, int]]
    phrases: list[Phrase]
    score: float
    features: Floats


def drafts_of(
    found: Found, batch: Batch, source: Source, vocabulary: Vocabulary, writing: Writing, weights: Floats
) -> list[list[Draft]]:
    """For each sentence of a batch."""
    options, steps = batch.scored.options, found.steps.ids
    places, piece_offsets = take_groups(options.word_offsets, steps)
    items, link_offsets = take_groups(options.link_offsets, places)
    size, units, word_of = len(vocabulary), source.units.strings(), source.word_of.tolist()
    pieces = [vocabulary.words[n] if n < size else options.new_words[n - size] for n in options.words[places].tolist()]
    links, link_bounds, bounds = options.links[items].tolist(), link_offsets.tolist(), piece_offsets.tolist()
    columns = source.offsets[options.sentence[steps]], options.start[steps], options.stop[steps], options.origin[steps]
    chosen = list(zip(*(column.tolist() for column in (*columns, options.probability[steps])), strict=True))
    scores = np.einsum("tf,f->t", found.features, weights).tolist()

    def draft(translation: int, opens: bool) -> Draft:
        first, last = found.steps.offsets[translation : translation + 2].tolist()
        words, owner = writing.words(pieces[bounds[first] : bounds[last]], opens)
        cells, phrases = [], []
        for step in range(first, last):
            base, start, stop, origin, probability = chosen[step]
            own, shift = range(bounds[step], bounds[step + 1]), bounds[first]
            linked = [(unit, piece) for piece in own for unit in links[link_bounds[piece] : link_bounds[piece + 1]]]
            cells += [(word_of[base + unit], owner[piece - shift]) for unit, piece in linked]
            ours = word_of[base + start], word_of[base + stop - 1] + 1
            theirs = owner[own[0] - shift], owner[own[-1] - shift] + 1
            spelled = " ".join(units[base + start : base + stop]), " ".join(pieces[own.start : own.stop])
            phrases.append(Phrase(*spelled, ours, theirs, options.origins[origin], round(probability, 4)))
        return Draft(words, cells, phrases, scores[translation], found.features[translation])

    return [
        [draft(translation, opens) for translation in range(*found.offsets[sentence : sentence + 2])]
        for sentence, opens in enumerate(batch.opens.tolist())
    ]


@dataclass(frozen=True)
class Assembly:
    writing: Writing
    features: Sequence[str]
    tokenized: bool
    wanted: int

    def translation(self, pieces: Sequence[Sequence[Draft]], source: Sequence[str], first_word: int) -> Translation:
        """The best translation of a segment whose words start at `first_word` of the corpus."""
        distinct: dict[str, Translation] = {}
        for drafts in _best_combinations(pieces, self.wanted):
            joined = self._joined(drafts, source, first_word)
            distinct.setdefault(joined.text, joined)
        best, *others = distinct.values()
        return replace(best, alternatives=others) if others else best

    def _joined(self, drafts: Sequence[Draft], source: Sequence[str], first: int) -> Translation:
        words, links, phrases, features = list[str](), set[tuple[int, int]](), [], np.zeros(len(self.features))
        for draft in drafts:
            done = len(words)
            links.update((ours - first, theirs + done) for ours, theirs in draft.links)
            for spelled, target, (start, stop), (low, high), origin, probability in draft.phrases:
                ranges = (start - first, stop - first), (low + done, high + done)
                phrases.append(Phrase(spelled, target, *ranges, origin, probability))
            words += draft.words
            features += draft.features
        text = " ".join(words) if self.tokenized else self.writing.text(words)
        named = dict(zip(self.features, features.round(4).tolist(), strict=True))
        return Translation(
            text, source, words, sorted(links), phrases, round(sum(own.score for own in drafts), 4), named
        )


def _best_combinations(pieces: Sequence[Sequence[Draft]], wanted: int) -> list[list[Draft]]:
    """The best ways to take one draft from each piece."""
    chains: list[tuple[float, Any, Any]] = [(0.0, None, None)]
    for drafts in pieces:
        longer = (
            (chain[0] + draft.score, chain, draft)
            for rank, chain in enumerate(chains, 1)
            for draft in drafts[: wanted // rank]
        )
        chains = heapq.nlargest(wanted, longer, key=lambda chain: chain[0])
    combinations = []
    for chain in chains:
        taken = []
        while chain[1]:
            taken.append(chain[2])
            chain = chain[1]
        combinations.append(taken[::-1])
    return combinations
