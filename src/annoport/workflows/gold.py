"""Putting a linguist's annotated sentences into the target text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..corpus import UNKNOWN, Column, Corpus, Frame
from ..corpus.frame import NO_SPACE, has_space_after
from ..corpus.layers import (
    COLUMN_LAYERS,
    ENTITIES,
    certain,
    companions,
    erase,
    given,
    keep_only,
    labels_of,
    origin_mark,
    with_labels,
)
from ..runtime.arrays import Bools, Ints, group_sums, take_groups


def split_as_gold(target: Corpus, gold: Corpus) -> Corpus:
    """In a target just split from raw text, give each sentence that `gold` also spells the words that it has there."""
    index = {sentence.text: sentence.index for sentence in gold}
    matches = np.array([index.get(sentence.text, -1) for sentence in target])
    if (matches < 0).all():
        return target
    spacing = gold.misc.map(lambda misc: UNKNOWN if has_space_after(misc) else NO_SPACE)
    frames = [Frame(multiwords=frame.multiwords) for frame in gold.frames]
    both = Corpus.concatenate([target, Corpus.of_forms(gold.form, gold.sentence_offsets, misc=spacing, frames=frames)])
    chosen = both.take_sentences(np.where(matches < 0, np.arange(len(target)), matches + len(target)))
    # What follows a sentence is the target's own affair.
    ends = np.full(chosen.word_count, -1)
    ends[chosen.sentence_offsets[1:] - 1] = target.sentence_offsets[1:] - 1
    own = {name: getattr(target, name) for name in ("segment_offsets", "keys", "texts", "name")}
    return replace(chosen, misc=target.misc.take(ends).where(ends >= 0, chosen.misc), **own)


def with_gold(target: Corpus, gold: Corpus, misc: Sequence[str]) -> tuple[Corpus, Corpus]:
    """Copy certain values to the target's sentences that have the same words; also return the rest of `gold`.

    They replace gaps and drafts, but not the target's own certain values. Drafts in `gold` are not copied.
    """
    layers = (*COLUMN_LAYERS, ENTITIES, *misc)
    amounts = group_sums(np.sum([certain(gold, layer) for layer in layers], axis=0), gold.sentence_offsets)
    # Of a sentence that stands several times, as in a corrected draft, the best annotated counts.
    matches = matching_sentences(target, gold, np.argsort(amounts, kind="stable"))
    matched = np.flatnonzero(matches >= 0)
    origin = np.full(target.word_count, -1)
    origin[take_groups(target.sentence_offsets, matched)[0]] = take_groups(gold.sentence_offsets, matches[matched])[0]

    def in_sentences_with(words: Bools) -> Bools:
        return (group_sums(words, target.sentence_offsets) > 0)[target.sentence_of_word]

    sure = {layer: certain(target, layer) for layer in layers}
    copied = {layer: (origin >= 0) & certain(gold, layer)[origin] & ~sure[layer] for layer in layers}
    # Heads from two analyses could form a cycle, so they are never mixed.
    differs = in_sentences_with(sure["head"] & (origin >= 0) & (target.head != gold.head[origin]))
    for layer in ("head", "deprel"):
        copied[layer] &= ~differs
    redrawn = in_sentences_with(copied["head"] | copied["deprel"])
    # Votes that a person left beside a corrected value were for another.
    gold = gold.with_attributes({origin_mark(layer): Column.unknown(gold.word_count) for layer in layers})
    for layer in layers:
        if layer in ("head", "deprel") and (dropped := redrawn & ~sure[layer]).any():
            target = erase(target, layer, dropped)
        if copied[layer].any():
            target = with_copies(target, layer, copied[layer], gold, origin)
    return target, gold.take_sentences(np.flatnonzero(matching_sentences(gold, target) < 0))


def with_copies(corpus: Corpus, layer: str, words: Bools, other: Corpus, origin: Ints) -> Corpus:
    """Give each of these words the value and marks, in one layer, of the word `origin` of `other`."""
    before = given(corpus, layer)
    if layer == "head":
        corpus = replace(corpus, head=np.where(words, other.head[origin], corpus.head))
    for item in (*[layer] * (layer != "head"), *companions(layer)):
        corpus = with_labels(corpus, item, labels_of(other, item).take(origin).where(words, labels_of(corpus, item)))
    return keep_only(corpus, layer, before | words)


def matching_sentences(corpus: Corpus, other: Corpus, order: Ints | None = None) -> Ints:
    """For each sentence, the one of `other` that has the same words, or -1. Of several, the last in `order`."""
    spelled = _sentence_words(other)
    index = {spelled[number]: number for number in (range(len(other)) if order is None else order.tolist())}
    return np.array([index.get(words, -1) for words in _sentence_words(corpus)], np.int64)


def _sentence_words(corpus: Corpus) -> list[tuple[str, ...]]:
    forms = corpus.form.strings()
    return [tuple(forms[sentence.word_indices.start : sentence.word_indices.stop]) for sentence in corpus]
