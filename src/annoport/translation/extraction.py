"""The phrase pairs that agree with the word links (Och and Ney 2004), and how each is ordered after its neighbour."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Bools, Ints, offsets_of, owners
from ..runtime.kernels import kernel
from .text import AlignedText

LONGEST = 7
# Words that are unlinked or already translated do not part two phrases, which approximates hierarchical
# reordering (Galley and Manning 2008) without a parser (Cherry, Moore and Quirk 2012).
ORIENTATIONS = ("monotone", "swap", "forward", "back")
MONOTONE, SWAP, FORWARD, BACK = range(4)
_NONE = 2**31 - 1


class Occurrences(NamedTuple):
    """Starts index the text's `ids`."""

    source_start: Ints
    source_length: Ints
    target_start: Ints
    target_length: Ints
    orientation: Ints  # Of the phrase, after the one before it in the target.


def extract(text: AlignedText, longest: int = LONGEST) -> Occurrences:
    ours, theirs = text.linked
    reaches = _reaches(ours, theirs, len(text.source.ids)), _reaches(theirs, ours, len(text.target.ids))
    found = np.zeros((5, 0), np.int32)
    while (count := _extract(text.source.offsets, text.target.offsets, *reaches, longest, found)) > found.shape[1]:
        found = np.zeros((5, count), np.int32)
    return Occurrences(*found)


def links_by_target(text: AlignedText) -> tuple[Ints, Ints]:
    """Offsets for each target word, and the indices in `source.ids` that it is linked to, in order."""
    ours, theirs = text.linked
    return offsets_of(np.bincount(theirs, minlength=len(text.target.ids))), ours[np.argsort(theirs, kind="stable")]


def anchors(word_offsets: Ints, link_offsets: Ints, links: Ints, default: Ints, prefer_next: Bools | bool) -> Ints:
    """One source position for each target word (Devlin et al. 2014): its middle link, else a neighbour's.

    `word_offsets` groups the words into sentences or phrases. A group with no links gets its `default`.
    """
    group, places, sizes = owners(word_offsets), np.arange(word_offsets[-1]), np.diff(link_offsets)
    following = np.minimum.accumulate(np.where(sizes, places, len(places))[::-1])[::-1]
    preceding = np.maximum.accumulate(np.where(sizes, places, -1))
    has_following, has_preceding = following < word_offsets[1:][group], preceding >= word_offsets[group]
    lender = np.where(has_following & (prefer_next | ~has_preceding), following, preceding)
    middle = np.append(links, 0)[link_offsets[:-1] + sizes // 2]
    return np.where(has_following | has_preceding, middle[lender], default[group])


def _reaches(ours: Ints, theirs: Ints, size: int) -> Ints:
    """[2, words]: the first and last word that each is linked to; `_NONE` and -1 if there is none."""
    reaches = np.full((2, size), [[_NONE], [-1]], np.int64)
    np.minimum.at(reaches[0], ours, theirs)
    np.maximum.at(reaches[1], ours, theirs)
    return reaches


@kernel
def _adjoins(source_reach: Ints, start: int, stop: int, translated: int) -> bool:
    """Whether no source word in `start:stop` waits for a target word from `translated` on."""
    while start < stop and not translated <= source_reach[0, start] < _NONE:
        start += 1
    return start >= stop


@kernel
def _extract(
    source_offsets: Ints, target_offsets: Ints, source_reach: Ints, target_reach: Ints, longest: int, found: Ints
) -> int:
    """Count the occurrences, and write those that `found` has room for."""
    count = 0
    for pair in range(len(source_offsets) - 1):
        begin, end = target_offsets[pair], target_offsets[pair + 1]
        for start in range(source_offsets[pair], source_offsets[pair + 1]):
            first, last = _NONE, -1
            for stop in range(start + 1, min(start + longest, source_offsets[pair + 1]) + 1):
                first, last = min(first, source_reach[0, stop - 1]), max(last, source_reach[1, stop - 1])
                if last - first >= longest:
                    break
                consistent = last >= 0
                for word in range(first, last + 1):
                    consistent &= target_reach[0, word] >= start and target_reach[1, word] < stop
                if not consistent:
                    continue
                previous, following = first - 1, last + 1
                while previous >= begin and target_reach[1, previous] < 0:
                    previous -= 1
                while following < end and target_reach[1, following] < 0:
                    following += 1
                left = target_reach[1, previous] if previous >= begin else source_offsets[pair] - 1
                if left < start:
                    orientation = MONOTONE if _adjoins(source_reach, left + 1, start, first) else FORWARD
                else:
                    orientation = SWAP if _adjoins(source_reach, stop, left, first) else BACK
                for low in range(max(previous + 1, last + 1 - longest), first + 1):
                    for high in range(last + 1, min(following, low + longest) + 1):
                        if count < found.shape[1]:
                            found[0, count], found[1, count], found[2, count] = start, stop - start, low
                            found[3, count], found[4, count] = high - low, orientation
                        count += 1
    return count
