"""What the sentence aligner sees of a text: each segment's length, and the stems, numbers and marks that it holds."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex
from anyascii import anyascii
from scipy import sparse

from ..corpus import Corpus
from ..corpus.column import fold
from ..runtime.arrays import Floats, Ints, offsets_of

_STEM = 5
# A Han character says about as much as a stem, and needs no word breaks.
_TERM = regex.compile(
    r"(?P<number>\p{Nd}+(?:[.,]\p{Nd}{3})*)|\p{Han}|\p{Katakana}[\p{Katakana}ー]*"
    r"|[[\p{L}\p{M}]--\p{Han}--\p{Katakana}]+|(?P<mark>[^\s\p{L}\p{M}\p{Nd}])",
    regex.VERSION1,
)


@dataclass(frozen=True, eq=False)
class Side:
    holds: sparse.csr_array  # Segments x terms, 1 where the segment has the term.
    lengths: Floats  # In Latin letters, so that a name counts alike in any script.
    terms: Sequence[str]
    words: Sequence[str]  # For each term, the first word that has it.

    @classmethod
    def of(cls, corpus: Corpus, segments: Ints) -> "Side":
        index, words = dict[str, int](), list[str]()
        found, counts = [], []
        for form in corpus.form.table:
            terms = _terms(fold(form))
            for term, word in terms:
                if term not in index:
                    index[term] = len(words)
                    words.append(word)
                found.append(index[term])
            counts.append(len(terms))
        forms = _ones(corpus.form.codes, corpus.segment_word_offsets, len(counts))[segments]
        holds = (forms @ _ones(np.array(found, np.int32), offsets_of(counts), len(words))).sign()
        letters = np.array([len(form if form.isascii() else anyascii(form)) or 1 for form in corpus.form.table])
        return cls(holds, forms @ letters.astype(np.float64), list(index), words)

    def __len__(self) -> int:
        return len(self.lengths)

    def frequencies(self) -> Ints:
        """How many segments hold each term."""
        return np.bincount(self.holds.indices, minlength=len(self.terms))


def filled_segments(corpus: Corpus) -> Ints:
    return np.flatnonzero(np.diff(corpus.segment_offsets))


def _terms(form: str) -> list[tuple[str, str]]:
    """The terms of a word, each with the piece of it that it stands for."""
    if form.isalpha() and max(form) < "\u2e80":
        return [(form[:_STEM], form)]
    terms = []
    for match in _TERM.finditer(form):
        if match["number"]:
            term = "".join(str(unicodedata.decimal(digit, "")) for digit in match[0])
        else:
            term = anyascii(match[0]) if match["mark"] else match[0][:_STEM]
        terms.append((term, match[0]))
    return terms


def _ones(columns: Ints, offsets: Ints, width: int) -> sparse.csr_array:
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, columns, offsets.astype(np.int32)), (len(offsets) - 1, width))
