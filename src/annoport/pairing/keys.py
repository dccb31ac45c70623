"""Matching two lists of keys, where a verse reference may cover several verses."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Ints

_NUMBER = r"\s*(\d{1,4})"
_REFERENCE = re.compile(rf"(.{{0,60}}?){_NUMBER}\s*:{_NUMBER}([a-f]?)(?:\s*[-‐–—](?:{_NUMBER}\s*:)?{_NUMBER}([a-f]?))?")


class Reference(NamedTuple):
    """Verses of a book. Each end is a chapter, a verse and the letter of a part, if any."""

    book: str
    first: tuple[int, int, str]
    last: tuple[int, int, str]

    @classmethod
    def parse(cls, key: str) -> "Reference | None":
        if ":" not in key or not (match := _REFERENCE.fullmatch(key.strip())):
            return None
        book, chapter, verse, part, last_chapter, last_verse, last_part = match.groups()
        first = int(chapter), int(verse), part
        last = (int(last_chapter or chapter), int(last_verse), last_part) if last_verse else first
        return cls(book, first, last) if first <= last else None


def key_groups(ours: Sequence[str], theirs: Sequence[str]) -> Ints:
    """(groups, 4): the start and stop of some of our keys, and of theirs that cover the same. In their order."""
    index = {key: position for position, key in enumerate(ours)}
    found = {position: index[key] for position, key in enumerate(theirs) if key in index}
    groups = [(own, own + 1, other, other + 1) for other, own in found.items()]
    rest = _unmatched(ours, set(found.values())), _unmatched(theirs, set(found))
    if all(rest):
        groups += _overlapping(*rest)
    return np.array(sorted(groups, key=lambda group: group[2]), np.int64).reshape(-1, 4)


def joined_key(first: str, last: str) -> str:
    """The key of the segments from one to another: `GEN 1:3-4`."""
    start, end = Reference.parse(first), Reference.parse(last)
    if not start or not end or _loose(start.book) != _loose(end.book) or start.first > end.last:
        return f"{first}+{last}"
    (chapter, verse, part), (last_chapter, last_verse, last_part) = start.first, end.last
    book = start.book + " " * (first.strip()[len(start.book)] == " ")
    return f"{book}{chapter}:{verse}{part}-{f'{last_chapter}:' * (chapter != last_chapter)}{last_verse}{last_part}"


def _loose(key: str) -> str:
    return unicodedata.normalize("NFC", " ".join(key.casefold().split()))


def _unmatched(keys: Sequence[str], matched: set[int]) -> dict[int, str]:
    """The other keys by position, without the letter case and spacing that kept them from matching."""
    return {position: _loose(key) for position, key in enumerate(keys) if position not in matched}


def _overlapping(ours: dict[int, str], theirs: dict[int, str]) -> list[tuple[int, int, int, int]]:
    """Keys that are the same, and references that share a verse, directly or through others."""
    clusters: dict[object, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    references = []
    for side, keys in enumerate((ours, theirs)):
        for position, key in keys.items():
            if reference := Reference.parse(key):
                references.append((re.sub(r"[\s._]", "", reference.book), *reference[1:], side, position))
            else:
                clusters[key][side].append(position)
    # Keys that only case or spacing tells apart are ambiguous.
    found = [sides for sides in clusters.values() if len(sides[0]) == len(sides[1]) == 1]
    reach = "", 0, 0, ""
    for number, (book, first, last, side, position) in enumerate(sorted(references)):
        if not number or (book, *first) > reach:
            found.append(([], []))
        reach = max(reach, (book, last[0], last[1], last[2] or "z"))
        found[-1][side].append(position)
    return [
        (min(own), max(own) + 1, min(other), max(other) + 1)
        for own, other in found
        if all(side and max(side) - min(side) < len(side) for side in (own, other))
    ]
