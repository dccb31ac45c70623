"""The one kind of training signal: sparse, weighted votes on each word's label or head."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from ..runtime.arrays import Bools, Floats, Ints, owners, take_groups
from .column import UNKNOWN, Column, fold
from .corpus import NO_HEAD, Corpus
from .layers import confidence_of, given, labels_of

Matrix: TypeAlias = Any  # A scipy.sparse.csr_array.
INPUT = "input"
MODEL = "model"


class Votes(NamedTuple):
    """Combined evidence as kernels take it: word `w` has the votes `offsets[w]:offsets[w + 1]`."""

    offsets: Ints  # int64
    options: Ints  # int32: a label's index, or a head's ID.
    weights: Floats  # float32
    binding: Bools  # For each word: options without a vote are ruled out.

    @classmethod
    def none(cls, words: int) -> "Votes":
        return cls(np.zeros(words + 1, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32), np.zeros(words, bool))

    @classmethod
    def certain(cls, options: Ints) -> "Votes":
        count = len(options)
        return cls(np.arange(count + 1), options.astype(np.int32), np.ones(count, np.float32), np.ones(count, bool))

    def take(self, words: Ints) -> "Votes":
        chosen, offsets = take_groups(self.offsets, words)
        return Votes(offsets, self.options[chosen], self.weights[chosen], self.binding[words])

    @property
    def voted(self) -> Bools:
        return np.diff(self.offsets) > 0


def vote_matrix(words: Ints, options: Ints, weights: Floats | float, shape: tuple[int, int]) -> Matrix:
    """Words by options. Votes for the same cell add up."""
    values = np.broadcast_to(np.asarray(weights, np.float32), len(words))
    cells = np.asarray(words, np.int32), np.asarray(options, np.int32)  # SciPy would keep wider indices.
    return sparse.csr_array((values, cells), shape)


def scale_rows(matrix: Matrix, factors: Floats) -> Matrix:
    scaled = matrix.copy()
    scaled.data = (scaled.data * np.repeat(factors, np.diff(matrix.indptr))).astype(np.float32, copy=False)
    scaled.eliminate_zeros()
    return scaled


def best_options(matrix: Matrix) -> tuple[Ints, Floats]:
    """Each word's heaviest option (-1 if it has no vote), and that option's weight."""
    words = owners(matrix.indptr)
    order = np.lexsort((matrix.indices, -matrix.data, words))
    voted = np.diff(matrix.indptr) > 0
    first = order[matrix.indptr[:-1][voted]]
    options, weights = np.full(len(voted), -1, np.int32), np.zeros(len(voted), np.float32)
    options[voted], weights[voted] = matrix.indices[first], matrix.data[first]
    return options, weights


@dataclass(frozen=True, eq=False)
class Evidence:
    """Votes on one layer of one corpus, kept by source and combined late.

    Each matrix is words by options. An option is an index into `labels` or, where `labels` is None, a head's ID.
    A source gives a word a total of about 1 at most, and a gap is an empty row. `certain` holds gold annotation and
    corrections: a word with a row there must take one of that row's options.
    """

    labels: Sequence[str] | None
    certain: Matrix
    sources: Mapping[str, Matrix] = field(default_factory=dict)
    trust: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def soft(cls, labels: Sequence[str] | None, source: str, votes: Matrix) -> "Evidence":
        return cls(labels, sparse.csr_array(votes.shape, dtype=np.float32), {source: votes})

    @classmethod
    def of_layer(cls, corpus: Corpus, layer: str, *, binding: bool = False) -> "Evidence":
        """What a corpus itself says. Values marked with a confidence are soft, unless all are to be `binding`."""
        known = given(corpus, layer)
        confidence = np.full(len(known), np.nan, np.float32) if binding else confidence_of(corpus, layer)
        if layer == "head":
            return cls._of_options(None, corpus.head, head_options(corpus), known, confidence)
        return cls.of_column(labels_of(corpus, layer), known, confidence)

    @classmethod
    def of_column(cls, column: Column, known: Bools, confidence: Floats) -> "Evidence":
        """As `of_layer`. Where `_` is known, it is a label like any other."""
        labels = [UNKNOWN] * bool((known & ~column.known).any()) + column.take(known).values()
        return cls._of_options(labels, column.indices_in(labels), len(labels), known, confidence)

    @classmethod
    def _of_options(
        cls, labels: Sequence[str] | None, options: Ints, width: int, known: Bools, confidence: Floats
    ) -> "Evidence":
        sure, marked = np.flatnonzero(known & np.isnan(confidence)), np.flatnonzero(known & (confidence > 0))
        shape = len(options), width
        sources = {INPUT: vote_matrix(marked, options[marked], confidence[marked], shape)} if len(marked) else {}
        return cls(labels, vote_matrix(sure, options[sure], 1, shape), sources)

    def __bool__(self) -> bool:
        return bool(self.certain.nnz) or any(votes.nnz for votes in self.sources.values())

    def __or__(self, other: "Evidence") -> "Evidence":
        """Both bodies of evidence. Where both are certain of a word, the left one holds."""
        if self.labels is not None and other.labels is not None and list(self.labels) != list(other.labels):
            labels = sorted({*self.labels, *other.labels})
            return self.relabelled(labels) | other.relabelled(labels)
        certain = self.certain + scale_rows(other.certain, ~self.binding)
        return Evidence(self.labels, certain, {**self.sources, **other.sources}, {**self.trust, **other.trust})

    @property
    def binding(self) -> Bools:
        return np.diff(self.certain.indptr) > 0

    def relabelled(self, labels: Sequence[str]) -> "Evidence":
        """The same votes over other labels. Votes for a label that is not among them are dropped."""
        index = {label: position for position, label in enumerate(labels)}
        if self.labels == labels and len(index) == len(labels):
            return self
        new = np.array([index.get(label, -1) for label in self.labels or ()], np.int64)
        mapping = vote_matrix(np.flatnonzero(new >= 0), new[new >= 0], 1, (len(new), len(labels)))
        sources = {name: votes @ mapping for name, votes in self.sources.items()}
        return replace(self, labels=list(labels), certain=self.certain @ mapping, sources=sources)

    def pooled(self) -> Matrix:
        """The soft votes, summed over the sources by their trust."""
        total = sparse.csr_array(self.certain.shape, dtype=np.float32)
        for name, votes in self.sources.items():
            total = total + votes * np.float32(self.trust.get(name, 1))
        return total

    def votes(self) -> Votes:
        both = self.certain + scale_rows(self.pooled(), ~self.binding) if self.sources else self.certain
        both.sort_indices()
        options, weights = np.asarray(both.indices, np.int32), np.asarray(both.data, np.float32)
        return Votes(both.indptr.astype(np.int64), options, weights, self.binding)

    def support(self, source: str, chosen: Ints) -> Floats:
        """The weight that one source gave to each word's chosen option."""
        votes = self.sources[source]
        words = owners(votes.indptr)
        return np.bincount(words, votes.data * (votes.indices == chosen[words]), len(chosen))

    def origins(self, chosen: Ints, least: float = 0.1) -> Column:
        """The sources that voted for each word's chosen option, or `model` if none did."""
        origin = Column.unknown(len(chosen))
        for source in self.sources:
            joined = [source, *(f"{before},{source}" for before in origin.table[1:])]
            origin = (
                Column.of_labels(origin.codes, joined).where(self.support(source, chosen) >= least, origin).compact()
            )
        return origin.map(lambda names: MODEL if names == UNKNOWN else names)


def head_options(corpus: Corpus) -> int:
    """The width of a corpus's head evidence: the root, and every ID."""
    return int(np.diff(corpus.sentence_offsets).max(initial=0)) + 1


def heads_implied_by_relations(corpus: Corpus) -> Evidence:
    """A relation that is given without its head still says whether the word is the root."""
    loose, is_root = corpus.deprel.known & (corpus.head == NO_HEAD), corpus.deprel.isin("root")
    roots, others = np.flatnonzero(loose & is_root), np.flatnonzero(loose & ~is_root)
    heads, offsets = take_groups(corpus.sentence_offsets, corpus.sentence_of_word[others])
    words, options = np.append(roots, others[owners(offsets)]), np.append(np.zeros_like(roots), corpus.ids[heads])
    return Evidence(None, vote_matrix(words, options, 1, (len(loose), head_options(corpus))))


def type_members(corpus: Corpus) -> tuple[Ints, Matrix]:
    """Each word's type, in any case, and the matrix that sums rows of words into rows of types."""
    types = corpus.form.map(fold).codes
    return types, vote_matrix(types, np.arange(len(types)), 1, (types.max() + 1, len(types)))
