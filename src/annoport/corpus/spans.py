"""Typed spans of words, and their IOB2 tags."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Ints
from .column import Column

OUTSIDE = "O"


class Span(NamedTuple):
    start: int
    stop: int
    type: str


def spans_of(tags: Column, sentence_offsets: Ints) -> list[Span]:
    """An `I-` tag that continues nothing begins a span."""
    types = tags.map(lambda tag: tag[2:] if tag[:2] in ("B-", "I-") else "_")
    continues = tags.per_word(lambda tag: tag.startswith("I-"), bool) & (types.codes == np.roll(types.codes, 1))
    continues[sentence_offsets[:-1]] = False
    starts = np.flatnonzero(types.known & ~continues).tolist()
    stops = (np.flatnonzero(types.known & ~np.roll(continues, -1)) + 1).tolist()
    return [Span(start, stop, types[start]) for start, stop in zip(starts, stops, strict=True)]


def tags_of(spans: Iterable[Span], length: int) -> Column:
    tags = [OUTSIDE] * length
    for start, stop, kind in spans:
        tags[start:stop] = [f"B-{kind}", *[f"I-{kind}"] * (stop - start - 1)]
    return Column.encode(tags)
