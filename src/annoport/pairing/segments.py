"""Pairing segments by key or by position."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ..corpus import Corpus, ParallelText, Text
from ..corpus.text import SKIPPED_ROW
from ..formats.segments import written_length
from ..runtime import AnnoportError
from ..runtime.errors import excerpt
from .keys import key_groups
from .merging import Pairing, groups_of, merged_target, parallel_text

_UNALIGNED = "if they are not aligned, run `annoport pair` on them, or give `transfer` the option --unaligned"


def pair(source: Corpus, target: Corpus) -> ParallelText:
    """Verses that one text gives as a range become one segment in the other too."""
    return pair_all([source], target)[0]


def pair_all(sources: Sequence[Corpus], target: Corpus) -> list[ParallelText]:
    """Each source beside one and the same target."""
    target, pairings = merged_target(target, [pair_segments(source, target) for source in sources])
    return [parallel_text(source, target, pairing) for source, pairing in zip(sources, pairings, strict=True)]


def pair_segments(source: Text | Corpus, target: Text | Corpus) -> Pairing:
    """Pair by the keys that match most, if any do, else by position."""
    source_keys, target_keys = _key_lists(source), _key_lists(target)
    named = (keys for keys in product(source_keys, target_keys) if not all(map(_numbers, keys)))
    if len(best := max((key_groups(*keys) for keys in named), key=len, default=np.zeros(0))):
        return Pairing(best, "key")

    # Blank lines at the end of a file count only where the other text has words opposite them.
    sizes, filled = zip(_sizes(source), _sizes(target), strict=True)
    if max(filled) <= min(sizes):
        return Pairing(groups_of(np.arange(max(filled)), np.arange(max(filled))), "position")
    for keys in product(source_keys, target_keys):
        if _is_excerpt(*map(_numbers, keys)):
            return Pairing(key_groups(*keys), "key")
    if source_keys and target_keys and not _numbers(source_keys[0]):
        examples = f"{excerpt(source_keys[0][0])} and {excerpt(target_keys[0][0])}"
        advice = f"they have no key in common (their first are {examples}), so write the keys alike or, {_UNALIGNED}"
        raise unequal_counts(source.name, filled[0], target.name, filled[1], advice)
    raise unequal_counts(source.name, filled[0], target.name, filled[1])


def unequal_counts(source: str, source_count: int, target: str, target_count: int, advice: str = "") -> AnnoportError:
    advice = advice or f"make the counts equal or, {_UNALIGNED}"
    return AnnoportError(f"{source} has {source_count} segments but {target} has {target_count}; {advice}")


def _key_lists(text: Text | Corpus) -> list[Sequence[str]]:
    lists = [text.keys]
    if isinstance(text, Corpus):
        lists += [text.sentence_keys("parallel_id"), text.sentence_keys("sent_id")]
    return [keys for keys in lists if keys]


def _numbers(keys: Sequence[str]) -> range:
    """Keys that only count their segments, as numbers. Any others give an empty range."""
    read = {place: key for place, key in enumerate(keys) if not key.startswith(SKIPPED_ROW)}
    if not all(key.isdecimal() and len(key) < 19 for key in read.values()):
        return range(0)
    starts = {int(key) - place for place, key in read.items()}
    return range(min(starts), min(starts) + len(keys)) if len(starts) == 1 else range(0)


def _is_excerpt(*numbers: range) -> bool:
    """Whether one text has the numbers of a later part of the other, not just 1 or 2 for its first in place of 0."""
    part, whole = sorted(numbers, key=len)
    return bool(part) and part[0] > whole.start + 2 and part[-1] in whole


def _sizes(text: Text | Corpus) -> tuple[int, int]:
    """The number of segments, with and without the blank ones at the end."""
    if isinstance(text, Corpus):
        return text.segment_count, int(np.searchsorted(text.segment_offsets, len(text)))
    return len(text), written_length(text.segments)
