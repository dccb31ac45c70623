"""What one text holds, and what is wrong or odd in it."""

import unicodedata
from collections.abc import Iterator

import numpy as np
import regex

from ...corpus import Corpus, Text
from ...corpus.faults import overlong_sentences
from ...corpus.layers import BUILT_IN_LAYERS, ENTITIES, confidence_of, given, labels_of
from ...corpus.universal import base_relation, foreign_labels
from ...runtime import InputError
from ...runtime.arrays import Bools
from ...runtime.errors import excerpt
from .result import ERROR, REMARK, Content, Finding
from .segments import fingerprints, line_of, place_of, remark

# Joiners and the Mongolian vowel separator are part of spelling, as are the signs that Arabic sets over numbers.
_UNSEEN = regex.compile(
    r"[[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]--[\t\u200c\u200d\u180e\p{Prepended_Concatenation_Mark}\U000e0020-\U000e007f]]",
    regex.VERSION1,
)
_GARBLED = regex.compile(r"\ufffd|\p{Ll}Ã[\x80-\xbf]|â€|(?:[ÐÑ][\x80-\xbf]){2}")
_IOB2 = regex.compile(r"O|[BI]-.+")
_LONG_SEGMENT = 1000  # Words: several paragraphs.


def content_of(words: Corpus, format: str) -> Content:
    shares = {layer: given(words, layer).sum() / max(words.word_count, 1) for layer in BUILT_IN_LAYERS}
    keys = words.keys or words.sentence_keys("parallel_id") or words.sentence_keys("sent_id")
    return Content(
        words.name,
        format,
        words.segment_count,
        int((np.diff(words.segment_offsets) == 0).sum()),
        len(words),
        words.word_count,
        {layer: float(share) for layer, share in shares.items() if share},
        (keys[0], keys[-1]) if keys else None,
    )


def findings_in(text: Text | Corpus, words: Corpus) -> Iterator[Finding]:
    if not words.word_count:
        yield Finding(ERROR, "empty", words.name, None, "has no words")
    yield from (Finding.of(error, "long sentence") for _, error in overlong_sentences(words))
    yield from _odd_characters(text)
    yield from _duplicates(words)
    lengths = np.diff(words.segment_word_offsets)
    for segment in np.flatnonzero(lengths > _LONG_SEGMENT).tolist():
        advice = "which is too many to align well; `annoport pair` cuts documents into sentences"
        yield remark("long segment", words, segment, f"has {lengths[segment]:,} words, {advice}")
    if isinstance(text, Corpus):
        yield from _repeated_ids(text)
        yield from _odd_labels(text)


def _odd_characters(text: Text | Corpus) -> Iterator[Finding]:
    decomposed = []
    for line, passage in _passages(text):
        if not passage.isprintable() and (unseen := dict.fromkeys(_UNSEEN.findall(passage))):
            named = ", ".join(f"U+{ord(one):04X} {unicodedata.name(one, 'control').lower()}" for one in [*unseen][:5])
            yield Finding(REMARK, "invisible character", text.name, line, f"has an invisible character: {named}")
        if passage.isascii():
            continue
        if any(mark in passage for mark in "\ufffdÃ€ÐÑ") and (found := _GARBLED.search(passage)):
            around = excerpt(passage[max(found.start() - 10, 0) : found.end() + 10])
            yield Finding(REMARK, "garbled", text.name, line, f"{around} looks as if saved in the wrong encoding")
        if not unicodedata.is_normalized("NFC", passage):
            decomposed.append(line)
    if decomposed:
        problem = f"has decomposed accents here and in {len(decomposed) - 1:,} more places"
        advice = "they count as composed and are kept as they are, but UD's validator wants NFC"
        yield Finding(REMARK, "decomposed accents", text.name, decomposed[0], f"{problem}; {advice}")


def _passages(text: Text | Corpus) -> Iterator[tuple[int | None, str]]:
    if isinstance(text, Text):
        return ((text.line_of(index), segment) for index, segment in enumerate(text.segments))
    forms, bounds = text.form.strings(), text.sentence_offsets.tolist()
    return ((frame.line, " ".join(forms[bounds[i] : bounds[i + 1]])) for i, frame in enumerate(text.frames))


def _duplicates(words: Corpus) -> Iterator[Finding]:
    prints = fingerprints(words)
    _, firsts, group = np.unique(prints, return_index=True, return_inverse=True)
    for segment in np.flatnonzero((firsts[group] < np.arange(len(prints))) & (prints != 0)).tolist():
        yield remark("duplicate", words, segment, f"repeats {place_of(words, firsts[group[segment]])}")


def _repeated_ids(corpus: Corpus) -> Iterator[Finding]:
    first_of: dict[str, int] = {}
    for segment in np.flatnonzero(np.diff(corpus.segment_offsets)).tolist():
        id_ = corpus.frames[corpus.segment_offsets[segment]].comment("sent_id")
        if id_ and (first := first_of.setdefault(id_, segment)) != segment:
            problem = (
                f"the sent_id {excerpt(id_)} is also on line {line_of(corpus, first)}, so ids cannot pair this text"
            )
            yield Finding(REMARK, "duplicate id", corpus.name, line_of(corpus, segment), problem)


def _odd_labels(corpus: Corpus) -> Iterator[Finding]:
    def in_sentences(words: Bools) -> Iterator[tuple[int, int | None]]:
        """The first such word of each sentence, and the sentence's line."""
        sentences, firsts = np.unique(corpus.sentence_of_word[words], return_index=True)
        lines = (corpus.frames[sentence].line for sentence in sentences.tolist())
        return zip(np.flatnonzero(words)[firsts].tolist(), lines, strict=True)

    foreign = foreign_labels(corpus)
    for column, kind in ((corpus.upos, "tag"), (corpus.deprel.map(base_relation), "relation")):
        for word, line in in_sentences(column.isin(*foreign)):
            yield Finding(REMARK, "label", corpus.name, line, f"the {kind} {excerpt(column[word])} is not one of UD's")
    tags = labels_of(corpus, ENTITIES)
    for word, line in in_sentences(tags.known & tags.per_word(lambda tag: not _IOB2.fullmatch(tag), bool)):
        problem = f"the entity tag {excerpt(tags[word])} is not O, B-TYPE or I-TYPE"
        yield Finding(ERROR, "label", corpus.name, line, problem)
    for layer in BUILT_IN_LAYERS:
        try:
            confidence_of(corpus, layer)
        except InputError as error:
            yield Finding.of(error, "label")
