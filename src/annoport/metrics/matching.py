"""Which words of two analyses of one text are the same word, as the CoNLL 2018 shared task defines it.

Tokens are spans of the text without its spaces. Plain words match if their spans do. Where either side has a multiword
token, the words match by the longest common subsequence of their forms.
"""

import unicodedata
from collections.abc import Callable, Iterator
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
import regex

from ..corpus import Column, Corpus
from ..runtime import InputError
from ..runtime.arrays import Bools, Ints, offsets_of
from ..runtime.errors import excerpt

_SPACES = regex.compile(r"\p{Zs}")
_UNSEEN = regex.compile(r"[\p{Z}\p{Cc}\p{Cf}]")


class Spans(NamedTuple):
    """Where each word's token lies in `text`."""

    text: str
    start: Ints
    end: Ints
    in_multiword: Bools
    opens_token: Bools


class Matching(NamedTuple):
    gold: Spans
    system: Spans
    gold_words: Ints  # Word `gold_words[k]` is word `system_words[k]`. Both rise.
    system_words: Ints
    gold_sentence_of_system_word: Ints


def match_words(gold: Corpus, system: Corpus) -> Matching:
    """For layers that belong to words alone: the same words match one to one, however they are grouped in tokens."""
    if gold.word_count and gold.word_count == system.word_count and same_values(gold.form, system.form).all():
        words, plain = np.arange(gold.word_count), np.zeros(gold.word_count, bool)
        spans = Spans("", words, words + 1, plain, ~plain)
        return Matching(spans, spans, words, words, gold.sentence_of_word)
    return match_text(gold, system)


def match_text(gold: Corpus, system: Corpus) -> Matching:
    for corpus in (gold, system):
        if not corpus.word_count:
            raise InputError(corpus.name, "has no words to score")
    ours, theirs = (_spans(corpus, lambda form: _SPACES.sub("", form)) for corpus in (gold, system))
    if ours.text != theirs.text:
        # Splitting raw text composes accents and drops invisible characters. That does not make it another text.
        ours, theirs = (_spans(corpus, _visible) for corpus in (gold, system))
    if ours.text != theirs.text:
        raise _different_texts(gold, ours, system, theirs)
    pairs = np.array(list(_matched(_words(gold, ours), _words(system, theirs))), np.int64).reshape(-1, 2)
    return Matching(ours, theirs, pairs[:, 0], pairs[:, 1], gold.sentence_of_word[_word_at(ours, theirs.start)])


def same_values(first: Column, second: Column) -> Bools:
    """Composed and decomposed accents are equal."""
    first, second = (column.map(lambda value: unicodedata.normalize("NFC", value)) for column in (first, second))
    return first.codes == second.indices_in(first.table)


def _visible(form: str) -> str:
    return unicodedata.normalize("NFD", _UNSEEN.sub("", form))


def _spans(corpus: Corpus, spell: Callable[[str], str]) -> Spans:
    written = corpus.form.map(spell).strings()
    in_multiword, opens_token = np.zeros(corpus.word_count, bool), np.ones(corpus.word_count, bool)
    for offset, frame in zip(corpus.sentence_offsets.tolist(), corpus.frames, strict=False):
        for token in frame.multiwords:
            first, stop = offset + token.first - 1, offset + token.last
            written[first:stop] = [spell(token.form), *[""] * (stop - first - 1)]
            in_multiword[first:stop], opens_token[first + 1 : stop] = True, False
    offsets = offsets_of(list(map(len, written)))
    start = np.maximum.accumulate(np.where(opens_token, offsets[:-1], 0))
    return Spans("".join(written), start, offsets[1:], in_multiword, opens_token)


def _word_at(spans: Spans, characters: Ints) -> Ints:
    return np.minimum(np.searchsorted(spans.end, characters, "right"), len(spans.end) - 1)


def _different_texts(gold: Corpus, ours: Spans, system: Corpus, theirs: Spans) -> InputError:
    position = len(commonprefix([ours.text, theirs.text]))  # noqa: RUF071 (these are texts, not paths)

    def found(corpus: Corpus, spans: Spans) -> tuple[str, int | None]:
        word = int(_word_at(spans, np.array(position)))
        line = corpus.frames[corpus.sentence_of_word[word]].line
        words = " ".join(corpus.form.take(slice(word, word + 5)).strings())
        return (f"has {excerpt(words)}" if position < len(spans.text) else "ends"), line

    (expected, gold_line), (actual, line) = found(gold, ours), found(system, theirs)
    place = f"{gold.name} (line {gold_line})" if gold_line else gold.name
    problem = f"this sentence {actual} where {place} {expected}; both files must annotate the same text, in one order"
    return InputError(system.name, problem, line)


class _Word(NamedTuple):
    start: int
    end: int
    in_multiword: bool
    form: str


def _words(corpus: Corpus, spans: Spans) -> list[_Word]:
    bare = corpus.form.map(lambda form: _SPACES.sub("", form))
    forms = (
        corpus.form.where(spans.in_multiword, bare)
        .map(lambda form: unicodedata.normalize("NFC", form.lower()))
        .strings()
    )
    return list(map(_Word, spans.start.tolist(), spans.end.tolist(), spans.in_multiword.tolist(), forms))


def _matched(gold: list[_Word], system: list[_Word]) -> Iterator[tuple[int, int]]:
    g = s = 0
    while g < len(gold) and s < len(system):
        if gold[g].in_multiword or system[s].in_multiword:
            ours, theirs = _multiword_stretch((gold, system), [g, s])
            common = _common_subsequence([gold[i].form for i in ours], [system[j].form for j in theirs])
            yield from ((ours[i], theirs[j]) for i, j in common)
            g, s = ours.stop, theirs.stop
        elif gold[g][:2] == system[s][:2]:
            yield g, s
            g, s = g + 1, s + 1
        elif gold[g].start <= system[s].start:
            g += 1
        else:
            s += 1


def _multiword_stretch(sides: tuple[list[_Word], list[_Word]], cursors: list[int]) -> list[range]:
    """Each side's words in the shortest stretch that begins with a multiword token and cuts none in two."""
    leader = 0 if sides[0][cursors[0]].in_multiword else 1
    token, other = sides[leader][cursors[leader]], sides[1 - leader][cursors[1 - leader]]
    if not other.in_multiword and other.start < token.start:
        cursors[1 - leader] += 1
    firsts, end = cursors.copy(), token.end
    while True:
        waiting = [(sides[side][at], side) for side, at in enumerate(cursors) if at < len(sides[side])]
        if not any(word.end <= end or (word.in_multiword and word.start < end) for word, _ in waiting):
            return list(map(range, firsts, cursors))
        word, side = min(waiting, key=lambda entry: entry[0].start)
        end = max(end, word.end) if word.in_multiword else end
        cursors[side] += 1


def _common_subsequence(first: list[str], second: list[str]) -> Iterator[tuple[int, int]]:
    longest = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]  # For the tails from each pair of positions.
    for i in reversed(range(len(first))):
        for j in reversed(range(len(second))):
            skipping = max(longest[i + 1][j], longest[i][j + 1])
            longest[i][j] = longest[i + 1][j + 1] + 1 if first[i] == second[j] else skipping
    i = j = 0
    while i < len(first) and j < len(second):
        if first[i] == second[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i + 1][j] == longest[i][j]:
            i += 1
        else:
            j += 1
