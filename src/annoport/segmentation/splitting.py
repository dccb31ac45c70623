"""From a `Text` to a `Corpus` of words."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ..corpus import UNKNOWN, Column, Corpus, Frame, Multiword, Text
from ..corpus.column import composed
from ..corpus.frame import NO_SPACE
from ..runtime.arrays import Bools, Ints, offsets_of, take_groups
from .rules import Rules, SplitToken
from .sentences import with_long_sentences_cut
from .words import BREAK, as_written, clean


def split_on_spaces(text: Text) -> Corpus:
    """Take the text as already tokenized: words as `str.split` gives them, and a sentence for each segment."""
    return Corpus.of_words(map(str.split, text.segments), keys=text.keys, texts=text.segments, name=text.name)


def split_text(text: Text, rules: Rules | None = None) -> Corpus:
    """Split raw segments into sentences, tokens and words. Composed and decomposed accents split alike, and stay."""
    rules = rules or Rules()
    segments = [clean(segment) for segment in text.segments]
    words, written, multiwords = _split_words(Corpus.of_words(map(rules.chunks, segments)), rules)

    can_end = np.ones(words.word_count, bool)
    for first, multiword in multiwords:
        can_end[first : first + multiword.last] = False
    ends = rules.sentence_ends(words) & can_end
    ends[words.sentence_offsets[1:] - 1] = True
    sentence_offsets = np.append(0, np.flatnonzero(with_long_sentences_cut(words, ends, can_end)) + 1)
    return Corpus.of_forms(
        written,
        sentence_offsets,
        misc=_without_inner_spacing(words.misc, can_end),
        segment_offsets=np.searchsorted(sentence_offsets, words.segment_word_offsets),
        frames=_frames(multiwords, sentence_offsets),
        keys=text.keys,
        texts=[segment.replace(BREAK, "") for segment in segments],
        name=text.name,
    )


def _split_words(chunks: Corpus, rules: Rules) -> tuple[Corpus, Column, list[tuple[int, Multiword]]]:
    """The words with composed accents, and as written. Each distinct chunk is split once.

    A multiword token comes with its first word's index, and counts from 0.
    """
    forms: list[str] = []
    miscs, sizes = [], []
    multiword_at = {}
    plain = list(map(composed, chunks.form.table))
    for chunk, plain_chunk, found in zip(chunks.form.table, plain, rules.tokens(plain), strict=True):
        tokens = found if chunk == plain_chunk else _respelled(found, chunk)
        for number, token in enumerate(tokens, 1):
            misc = NO_SPACE if number < len(tokens) else UNKNOWN
            if len(token.words) > 1:
                multiword_at[len(forms)] = Multiword(0, len(token.words) - 1, token.form, misc)
            forms += token.words
            miscs += [NO_SPACE] * (len(token.words) - 1) + [misc]
        sizes.append(sum(len(token.words) for token in tokens))
    entries, chunk_offsets = take_groups(offsets_of(sizes), chunks.form.codes)
    lengths = np.diff(chunk_offsets[chunks.segment_word_offsets])
    written = Column.encode(forms).take(entries)
    words = Corpus.of_forms(
        written if plain == chunks.form.table else written.map(composed),
        offsets_of(lengths[lengths > 0]),
        misc=Column.encode(miscs).take(entries),
        segment_offsets=offsets_of(lengths > 0),
    )
    firsts = np.flatnonzero(np.isin(entries, list(multiword_at)))
    return words, written, [(first, multiword_at[entries[first]]) for first in firsts.tolist()]


def _respelled(tokens: list[SplitToken], chunk: str) -> list[SplitToken]:
    forms = as_written([token.form for token in tokens], chunk.replace(BREAK, ""))
    return [SplitToken(form, as_written(token.words, form)) for token, form in zip(tokens, forms, strict=True)]


def _without_inner_spacing(misc: Column, last_in_token: Bools) -> Column:
    """The spacing of a multiword token goes on the token's own line, not on its words."""
    in_multiword = ~last_in_token | np.append(False, ~last_in_token)[:-1]
    return replace(misc, codes=np.where(in_multiword, 0, misc.codes).astype(np.int32))


def _frames(multiwords: list[tuple[int, Multiword]], sentence_offsets: Ints) -> list[Frame]:
    by_sentence = defaultdict(list)
    sentences = np.searchsorted(sentence_offsets, [first for first, _ in multiwords], "right") - 1
    for sentence, (first, multiword) in zip(sentences.tolist(), multiwords, strict=True):
        first_id = first - int(sentence_offsets[sentence]) + 1
        by_sentence[sentence].append(multiword._replace(first=first_id, last=first_id + multiword.last))
    return [Frame(multiwords=tuple(by_sentence.get(sentence, ()))) for sentence in range(len(sentence_offsets) - 1)]
