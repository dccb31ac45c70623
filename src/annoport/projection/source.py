"""One annotated translation, with its links to the target as a matrix."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..corpus import Column, Corpus, Links, ParallelText
from ..corpus.column import fold
from ..corpus.evidence import Evidence, Matrix, vote_matrix
from ..corpus.layers import ARGUMENTS, confidence_of, given
from ..runtime.arrays import Bools, Floats, Ints, group_sums

_LEAST_HARD_LINK = 0.4


@dataclass(frozen=True, eq=False)
class Source:
    """`text` pairs the source's segments with the target's, and `links` has an entry for each pair."""

    name: str
    text: ParallelText
    links: Links

    @property
    def corpus(self) -> Corpus:
        return self.text.source

    def has(self, layer: str) -> bool:
        return bool(given(self.corpus, layer).any()) or (layer == ARGUMENTS and self.has("deprel") and self.has("upos"))

    def covered(self, layer: str) -> Bools:
        """The target words whose segment has a translation here with some annotation in the layer."""
        annotated = group_sums(given(self.corpus, layer), self.corpus.segment_word_offsets) > 0
        segments = np.zeros(self.text.target.segment_count, bool)
        segments[self.text.target_segments] = annotated[self.text.source_segments]
        return np.repeat(segments, np.diff(self.text.target.segment_word_offsets))

    @cached_property
    def lexemes(self) -> Column:
        """Each source word's lemma, or else its form, in lower case."""
        return self.corpus.lemma.where(self.corpus.lemma.known, self.corpus.form).map(fold)

    @cached_property
    def target_types(self) -> Ints:
        """A number for each target word's spelling, in any case."""
        return self.text.target.form.map(fold).codes

    @cached_property
    def ends(self) -> tuple[Ints, Ints]:
        """Each link's word in the whole source, and in the whole target."""
        words, targets = self.text.linked_words(self.links)
        return words.astype(np.int32), targets.astype(np.int32)

    @cached_property
    def matrix(self) -> Matrix:
        """Link probabilities, target words by source words."""
        return self.matrix_of(self.links.weight)

    def matrix_of(self, weights: Floats) -> Matrix:
        (words, targets), live = self.ends, np.flatnonzero(weights)
        return vote_matrix(
            targets[live], words[live], weights[live], (self.text.target.word_count, self.corpus.word_count)
        )

    def weight_between(self, words: Ints, targets: Ints) -> Floats:
        """The probability of a link between each source word and target word; 0 where either is -1."""
        real = (words >= 0) & (targets >= 0)
        weights = np.zeros(len(words), np.float32)
        if real.any():
            weights[real] = self.matrix[targets[real], words[real]]
        return weights

    @cached_property
    def heads(self) -> Ints:
        return self.corpus.head_words().astype(np.int32)

    @cached_property
    def head_confidence(self) -> Floats:
        return np.nan_to_num(confidence_of(self.corpus, "head"), nan=1) * (self.corpus.head >= 0)

    @cached_property
    def carrying(self) -> Floats:
        """How far each link carries annotation. Of several source words that one word translates, their head does."""
        words, targets = self.ends
        return self.links.weight * (1 - np.minimum(self.weight_between(self.heads[words], targets), 0.9))

    @cached_property
    def hardened(self) -> "Source":
        """Just the links that are the best for both their words, made certain."""
        best = self.links.weight >= _LEAST_HARD_LINK
        for end in self.ends[::-1]:
            order = np.flatnonzero(best)[np.lexsort((-self.carrying[best], end[best]))]
            best[order[1:][np.diff(end[order]) == 0]] = False
        kept = self.links.keep(best)
        return Source(self.name, self.text, replace(kept, weight=np.ones_like(kept.weight)))

    def carry(self, layer: str, weights: Floats | None = None) -> Evidence:
        """Votes for the labels of the linked source words, by the links' weights and the source's own confidence."""
        own = Evidence.of_layer(self.corpus, layer)
        carried = self.matrix_of(self.carrying if weights is None else weights) @ (own.certain + own.pooled())
        return Evidence.soft(own.labels, self.name, carried)
