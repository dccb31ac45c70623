"""The layer that is bootstrapped: which words have it, how values are added, and how it is scored."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...annotation.arguments.voters import own_votes
from ...corpus import Corpus
from ...corpus.arguments import pair_columns
from ...corpus.layers import (
    ARGUMENT_LABELS,
    ARGUMENTS,
    ENTITIES,
    certain,
    companions,
    given,
    keep_only,
    labels_of,
    without_drafts,
)
from ...corpus.spans import OUTSIDE
from ...metrics import score_arguments, score_entities, score_features, score_trees
from ...metrics.matching import same_values
from ...metrics.scores import OVERALL
from ...runtime.arrays import Bools, Ints
from ..gold import with_copies
from ..sources import LAYERS


@dataclass(frozen=True)
class Layer:
    name: str  # As in `--layers`.
    relations: Sequence[str]

    @property
    def columns(self) -> Sequence[str]:
        needed = LAYERS.get(self.name, [self.name])
        return needed if self.name == "tree" else needed[-1:]

    @property
    def metric(self) -> str:
        return {"tree": "LAS", "arguments": "F1", "entities": "F1", "feats": "F1"}.get(self.name, "accuracy")

    def stated(self, corpus: Corpus) -> tuple[Corpus, Bools]:
        """The corpus with just its certain values in the layer, and the words that have it. A tree needs no tags."""
        corpus = without_drafts(corpus, self.columns)
        if self.name != "arguments":
            return corpus, np.logical_and.reduce([certain(corpus, column) for column in self.columns[-2:]])
        votes = own_votes(corpus, self.relations)
        known, values = votes.word_weight > 0, pair_columns(corpus, votes.pairs)
        corpus = corpus.with_attributes(dict(zip((ARGUMENTS, ARGUMENT_LABELS), values, strict=True)))
        return keep_only(corpus, ARGUMENTS, known), known

    def items(self) -> list[str]:
        """What holds the labels and marks of the layer. Heads are not among them."""
        return [item for column in self.columns for item in (column, *companions(column)) if item != "head"]

    def adopt(self, corpus: Corpus, other: Corpus, origin: Ints) -> Corpus:
        """Give each word the values and marks of the word `origin` of `other`, unless that is -1. Certain ones stay."""
        for column in self.columns:
            taken = (origin >= 0) & given(other, column)[origin] & ~certain(corpus, column)
            corpus = with_copies(corpus, column, taken, other, origin)
        return corpus

    def positive(self, corpus: Corpus) -> Bools:
        """The words that have a label, in a layer where most have none."""
        labels = labels_of(corpus, self.columns[-1])
        return labels.known & ~(labels.isin(OUTSIDE) & (self.columns[-1] == ENTITIES))

    def differs(self, one: Corpus, other: Corpus) -> Bools:
        """The words on which two annotations of the same text disagree."""
        found = np.zeros(one.word_count, bool)
        for column in (column for column in self.columns if given(one, column).any() or column == ARGUMENTS):
            if column == "head":
                found |= one.head != other.head
            else:
                found |= ~same_values(labels_of(one, column), labels_of(other, column))
        return found

    def score(self, gold: Corpus, system: Corpus) -> float:
        """The layer's metric, from 0 to 1."""
        if self.name == "tree":
            return score_trees(gold, system)["LAS"].f1
        if self.name == "arguments":
            return score_arguments(gold, system, relations=self.relations)["Unlabelled"].f1
        if self.name in ("entities", "feats"):
            return (score_entities if self.name == "entities" else score_features)(gold, system)[OVERALL].f1
        return float(1 - self.differs(gold, system)[given(gold, self.columns[0])].mean())
