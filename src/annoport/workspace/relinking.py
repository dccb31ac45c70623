"""A passage's links: the aligner's, carried over to the words as they now are, and a person's own."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ..corpus import Links
from ..runtime.arrays import take_groups
from .folder import LinkedSource
from .passage import Anchor, Passage, anchors_of, letters_of, words_of

Cells: TypeAlias = dict[tuple[int, int], float]
"""The weight of each link, by the positions of its source word and its target word in their segments."""


@dataclass(frozen=True, eq=False)
class Relinker:
    source: LinkedSource

    @cached_property
    def _pairs(self) -> dict[int, int]:
        return {segment: pair for pair, segment in enumerate(self.source.text.target_segments.tolist())}

    def source_segment(self, segment: int) -> int | None:
        return int(self.source.text.source_segments[self._pairs[segment]]) if segment in self._pairs else None

    def source_anchors(self, segment: int) -> list[Anchor]:
        opposite = self.source_segment(segment)
        return [] if opposite is None else anchors_of(self.source.text.source.segment(opposite))

    def cells(self, segment: int, passage: Passage) -> Cells:
        if segment not in self._pairs:
            return {}
        links, pair = self.source.links, self._pairs[segment]
        before, now = anchors_of(self.source.text.target.segment(segment)), anchors_of(passage)
        heirs = [[word] for word in range(len(now))] if before == now else [anchor.heirs(now) for anchor in before]
        cells: Cells = {}
        for (i, old), weight in zip(links[pair], links.weight[links.slice_of(pair)].tolist(), strict=True):
            for j in heirs[old]:
                cells[i, j] = max(weight, cells.get((i, j), 0))
        for cell, made in self.decisions(segment, passage)[0].items():
            cells[cell] = float(made)
        return {cell: weight for cell, weight in cells.items() if weight}

    def decisions(self, segment: int, passage: Passage) -> tuple[dict[tuple[int, int], bool], list[Anchor]]:
        """The links that a person made or cut, and the source words of those that the source no longer has."""
        own = [
            (anchor, j, made)
            for j, word in enumerate(words_of(passage))
            for (name, anchor), made in word.links.items()
            if name == self.source.name
        ]
        opposite = self.source_segment(segment)
        sentences = self.source.text.source.segment(opposite) if own and opposite is not None else []
        letters, anchors = letters_of(sentences), anchors_of(sentences)
        fitting = [link for link in own if letters.startswith(link[0].letters, link[0].start)]
        decided = {(i, j): made for anchor, j, made in fitting for i in anchor.heirs(anchors)}
        return decided, [link[0] for link in own if link not in fitting]

    def links(self, passages: Mapping[int, Passage], others: Links) -> Links:
        """The links of these segments, and `others` for the rest."""
        paired = [segment for segment in passages if segment in self._pairs]
        cells = [dict(sorted(self.cells(segment, passages[segment]).items())) for segment in paired]
        patch = Links.of_pairs([list(own) for own in cells])
        patch.weight[:] = [weight for own in cells for weight in own.values()]
        both, order = Links.concatenate([others, patch]), np.arange(len(others))
        order[[self._pairs[segment] for segment in paired]] = len(order) + np.arange(len(paired))
        chosen, offsets = take_groups(both.offsets, order)
        return Links(offsets, both.source[chosen], both.target[chosen], both.weight[chosen])
