"""Sentence breaks for any script, with no training. Each function marks the words that end a sentence."""

import numpy as np
import regex

from ..corpus import Column, Corpus
from ..corpus.frame import NO_SPACE
from ..runtime.arrays import Bools, offsets_of

# Raw text that runs on for longer than this is cut at its best pause.
MAX_RAW_SENTENCE = 150
_THAI_CLAUSE = 12

_TERMINAL = regex.compile(r"[\p{Sentence_Terminal}…།]+|(?:\p{L}\.){2,}|\p{L}+\.")
_BARE_TERMINAL = regex.compile(r"[\p{Sentence_Terminal}…།]+")
_CLOSER = regex.compile(r"[\p{Pe}\p{Pf}\p{Pi}\"']+")
_CLOSER_ONLY = regex.compile(r"[\p{Pe}”’]+")
_LONE_CLOSER = regex.compile(r"[\p{Pe}”’»›]+")
_ALPHANUMERIC = regex.compile(r"[\p{L}\p{N}]")
_SHORT_WORD = regex.compile(r"\p{LC}{1,3}|\p{Lu}\p{Ll}{3}")
# Georgian letters count as lower case, but its sentences begin with them.
_CONTINUES = regex.compile(r"[[\p{Ll}--\p{Georgian}];:，、；،\p{Sentence_Terminal}…]|,(?!,)", regex.VERSION1)
_ABBREVIATION = regex.compile(r"\p{Lu}|\d{1,2}|[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,3}")
_NEEDS_NO_SPACE = regex.compile(r"[。！？｡।॥።။។]")
_THAI = regex.compile(r"[\p{Thai}\p{Lao}]")
_PAUSES = {**dict.fromkeys(";:；：؛", 3), **dict.fromkeys(",，、،", 2)}


def space_after(words: Corpus) -> Bools:
    return words.misc.per_word(lambda misc: NO_SPACE not in misc, bool)


def possible_ends(words: Corpus) -> tuple[Bools, Bools]:
    """Where a sentence can end (after final punctuation and what closes around it), and where it likely does."""
    form, spaced = words.form, space_after(words)
    offsets = words.segment_word_offsets
    terminals = np.flatnonzero(form.per_word(lambda word: bool(_TERMINAL.fullmatch(word)), bool))
    segments = np.searchsorted(offsets, terminals, "right") - 1
    worded_before = offsets_of(form.per_word(lambda word: bool(_ALPHANUMERIC.search(word)), bool))
    quotes_before = offsets_of(form.isin('"'))
    possible, likely = np.zeros((2, words.word_count), bool)
    for word, start, stop in zip(
        *(a.tolist() for a in (terminals, offsets[segments], offsets[segments + 1])), strict=True
    ):
        end, wide = word, bool(_NEEDS_NO_SPACE.match(form[word]))
        while end + 1 < stop:
            following = form[end + 1]
            if spaced[end]:
                closes = spaced[end + 1] and _LONE_CLOSER.fullmatch(following)
            elif wide and not spaced[end + 1]:
                # With no space on either side, only counting tells whether a straight quotation mark closes.
                is_open = following == '"' and (quotes_before[end + 1] - quotes_before[start]) % 2
                closes = is_open or _CLOSER_ONLY.fullmatch(following)
            else:
                closes = _CLOSER.fullmatch(following)
            if not closes:
                break
            end += 1
        # Punctuation alone is no sentence.
        if (spaced[end] or wide) and worded_before[start] < worded_before[end + 1] < worded_before[stop]:
            possible[end] = True
            shortened = form[word] == "." and not spaced[word - 1] and _is_shortened(form, word - 1, stop)
            goes_on = shortened or _CONTINUES.match(form[end + 1])
            likely[end] = not goes_on and bool(_BARE_TERMINAL.fullmatch(form[word]))
    return possible, likely


def _is_shortened(form: Column, word: int, stop: int) -> bool:
    """Whether the full stop after a word marks an abbreviation or an ordinal: `Dr. Li`, `ca. 40`, `z. B.`, `3. Mai`."""
    if _ABBREVIATION.fullmatch(form[word]):
        return True
    if _SHORT_WORD.fullmatch(form[word]) and form[word + 2][0].isdigit():
        return True
    return len(form[word]) == len(form[word + 2]) == 1 and word + 3 < stop and form[word + 3] == "."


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
