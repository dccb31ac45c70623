"""Why a word has its label: what each translation voted for, and how the word is labelled elsewhere."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...corpus import UNKNOWN, Column, Corpus
from ...corpus.column import fold
from ...corpus.layers import ARGUMENTS, FEATURE, labels_of, origin_mark
from ...runtime.arrays import Ints
from .evidence import projector_of
from .labelling import word_at
from .sheet import Sheet

_LEAST_WEIGHT, _MOST_LISTED = 0.02, 4


class Counterpart(NamedTuple):
    source: str
    form: str
    label: str
    weight: float


class Vote(NamedTuple):
    source: str
    label: str
    weight: float


class Explanation(NamedTuple):
    origins: list[str]  # Who voted for the value when it was drafted.
    votes: list[Vote]  # From the links as they now are.
    counterparts: list[Counterpart]
    elsewhere: list[tuple[str, int]]  # The commonest labels of the same word in the whole text.


@dataclass(frozen=True, eq=False)
class Explainer:
    corpus: Corpus

    def explain(self, sheet: Sheet, id_: int, layer: str) -> Explanation:
        word = word_at(sheet.sentence, id_)
        counterparts = [
            Counterpart(one.name, one.corpus.form[i], _shown_label(one.corpus, i, layer), weight)
            for one in sheet.translations
            for (i, j), weight in sorted(one.cells.items(), key=lambda cell: -cell[1])
            if j == id_ - 1 and weight >= _LEAST_WEIGHT
        ]
        origins = word.value(origin_mark(layer))
        return Explanation(
            [] if origins == UNKNOWN else origins.split(","),
            sorted(_votes(sheet, id_ - 1, layer), key=lambda vote: -vote.weight),
            counterparts,
            [] if layer == ARGUMENTS else self._elsewhere(word.form, layer),
        )

    @cached_property
    def _types(self) -> Column:
        return self.corpus.form.map(fold)

    @cached_property
    def _heads(self) -> Ints:
        return self.corpus.head_words()

    def _elsewhere(self, form: str, layer: str) -> list[tuple[str, int]]:
        """Heads are told by their tags and sides."""
        if fold(form) not in self._types.table:
            return []
        words = np.flatnonzero(self._types.codes == self._types.table.index(fold(form)))
        if layer != "head":
            return Counter(labels_of(self.corpus, layer).take(words).strings()).most_common(_MOST_LISTED)
        words = words[self._heads[words] >= 0]
        heads = self._heads[words]
        kinds = Counter(zip(self.corpus.upos.take(heads).strings(), (heads < words).tolist(), strict=True))
        return [
            (f"{'an earlier' if back else 'a later'} {tag}", n) for (tag, back), n in kinds.most_common(_MOST_LISTED)
        ]


def _votes(sheet: Sheet, position: int, layer: str) -> Iterator[Vote]:
    """Lemmas are not voted on in one sentence, and arguments follow the tree."""
    if layer in ("lemma", ARGUMENTS) or (projector := projector_of(sheet, [layer])) is None:
        return
    for part in projector.layers()[1:] if layer == "feats" else [layer]:
        if (evidence := projector.evidence(part, sheet.corpus)) is None:
            continue
        prefix = f"{part.removeprefix(FEATURE)}=" * (part != layer)
        for name, matrix in evidence.sources.items():
            own = slice(*matrix.indptr[position : position + 2])
            for option, weight in zip(matrix.indices[own].tolist(), matrix.data[own].tolist(), strict=True):
                label = _head_name(sheet.corpus, option) if evidence.labels is None else evidence.labels[option]
                if weight >= _LEAST_WEIGHT and label != UNKNOWN:
                    yield Vote(name, prefix + label, min(weight, 1))


def _shown_label(corpus: Corpus, word: int, layer: str) -> str:
    if layer in ("head", ARGUMENTS):
        head = corpus.head_words()[word]
        return corpus.deprel[word] + f" of {corpus.form[head]}" * bool(head >= 0)
    return labels_of(corpus, layer)[word]


def _head_name(sentence: Corpus, id_: int) -> str:
    return f"{id_} {sentence.form[id_ - 1]}" if id_ else "root"
