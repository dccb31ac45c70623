"""Addresses, file names, codes and signed numbers, which must be copied whole."""

from collections.abc import Iterator

import numpy as np
import regex

from ..corpus import Corpus
from ..runtime.arrays import offsets_of
from ..segmentation.sentences import space_after

_MOST_WORDS = 20
_LITERAL = regex.compile(
    r"""
      (?:https?://|www\.)[!-~]*[\w/]
    | </?[A-Za-z]\w{0,20}/?> | &\#?\w{2,8};
    | (?<![\w.,)+\-])(?:
          [\w.+\-]{1,64}@[\w\-]+(?:\.[\w\-]+)+
        | (?:/[\w.\-]*\w){2,}
        | [\w\-]{2,64}(?:\.[a-z]{2,4})+\b
        | [^\W_]+(?:_[^\W_]+)+
        | [@\#][A-Za-z]\w* | [A-Z](?:\+\+|\#)
        | [\-−+]\d+(?:[.,]\d+)* | \d+(?:/\d+)+
      )
    """,
    regex.VERBOSE | regex.ASCII,
)


def find_literals(text: Corpus) -> Iterator[tuple[int, int, str]]:
    """The start and stop of each in words, and its spelling."""
    spaced = space_after(text)
    spaced[text.sentence_offsets[1:] - 1] = True
    running = "".join(word + " " * space for word, space in zip(text.form.strings(), spaced.tolist(), strict=True))
    starts = offsets_of(text.form.per_word(len, np.int64) + spaced)
    for match in _LITERAL.finditer(running):
        start, stop = np.searchsorted(starts, match.span()).tolist()
        if (starts[start], starts[stop] - spaced[stop - 1]) == match.span() and stop - start <= _MOST_WORDS:
            yield start, stop, match[0]
