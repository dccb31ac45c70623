"""A parallel text of any size."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ..corpus import Links, ParallelText
from ..runtime import InputError
from ..runtime.spool import Spool
from .linksets import take_pairs

MOST_WORDS = 100_000  # On one side of a pair.


class Blocks:
    """Runs of pairs, of which one is in memory at a time. There is at least one run."""

    def __init__(self, texts: Iterable[ParallelText]) -> None:
        self.texts, self.offsets = Spool[ParallelText](), [0]
        for text in texts:
            _check_lengths(text, len(self))
            self.texts.append(text)
            self.offsets.append(self.offsets[-1] + len(text))

    def __len__(self) -> int:
        """The number of pairs."""
        return self.offsets[-1]

    @property
    def sizes(self) -> list[int]:
        return np.diff(self.offsets).tolist()

    def cut(self, links: Links | None) -> Iterator[Links | None]:
        """Each run's part of the whole text's links."""
        return (None if links is None else _part(links, *span) for span in pairwise(self.offsets))


def in_blocks(text: ParallelText | Blocks) -> Blocks:
    return text if isinstance(text, Blocks) else Blocks([text])


def _part(links: Links, first: int, last: int) -> Links:
    """In the types that kernels and buffers count on, since a user's arrays may have any."""
    part = take_pairs(links, np.arange(first, last))
    weight = np.minimum(part.weight, 1).astype(np.float32)
    return Links(part.offsets, part.source.astype(np.int32), part.target.astype(np.int32), weight)


def _check_lengths(text: ParallelText, before: int) -> None:
    for side, segments in (text.source, text.source_segments), (text.target, text.target_segments):
        lengths = np.diff(side.segment_word_offsets)
        for segment in segments[lengths[segments] > MOST_WORDS][:1].tolist():
            found = (
                f"segment {side.keys[segment] if side.keys else before + segment + 1} has {lengths[segment]:,} words"
            )
            advice = "put a sentence or paragraph on each line, which `annoport pair` can do"
            raise InputError(side.name, f"{found}, and at most {MOST_WORDS:,} can be aligned; {advice}")
