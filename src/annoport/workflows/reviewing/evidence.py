"""What a sentence's translations say about it, through the links as they now are."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...corpus import Corpus, Links, ParallelText
from ...corpus.evidence import Evidence
from ...projection import Projector, Source, function_words
from .sheet import Sheet


def projector_of(sheet: Sheet, layers: Sequence[str]) -> Projector | None:
    """The evidence of the translations that have the first of these layers, if any do."""
    sources = []
    for name, corpus, _, cells, _ in sheet.translations:
        links = Links.of_pairs([list(cells)])
        links.weight[:] = list(cells.values())
        sources.append(Source(name, ParallelText(corpus, sheet.corpus, np.arange(1), np.arange(1)), links))
    sources = [source for source in sources if source.has(layers[0])]
    return _SentenceProjector(sources, layers) if sources else None


class _SentenceProjector(Projector):
    """Leaves out what is guessed from how words are used, of which one sentence says nothing."""

    def evidence(self, layer: str, corpus: Corpus) -> Evidence | None:
        if (found := super().evidence(layer, corpus)) is None:
            return None
        return replace(found, sources={name: one for name, one in found.sources.items() if name != function_words.NAME})
