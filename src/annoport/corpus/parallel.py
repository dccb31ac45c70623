"""A text beside its translation."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..runtime.arrays import Bools, Ints, offsets_of
from .corpus import Corpus
from .links import Links

_NEARLY_ALL = 0.9


@dataclass(frozen=True, eq=False)
class ParallelText:
    """Pair `p` is segment `source_segments[p]` of the source with segment `target_segments[p]` of the target."""

    source: Corpus
    target: Corpus
    source_segments: Ints
    target_segments: Ints
    paired_by: str = "position"

    def __len__(self) -> int:
        return len(self.source_segments)

    @cached_property
    def sides(self) -> tuple[Corpus, Corpus]:
        """The source and the target, with just the paired segments, in step."""
        return self.source.take_segments(self.source_segments), self.target.take_segments(self.target_segments)

    @cached_property
    def whole(self) -> Bools:
        """The pairs that have words on both sides."""
        sides = (self.source, self.source_segments), (self.target, self.target_segments)
        return np.logical_and(*(np.diff(side.segment_offsets)[segments] > 0 for side, segments in sides))

    def lengths(self) -> tuple[Ints, Ints]:
        """The number of source words, and of target words, in each pair."""
        source, target = (np.diff(side.segment_word_offsets) for side in (self.source, self.target))
        return source[self.source_segments], target[self.target_segments]

    def without_spare_source(self) -> "ParallelText":
        """The same pairs. If much of the source has no words opposite it, that part is left out."""
        source = _cut_down(self.source, self.source_segments, self.whole)
        return self if source is None else replace(self, source=source, source_segments=np.arange(len(self)))

    def without_spare_target(self) -> "ParallelText":
        target = _cut_down(self.target, self.target_segments, self.whole)
        return self if target is None else replace(self, target=target, target_segments=np.arange(len(self)))

    def unpaired(self) -> tuple[Ints, Ints]:
        """The segments of the source, and of the target, that have words but no words opposite them."""
        source_filled = np.diff(self.source.segment_offsets) > 0
        target_filled = np.diff(self.target.segment_offsets) > 0
        source_filled[self.source_segments[self.whole]] = target_filled[self.target_segments[self.whole]] = False
        return np.flatnonzero(source_filled), np.flatnonzero(target_filled)

    def linked_words(self, links: Links) -> tuple[Ints, Ints]:
        """For each link, the index of its word in the whole source, and in the whole target."""
        pair = links.pair_of_link()
        return (
            self.source.segment_word_offsets[self.source_segments][pair] + links.source,
            self.target.segment_word_offsets[self.target_segments][pair] + links.target,
        )


def _cut_down(corpus: Corpus, segments: Ints, whole: Bools) -> Corpus | None:
    """A segment for each pair, empty unless the pair is whole; None if that would leave nearly all words."""
    if np.diff(corpus.segment_word_offsets)[segments[whole]].sum() >= _NEARLY_ALL * corpus.word_count:
        return None
    paired = corpus.take_segments(segments)
    return replace(
        paired.take_segments(np.flatnonzero(whole)),
        segment_offsets=offsets_of(np.diff(paired.segment_offsets) * whole),
        keys=paired.keys,
        texts=paired.texts and [text * kept for text, kept in zip(paired.texts, whole.tolist(), strict=True)],
    )
