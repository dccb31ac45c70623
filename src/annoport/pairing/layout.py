"""Telling running text from a sentence a line, and giving each of its sentences a segment."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import regex

from ..corpus import Corpus, Text
from ..segmentation.words import is_unspaced
from .merging import unrecorded

_SENTENCES_IN_A_PARAGRAPH = 1.5
_FEWEST_WRAPPED, _NARROWEST = 5, 15
_FULL_LINE = 0.7  # Of the width.
_CLOSED = regex.compile(r"[\p{Sentence_Terminal}…][\s\p{Pe}\p{Pf}\p{Pi}\"']{0,4}$")
_BROKEN_WORD = regex.compile(r"[\p{L}\p{M}][-‐\xad]")


def unwrapped(text: Text) -> Text:
    """If lines were broken at a fixed width, each paragraph on its first line, and the others blank."""
    lines = [line.strip() for line in text.segments]
    if text.keys or not (width := _wrapping_width(lines)):
        return text
    paragraphs: list[list[str]] = [[] for _ in lines]
    first = 0
    for number, (before, line) in enumerate(pairwise(["", *lines])):
        if not line or len(before) < _FULL_LINE * width:
            first = number
        elif not (is_unspaced(before[-1]) or is_unspaced(line[0]) or _BROKEN_WORD.search(before[-2:])):
            paragraphs[first].append(" ")
        paragraphs[first].append(line)
    return replace(text, segments=list(map("".join, paragraphs)))


def _wrapping_width(lines: Sequence[str]) -> float | None:
    """Many wrapped lines stop inside a sentence, and those are about as long as any."""
    inner = [line for line, following in pairwise(lines) if line and following]
    broken = [len(line) for line in inner if not _CLOSED.search(line[-5:])]
    if len(broken) < max(_FEWEST_WRAPPED, len(inner) / 3):
        return None
    width = float(np.quantile(list(map(len, inner)), 0.95))
    return width if width >= _NARROWEST and np.quantile(broken, 0.25) >= 0.85 * width else None


def in_paragraphs(texts: Sequence[Corpus]) -> bool:
    """Whether any of them is running text. Verses and other keyed segments are not, however long."""
    return any(
        not text.keys and len(text) >= _SENTENCES_IN_A_PARAGRAPH * np.count_nonzero(np.diff(text.segment_offsets)) > 0
        for text in texts
    )


def by_sentence(corpus: Corpus) -> Corpus:
    """The same sentences, each as a segment. Those that shared a key get `KEY (1)`, `KEY (2)`."""
    counts = np.diff(corpus.segment_offsets).tolist()
    keys = corpus.keys and [
        key if count == 1 else f"{key} ({number + 1})"
        for key, count in zip(corpus.keys, counts, strict=True)
        for number in range(count)
    ]
    offsets = np.arange(len(corpus) + 1)
    return replace(corpus, segment_offsets=offsets, frames=unrecorded(corpus.frames), keys=keys, texts=None)
