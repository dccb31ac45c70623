"""Sentences that can be read, but that no model can learn from or annotate."""

from collections.abc import Iterator

import numpy as np

from ..runtime import InputError
from ..runtime.arrays import group_sums
from .corpus import Corpus

MAX_SENTENCE = 5000
_ADVICE = "mend the heads, or replace them with _"


def overlong_sentences(corpus: Corpus) -> Iterator[tuple[int, InputError]]:
    lengths = np.diff(corpus.sentence_offsets)
    for sentence in np.flatnonzero(lengths > MAX_SENTENCE).tolist():
        yield _fault(corpus, sentence, f"has {lengths[sentence]} words, and the limit is {MAX_SENTENCE}; split it")


def impossible_trees(corpus: Corpus) -> Iterator[tuple[int, InputError]]:
    """The sentences with heads that no tree with one root can keep."""
    roots = group_sums((corpus.head == 0) | corpus.deprel.isin("root"), corpus.sentence_offsets)
    for sentence in np.flatnonzero(roots > 1).tolist():
        yield _fault(corpus, sentence, f"has more than one root; {_ADVICE}")
    ancestor = np.append(corpus.head_words(), -1)
    for _ in range(int(np.diff(corpus.sentence_offsets).max(initial=0)).bit_length()):
        ancestor = ancestor[ancestor]
    for sentence in np.unique(corpus.sentence_of_word[ancestor[:-1] >= 0]).tolist():
        yield _fault(corpus, sentence, f"has heads that form a cycle; {_ADVICE}")


def check_lengths(corpus: Corpus) -> None:
    for _, error in overlong_sentences(corpus):
        raise error


def check_given_heads(corpus: Corpus) -> None:
    """Refuse heads that no tree with one root can keep."""
    for _, error in impossible_trees(corpus):
        raise error


def _fault(corpus: Corpus, sentence: int, problem: str) -> tuple[int, InputError]:
    line = corpus.frames[sentence].line
    return sentence, InputError(
        corpus.name, f"{'this sentence' if line else f'sentence {sentence + 1}'} {problem}", line
    )
