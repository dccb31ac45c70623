"""A text beside its translation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..runtime.arrays import Ints
from .corpus import Corpus
from .links import Links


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

    def unpaired(self) -> tuple[Ints, Ints]:
        """The segments of the source, and of the target, that have words but no words opposite them."""
        source_filled = np.diff(self.source.segment_offsets) > 0
        target_filled = np.diff(self.target.segment_offsets) > 0
        whole = source_filled[self.source_segments] & target_filled[self.target_segments]
        source_filled[self.source_segments[whole]] = target_filled[self.target_segments[whole]] = False
        return np.flatnonzero(source_filled), np.flatnonzero(target_filled)

    def linked_words(self, links: Links) -> tuple[Ints, Ints]:
        """For each link, the index of its word in the whole source, and in the whole target."""
        pair = links.pair_of_link()
        return (
            self.source.segment_word_offsets[self.source_segments][pair] + links.source,
            self.target.segment_word_offsets[self.target_segments][pair] + links.target,
        )
