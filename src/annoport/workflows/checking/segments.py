"""Comparing segments, and saying where they are."""

from dataclasses import replace

import numpy as np

from ...corpus import Corpus, Frame, Text
from ...corpus.column import fold
from ...runtime.arrays import Ints, owners
from ...runtime.errors import excerpt
from .result import REMARK, Finding

# Shorter segments, such as "Yes." or a name, are often repeated or left as they are.
TELLING_WORDS = 4


def with_lines(words: Corpus, text: Text | Corpus) -> Corpus:
    """The words of a raw text, with each sentence knowing the line of its segment."""
    if isinstance(text, Corpus):
        return words
    return replace(words, frames=[Frame(line=text.line_of(one)) for one in owners(words.segment_offsets).tolist()])


def line_of(corpus: Corpus, segment: int) -> int | None:
    """The segment must have words."""
    return corpus.frames[corpus.segment_offsets[segment]].line


def place_of(corpus: Corpus, segment: int) -> str:
    line = line_of(corpus, segment)
    return excerpt(corpus.keys[segment]) if corpus.keys else f"line {line}" if line else f"segment {segment + 1}"


def remark(kind: str, corpus: Corpus, segment: int, problem: str) -> Finding:
    subject = excerpt(corpus.keys[segment]) if corpus.keys else "this segment"
    return Finding(REMARK, kind, corpus.name, line_of(corpus, segment), f"{subject} {problem}")


def segment_sums(corpus: Corpus, values: Ints) -> Ints:
    return np.diff(np.append(values.dtype.type(0), np.cumsum(values))[corpus.segment_word_offsets])


def fingerprints(corpus: Corpus) -> Ints:
    """A number for each segment, the same for the same words whatever their case. 0 if it has too few to tell."""
    offsets = corpus.segment_word_offsets
    position = np.arange(corpus.word_count) - np.repeat(offsets[:-1], np.diff(offsets))
    hashes = corpus.form.per_word(lambda form: hash(fold(form)), np.int64)
    lettered = corpus.form.per_word(lambda form: any(map(str.isalpha, form)), np.int64)
    return segment_sums(corpus, hashes * (2 * position + 1)) * (segment_sums(corpus, lettered) >= TELLING_WORDS)
