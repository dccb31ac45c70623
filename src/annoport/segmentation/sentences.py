"""Sentence breaks for any script, with no training. Each function marks the words that end a sentence."""

import numpy as np
import regex

from ..corpus import Corpus
from ..corpus.frame import NO_SPACE
from ..runtime.arrays import Bools

# Raw text that runs on for longer than this is cut at its best pause.
MAX_RAW_SENTENCE = 150
_THAI_CLAUSE = 12

_TERMINAL = regex.compile(r"[\p{Sentence_Terminal}…།]+|(?:\p{L}\.){2,}|\p{L}+\.")
_BARE_TERMINAL = regex.compile(r"[\p{Sentence_Terminal}…།]+")
_CLOSER = regex.compile(r"[\p{Pe}\p{Pf}\p{Pi}\"']+")
_CLOSER_ONLY = regex.compile(r"[\p{Pe}”’]+")
_CONTINUES = regex.compile(r"[\p{Ll},;:，、；]|[\p{Sentence_Terminal}…]")
_ABBREVIATION = regex.compile(r"\p{Lu}|\d{1,2}|[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,3}")
_NEEDS_NO_SPACE = regex.compile(r"[。！？｡।॥።]")
_THAI = regex.compile(r"[\p{Thai}\p{Lao}]")
_PAUSES = {**dict.fromkeys(";:；：؛", 3), **dict.fromkeys(",，、،", 2)}


def space_after(words: Corpus) -> Bools:
    return words.misc.per_word(lambda misc: NO_SPACE not in misc, bool)


def possible_ends(words: Corpus) -> tuple[Bools, Bools]:
    """Where a sentence can end (after final punctuation and what closes around it), and where it likely does."""
    form, spaced = words.form, space_after(words)
    terminal, bare, closer, closer_only, continues, abbreviation, wide = (
        form.per_word(lambda word, test=test: bool(test(word)), bool)  # type: ignore[misc]
        for test in (
            *(_TERMINAL.fullmatch, _BARE_TERMINAL.fullmatch, _CLOSER.fullmatch, _CLOSER_ONLY.fullmatch),
            *(_CONTINUES.match, _ABBREVIATION.fullmatch, _NEEDS_NO_SPACE.match),
        )
    )
    possible, likely = np.zeros((2, words.word_count), bool)
    stops = words.segment_word_offsets[np.searchsorted(words.segment_word_offsets, np.flatnonzero(terminal), "right")]
    for word, stop in zip(np.flatnonzero(terminal).tolist(), stops.tolist(), strict=True):
        end = word
        while end + 1 < stop and not spaced[end] and (closer_only if wide[word] else closer)[end + 1]:
            end += 1
        if end + 1 < stop and form[end + 1] == "»" and spaced[end + 1]:  # A closing guillemet may follow a space.
            end += 1
        if end + 1 < stop and (spaced[end] or wide[word]):
            possible[end] = True
            shortened = form[word] == "." and abbreviation[word - 1] and not spaced[word - 1]
            likely[end] = bare[word] and not continues[end + 1] and not shortened
    return possible, likely


def clause_ends(words: Corpus) -> Bools:
    """Thai and Lao end a sentence with just a space. Take those that leave whole clauses on both sides."""
    ends = np.zeros(words.word_count, bool)
    thai = words.form.per_word(lambda word: bool(_THAI.match(word)), bool)
    offsets, last = words.segment_word_offsets, -1
    for word in np.flatnonzero(thai[:-1] & thai[1:] & space_after(words)[:-1]).tolist():
        segment = np.searchsorted(offsets, word, "right")
        if word - max(last, offsets[segment - 1] - 1) >= _THAI_CLAUSE and offsets[segment] - word > _THAI_CLAUSE // 2:
            ends[word], last = True, word
    return ends


def with_long_sentences_cut(words: Corpus, ends: Bools, can_end: Bools) -> Bools:
    ends = ends.copy()
    bounds = np.append(0, np.flatnonzero(ends) + 1)
    pause = np.where(can_end, words.form.per_word(lambda word: _PAUSES.get(word, 0), int) + space_after(words), -1)
    for sentence in np.flatnonzero(np.diff(bounds) > MAX_RAW_SENTENCE):
        start, stop = bounds[sentence : sentence + 2]
        while stop - start > MAX_RAW_SENTENCE:
            window = np.arange(start + MAX_RAW_SENTENCE // 3, min(start + MAX_RAW_SENTENCE, stop - 10))[::-1]
            start = window[pause[window].argmax()] + 1
            ends[start - 1] = True
    return ends
