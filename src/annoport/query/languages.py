"""The graphs of a corpus and of its sources, and the links between them. Each is built when first needed."""

import operator
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from ..corpus import Corpus
from ..runtime.arrays import Ints, owners
from ..workspace import LinkedSource
from .graph import Graph, Neighbours
from .syntax import Bounds, Side

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Languages:
    def __init__(self, corpus: Corpus, sources: Sequence[LinkedSource]) -> None:
        self.corpus, self.sources = corpus, {source.name: source for source in sources}
        self.graph = cache(self._graph)
        self.segments = cache(self._segments)
        self.links = lru_cache(8)(self._links)

    @cached_property
    def _segment_of_sentence(self) -> Ints:
        return owners(self.corpus.segment_offsets)

    def segment_nodes(self, side: Side) -> tuple[Ints, Ints]:
        """For each sentence of the corpus, where the nodes of its segment, or of that's translation, start and stop."""
        graph, segments = self.graph(side), self.segments(side)
        offsets = graph.offsets[graph.corpus.segment_offsets]
        return offsets[segments] * (segments >= 0), offsets[segments + 1]

    def _graph(self, side: Side) -> Graph:
        return Graph(self.corpus if side is None else self.sources[side].text.source)

    def _segments(self, side: Side) -> Ints:
        """For each sentence of the corpus, its segment in that language; -1 if it has none."""
        if side is None:
            return self._segment_of_sentence
        text, paired = self.sources[side].text, np.full(self.corpus.segment_count, -1)
        paired[text.target_segments] = text.source_segments
        return paired[self._segment_of_sentence]

    def _links(self, start: Side, end: Side, bounds: Bounds) -> Neighbours:
        """From the nodes of one language to those of another. One of the two is the corpus itself."""
        source = self.sources[start or end or ""]
        kept = np.logical_and.reduce([OPERATORS[sign](source.links.weight, number) for sign, number in bounds])
        words = source.text.linked_words(source.links.keep(kept))
        starts, ends = words if end is None else words[::-1]
        graph = self.graph(start)
        return Neighbours.of(graph.node_of_word[starts], self.graph(end).node_of_word[ends], graph.size)
