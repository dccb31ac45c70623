"""Pairing segments by key or by position."""

import unicodedata
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ..corpus import Corpus, ParallelText, Text
from ..runtime import AnnoportError
from ..runtime.arrays import Ints
from ..runtime.errors import excerpt


class Pairing(NamedTuple):
    source_segments: Ints
    target_segments: Ints
    paired_by: str


def pair(source: Corpus, target: Corpus) -> ParallelText:
    return ParallelText(source, target, *pair_segments(source, target))


def pair_segments(source: Text | Corpus, target: Text | Corpus) -> Pairing:
    """Pair by the keys that match most, if any do, else by position. Pairs come in the target's order."""
    best: list[tuple[int, int]] = []
    source_keys, target_keys = _key_lists(source), _key_lists(target)
    for ours, theirs in product(source_keys, target_keys):
        if not (_is_running(ours) and _is_running(theirs)):
            best = max(best, _common_keys(ours, theirs), key=len)
    if best:
        matched = np.array(best)
        return Pairing(matched[:, 0], matched[:, 1], "key")

    # Blank lines at the end of a file count only where the other text has words opposite them.
    sizes, filled = zip(_sizes(source), _sizes(target), strict=True)
    if max(filled) > min(sizes):
        advice = "make the counts equal, or give both texts keys in .tsv files"
        if source_keys and target_keys and not _is_running(source_keys[0]):
            examples = f"{excerpt(source_keys[0][0])} and {excerpt(target_keys[0][0])}"
            advice = f"they have no key in common (their first are {examples}), so write the keys alike"
        raise AnnoportError(f"{source.name} has {filled[0]} segments but {target.name} has {filled[1]}; {advice}")
    return Pairing(np.arange(max(filled)), np.arange(max(filled)), "position")


def _common_keys(ours: Sequence[str], theirs: Sequence[str]) -> list[tuple[int, int]]:
    """Letter case and spacing are ignored, unless they alone tell two keys of one text apart."""
    loose = [
        [unicodedata.normalize("NFC", " ".join(key.casefold().split())) for key in keys] for keys in (ours, theirs)
    ]
    if all(len(set(keys)) == len(keys) for keys in loose):
        ours, theirs = loose
    index = {key: position for position, key in enumerate(ours)}
    return [(index[key], position) for position, key in enumerate(theirs) if key in index]


def _key_lists(text: Text | Corpus) -> list[Sequence[str]]:
    lists = [text.keys]
    if isinstance(text, Corpus):
        lists += [text.sentence_keys("parallel_id"), text.sentence_keys("sent_id")]
    return [keys for keys in lists if keys]


def _is_running(keys: Sequence[str]) -> bool:
    if not all(key.isdecimal() and len(key) < 19 for key in keys):
        return False
    return all(int(key) == number for number, key in enumerate(keys, int(keys[0])))


def _sizes(text: Text | Corpus) -> tuple[int, int]:
    """The number of segments, with and without the blank ones at the end."""
    if isinstance(text, Corpus):
        return text.segment_count, int(np.searchsorted(text.segment_offsets, len(text)))
    filled = len(text)
    while filled and not text.segments[filled - 1].strip():
        filled -= 1
    return len(text), filled
