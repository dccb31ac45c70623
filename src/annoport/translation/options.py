"""Gathering every way to translate each span of some sentences, with the features of each."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Bools, Floats, Ints, offsets_of, owners, take_groups
from .advice import COPY, FIRM, LITERAL, MARKUP, OPEN, TABLE, Adviser, Offer, Options
from .clitics import JOIN
from .extraction import ORIENTATIONS
from .table import DIRECT, PROBABILITIES, SCORES, PhraseTable
from .text import Sentences, Source, Vocabulary

# Monotone is the likeliest orientation of a phrase that has no counts of its own.
USUAL_ORIENTATIONS = np.log(np.array([0.6, 0.1, 0.15, 0.15], np.float32))
_LEAST_PROBABILITY = 1e-9
_ORIGINS = (TABLE, COPY, MARKUP)
_COPY, _MARKUP = _ORIGINS.index(COPY), _ORIGINS.index(MARKUP)


class Scored(NamedTuple):
    options: Options
    features: Floats  # [options, `feature_names`]
    orientations: Floats


class _Offered(NamedTuple):
    start: int
    length: int
    origin: int
    probability: float
    words: list[int]
    force: int = OPEN


class _Part(NamedTuple):
    starts: Ints  # In the source's `ids`.
    lengths: Ints
    origins: Ints
    scores: Floats
    orientations: Floats
    targets: Sentences
    link_sizes: Ints
    links: Ints  # Within the source phrase.


def feature_names(advisers: Mapping[str, Adviser]) -> list[str]:
    advised = [feature for adviser in advisers.values() for feature in adviser.features]
    return [
        *SCORES,
        "words",
        "marked new words",
        "overruled",
        *(f"{origin} options" for origin in (*_ORIGINS, *advisers)),
        *advised,
    ]


def gather_options(
    source: Source,
    table: PhraseTable,
    vocabulary: Vocabulary,
    advisers: Mapping[str, Adviser],
    marked: Sequence[Offer],
    tokenize: Callable[[str], list[str]],
) -> Scored:
    """Every unit gets at least one option of its own, so a sentence can always be finished."""
    origins = (*_ORIGINS, *advisers)
    offered, new_words = _offered(source, table.knows(source.ids), vocabulary, advisers, marked, tokenize)
    starts, lengths, entries = table.matches(source)
    targets, link_offsets, links = table.targets(entries, lengths)
    scores, orientations = table.scores[entries], table.orientations[entries]
    part = _Part(starts, lengths, np.zeros_like(starts), scores, orientations, targets, np.diff(link_offsets), links)
    if offered:
        part = _joined(part, _offered_part(offered))

    order = np.argsort(part.starts << 8 | part.lengths, kind="stable")
    words, word_offsets = take_groups(part.targets.offsets, order)
    items, link_offsets = take_groups(offsets_of(part.link_sizes), words)
    sentence = owners(source.offsets)[part.starts[order]]
    start, scores = part.starts[order] - source.offsets[sentence], part.scores[order].astype(np.float32)
    options = Options(
        sentence,
        start,
        start + part.lengths[order],
        part.origins[order],
        origins,
        np.exp(scores[:, DIRECT]),
        word_offsets,
        part.targets.ids[words],
        new_words,
        link_offsets,
        part.links[items] + np.repeat(start, np.diff(link_offsets[word_offsets])),
    )
    new = np.diff(offsets_of(options.words >= len(vocabulary))[word_offsets]) * (options.origin == _MARKUP)
    counts = np.column_stack([np.diff(word_offsets), new, _overruled(source, part, offered)[order]])
    columns = [scores, counts, np.eye(len(origins), dtype=np.float32)[options.origin]]
    columns += [adviser.score(source, options) for adviser in advisers.values() if adviser.features]
    features = np.concatenate(columns, axis=1, dtype=np.float32)
    return Scored(options, features, part.orientations[order].astype(np.float32))


def _offered(
    source: Source,
    known: Bools,
    vocabulary: Vocabulary,
    advisers: Mapping[str, Adviser],
    marked: Sequence[Offer],
    tokenize: Callable[[str], list[str]],
) -> tuple[list[_Offered], list[str]]:
    """The options from outside the table, and their words that the vocabulary lacks."""
    new_words, offered, needy = dict[str, int](), [], ~known

    def number(word: str) -> int:
        return vocabulary.index.get(word) or new_words.setdefault(word, len(vocabulary) + len(new_words))

    for origin, offers in enumerate([marked, *(own.offer(source, known) for own in advisers.values())], _MARKUP):
        for sentence, start, stop, text, probability, force in offers:
            if words := list(map(number, [text] if force == LITERAL else tokenize(text))):
                unit = int(source.offsets[sentence]) + start
                offered.append(
                    _Offered(unit, stop - start, _COPY if force == LITERAL else origin, probability, words, force)
                )
                needy[unit] &= stop - start > 1
    for unit in np.flatnonzero(needy).tolist():
        offered.append(_Offered(unit, 1, _COPY, 1, [number(source.written(unit, unit + 1) or JOIN)]))
    return offered, list(new_words)


def _overruled(source: Source, part: _Part, offered: list[_Offered]) -> Bools:
    """These options stay, at a heavy cost, so that the search can never be left without a way on."""
    forces, own = np.zeros(len(source.ids), np.int64), np.zeros(len(part.starts), np.int64)
    own[len(own) - len(offered) :] = [offer.force for offer in offered]
    for offer in offered:
        if offer.force:
            span = slice(offer.start, offer.start + offer.length)
            forces[span] = np.maximum(forces[span], offer.force)
    if not forces.any():
        return own > 0
    starts, stops, edge = part.starts, part.starts + part.lengths, np.diff(source.word_of, prepend=-1, append=-1) != 0
    standing = np.where((part.origins == 0) & edge[starts] & edge[stops], FIRM, own)
    firm, literal = (
        before[stops] > before[starts] for before in (offsets_of(forces >= FIRM), offsets_of(forces == LITERAL))
    )
    return standing < firm.astype(int) + literal


def _offered_part(offered: list[_Offered]) -> _Part:
    starts, lengths, origins, probabilities, words, _ = zip(*offered, strict=True)
    scores = np.zeros((len(offered), len(SCORES)), np.float32)
    scores[:, PROBABILITIES] = np.log(np.maximum(probabilities, _LEAST_PROBABILITY))[:, None]
    targets = Sentences(np.concatenate(words).astype(np.int32), offsets_of(list(map(len, words))))
    # Nothing tells which word translates which, so all are linked to all.
    link_sizes = np.repeat(lengths, targets.lengths)
    links = np.arange(link_sizes.sum()) - np.repeat(offsets_of(link_sizes)[:-1], link_sizes)
    orientations = np.broadcast_to(USUAL_ORIENTATIONS, (len(offered), len(ORIENTATIONS)))
    return _Part(
        np.array(starts), np.array(lengths), np.array(origins), scores, orientations, targets, link_sizes, links
    )


def _joined(first: _Part, second: _Part) -> _Part:
    return _Part(
        *(
            ours.followed_by(theirs) if isinstance(ours, Sentences) else np.concatenate([ours, theirs])  # type: ignore[arg-type]
            for ours, theirs in zip(first, second, strict=True)
        )
    )
