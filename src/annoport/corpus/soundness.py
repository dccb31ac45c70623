"""Checks on a corpus or links that none of our readers made. Kernels index with these arrays, and check nothing."""

from typing import Any

import numpy as np

from ..runtime import InputError
from .corpus import NO_HEAD, STRING_COLUMNS, Corpus
from .links import Links


def are_offsets(offsets: Any, total: int) -> bool:
    if not (_are_integers(offsets) and len(offsets)):
        return False
    return bool(offsets[0] == 0 and offsets[-1] == total and (offsets[1:] >= offsets[:-1]).all())


def check_corpus(corpus: Corpus) -> None:
    def expect(condition: object, problem: str) -> None:
        if not condition:
            raise InputError(corpus.name, f"{problem}; build it with `Corpus.of_words`, or read it from a file")

    size, offsets = corpus.word_count, corpus.sentence_offsets
    for name, column in ({name: getattr(corpus, name) for name in STRING_COLUMNS} | dict(corpus.attributes)).items():
        expect(_are_integers(column.codes) and len(column) == size, f"its {name} has not one code for each word")
        inside = column.codes.min(initial=0) >= 0 and column.codes.max(initial=0) < len(column.table)
        expect(inside, f"its {name} has a code outside its table")
    expect(are_offsets(offsets, size) and len(offsets) == len(corpus) + 1, "its sentences do not fit its words")
    expect((lengths := np.diff(offsets)).all(), "a sentence has no words")
    expect(are_offsets(corpus.segment_offsets, len(corpus)), "its segments do not fit its sentences")
    for listed in corpus.keys, corpus.texts:
        expect(listed is None or len(listed) == corpus.segment_count, "its keys or texts do not fit its segments")
    expect(_are_integers(corpus.head) and len(corpus.head) == size, "it has not one whole number as each word's head")
    if "" in corpus.form.table and corpus.form.isin("").any():
        sentence = int(corpus.sentence_of_word[corpus.form.isin("").argmax()])
        raise InputError(corpus.name, f"sentence {sentence + 1} has an empty word; leave it out")
    if size and (corpus.head != NO_HEAD).any():
        wrong = (corpus.head < NO_HEAD) | (corpus.head > np.repeat(lengths, lengths))
        for word in np.flatnonzero(wrong)[:1].tolist():
            sentence = int(corpus.sentence_of_word[word])
            problem = f"sentence {sentence + 1} has {lengths[sentence]} words, but the head {corpus.head[word]}"
            raise InputError(corpus.name, f"{problem}; give an ID, 0 for the root, or {NO_HEAD} if it is unknown")


def check_links(links: Links, name: object = "the links") -> None:
    """All that can be told without their text."""
    columns = links.source, links.target
    if not (
        all(map(_are_integers, columns))
        and isinstance(links.weight, np.ndarray)
        and links.source.shape == links.target.shape == links.weight.shape
        and are_offsets(links.offsets, len(links.weight))
    ):
        raise InputError(name, "the arrays of the links do not fit together; build them with `Links.of_pairs`")
    for link in np.flatnonzero(np.minimum(*columns) < 0)[:1].tolist():
        problem = f"the link {links.source[link]}-{links.target[link]} has a negative position; count from 0"
        raise InputError(name, problem, int(links.pair_of_link()[link]) + 1)
    if not (links.weight.min(initial=0) >= 0 and links.weight.max(initial=0) < np.inf):
        raise InputError(name, "a link's weight is negative or not a number; give probabilities")


def _are_integers(array: Any) -> bool:
    return isinstance(array, np.ndarray) and array.ndim == 1 and array.dtype.kind in "iu"
