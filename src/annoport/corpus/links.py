"""Weighted links between the words of paired segments."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..runtime.arrays import Bools, Floats, Ints, offsets_of, owners


@dataclass(frozen=True, eq=False, repr=False)
class Links:
    """Pair `p` owns the links `offsets[p]:offsets[p + 1]`. Indexing gives a pair's (source, target) positions."""

    offsets: Ints  # int64
    source: Ints  # int32, zero-based in the source segment.
    target: Ints  # int32, zero-based in the target segment.
    weight: Floats  # float32, the probability that the link is right.

    @classmethod
    def of_pairs(cls, pairs: Sequence[Sequence[tuple[int, int]]]) -> "Links":
        """Certain links, from a list of (source, target) positions for each pair."""
        cells = np.array([link for links in pairs for link in links], np.int32).reshape(-1, 2)
        offsets = offsets_of([len(links) for links in pairs])
        return cls(offsets, cells[:, 0].copy(), cells[:, 1].copy(), np.ones(len(cells), np.float32))

    @classmethod
    def concatenate(cls, parts: Iterable["Links"]) -> "Links":
        parts = [cls.of_pairs([]), *parts]
        return cls(
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            np.concatenate([part.source for part in parts]),
            np.concatenate([part.target for part in parts]),
            np.concatenate([part.weight for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, pair: int) -> list[tuple[int, int]]:
        own = self.slice_of(pair)
        return list(zip(self.source[own].tolist(), self.target[own].tolist(), strict=True))

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        return (self[pair] for pair in range(len(self)))

    def __repr__(self) -> str:
        return f"<Links: {len(self.weight)} in {len(self)} pairs>"

    def slice_of(self, pair: int) -> slice:
        pair = range(len(self))[pair]
        return slice(self.offsets[pair], self.offsets[pair + 1])

    def pair_of_link(self) -> Ints:
        return owners(self.offsets)

    def keep(self, chosen: Bools) -> "Links":
        return Links(offsets_of(chosen)[self.offsets], self.source[chosen], self.target[chosen], self.weight[chosen])

    def above(self, threshold: float) -> "Links":
        return self.keep(self.weight >= threshold)
