"""A corpus on its way through the layers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..corpus import Column, Corpus
from ..corpus.evidence import Evidence
from ..corpus.layers import fill, given, origin_mark
from ..corpus.witness import Witness
from ..learning.features import Items
from ..runtime.arrays import Floats, Ints


class Belief(NamedTuple):
    options: Sequence[str] | Ints  # Labels, or each word's heads.
    probabilities: Floats  # [words, options]


@dataclass(frozen=True, eq=False)
class Draft:
    """`items` holds the atoms of all layers done so far.

    `beliefs` holds their probabilities, by layer, if it is not None: they are large, and few models want them.
    """

    corpus: Corpus
    items: Items
    witness: Witness
    beliefs: Mapping[str, Belief] | None = None

    def evidence(self, layer: str) -> Evidence:
        """The corpus's own values, which are binding, with whatever the witness says."""
        own, outside = Evidence.of_layer(self.corpus, layer, binding=True), self.witness.evidence(layer, self.corpus)
        return own if outside is None else own | outside

    def filled(self, layer: str, values: Column | Ints, confidence: Floats, origins: Column | None = None) -> "Draft":
        self.items.release()
        corpus = fill(self.corpus, layer, values, confidence)
        if origins is not None and corpus is not self.corpus:
            mark = origin_mark(layer)
            corpus = corpus.with_attributes({mark: corpus.attribute(mark).where(given(self.corpus, layer), origins)})
        return replace(self, corpus=corpus)

    def labelled(
        self,
        layer: str,
        labels: Sequence[str],
        shards: Iterable[tuple[slice, Floats]],
        calibrate: Callable[[Floats], Floats] = np.asarray,
        evidence: Evidence | None = None,
    ) -> "Draft":
        """Fill a layer's gaps with the likeliest labels, from their probabilities as `Classifier.shards` gives them.

        With `evidence`, also say which sources voted for them.
        """
        best, chances = np.empty(len(self.items), np.int32), np.empty(len(self.items), np.float32)
        beliefs = np.empty((0 if self.beliefs is None else len(best), len(labels)), np.float16)
        for words, probabilities in shards:
            best[words] = probabilities.argmax(axis=1)
            chances[words] = probabilities[np.arange(len(probabilities)), best[words]]
            if len(beliefs):
                beliefs[words] = probabilities
        origins = evidence.origins(best) if evidence is not None and evidence.sources else None
        draft = self.believing(layer, labels, beliefs)
        return draft.filled(layer, Column.of_labels(best, labels), calibrate(chances), origins)

    def believing(self, layer: str, options: Sequence[str] | Ints, probabilities: Floats) -> "Draft":
        if self.beliefs is None:
            return self
        return replace(self, beliefs={**self.beliefs, layer: Belief(options, np.asarray(probabilities, np.float16))})

    def knowing(self, atoms: dict[str, Ints], positions: dict[str, Ints] | None = None) -> "Draft":
        return replace(self, items=self.items.extended(atoms, positions))
