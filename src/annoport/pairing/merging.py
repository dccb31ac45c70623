"""From groups of segments that translate each other to a `ParallelText`, which pairs one segment with one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..corpus import Corpus, Frame, ParallelText
from ..corpus.corpus import SEGMENT_COMMENT
from ..runtime.arrays import Ints, offsets_of
from .keys import joined_key


class Pairing(NamedTuple):
    groups: Ints  # (groups, 4): start and stop of source segments, then of target segments. In the target's order.
    paired_by: str


def groups_of(source_segments: Ints, target_segments: Ints) -> Ints:
    return np.stack([source_segments, source_segments + 1, target_segments, target_segments + 1], axis=1)


def merged_target(target: Corpus, pairings: Sequence[Pairing]) -> tuple[Corpus, list[Pairing]]:
    """Merge the target's segments wherever any source needs it, and give the pairings with the result."""
    spans = np.concatenate([np.zeros((0, 2), np.int64), *(pairing.groups[:, 2:] for pairing in pairings)])
    bounds = _bounds(target.segment_count, spans)
    if len(bounds) > target.segment_count:
        return target, list(pairings)
    renumbered = []
    for groups, paired_by in pairings:
        segments, firsts = np.unique(np.searchsorted(bounds, groups[:, 2], "right") - 1, return_index=True)
        starts, stops = np.minimum.reduceat(groups[:, 0], firsts), np.maximum.reduceat(groups[:, 1], firsts)
        # A source in another order may have other groups between those that now share a target segment.
        inside = np.diff(np.searchsorted(np.sort(groups[:, 0]), [starts, stops]), axis=0)[0]
        whole = inside == np.diff(firsts, append=len(groups))
        renumbered.append(Pairing(np.stack([starts, stops, segments, segments + 1], axis=1)[whole], paired_by))
    return _merged(target, bounds), renumbered


def parallel_text(source: Corpus, target: Corpus, pairing: Pairing) -> ParallelText:
    """Each group must have one target segment. Its source segments are merged."""
    bounds = _bounds(source.segment_count, pairing.groups[:, :2])
    source = source if len(bounds) > source.segment_count else _merged(source, bounds)
    segments = np.searchsorted(bounds, pairing.groups[:, 0]), pairing.groups[:, 2].copy()
    return ParallelText(source, target, *segments, pairing.paired_by)


def taken_groups(corpus: Corpus, spans: Ints) -> Corpus:
    """A segment for each start and stop, known by position alone."""
    bounds = _bounds(corpus.segment_count, spans)
    return replace(_merged(corpus, bounds), keys=None).take_segments(np.searchsorted(bounds, spans[:, 0]))


def unrecorded(frames: Sequence[Frame]) -> list[Frame]:
    """Without the comments that say which segment a sentence was in. Writing records the new ones."""
    return [frame.with_comment(SEGMENT_COMMENT, None) if frame.comments else frame for frame in frames]


def _bounds(count: int, spans: Ints) -> Ints:
    """The places from 0 to `count` that are inside no span."""
    opened = np.bincount(spans[:, 0] + 1, minlength=count + 1) - np.bincount(spans[:, 1], minlength=count + 1)
    return np.flatnonzero(offsets_of(opened)[1:] == 0)


def _merged(corpus: Corpus, bounds: Ints) -> Corpus:
    spans, keys, texts = list(pairwise(bounds.tolist())), corpus.keys, corpus.texts
    return replace(
        corpus,
        segment_offsets=corpus.segment_offsets[bounds],
        frames=unrecorded(corpus.frames),
        keys=keys and [keys[a] if b == a + 1 else joined_key(keys[a], keys[b - 1]) for a, b in spans],
        texts=texts and [" ".join(filter(None, texts[a:b])) for a, b in spans],
    )
