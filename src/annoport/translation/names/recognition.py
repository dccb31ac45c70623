"""Finding names in the source: with our entity tagger, which measures better, or with the paper's ensemble."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ...annotation import Vocabulary
from ...annotation.labeller import Labeller
from ...annotation.model import first_draft
from ...corpus import Column, Corpus
from ...corpus.layers import ENTITIES
from ...corpus.spans import OUTSIDE, Span, spans_of
from ...corpus.witness import Witness
from ...formats.model_file import State
from ...runtime import InputError, Runtime
from ...runtime.arrays import Ints, offsets_of
from ..text import Source
from ..units import normalized
from .ensemble import Ensemble
from .gazetteer import Gazetteer

Method: TypeAlias = Literal["tagger", "ensemble"]

_MOST_TYPES = 30


@dataclass(frozen=True, eq=False, repr=False)
class Tagger:
    vocabulary: Vocabulary
    labeller: Labeller

    def state(self) -> State:
        return {"vocabulary": self.vocabulary.state(), "labeller": self.labeller.state()}

    def find(self, corpus: Corpus, gazetteer: Gazetteer) -> list[Span]:
        draft = self.labeller.apply(first_draft(corpus, self.vocabulary, Witness()), Runtime(1))
        return spans_of(draft.corpus.attribute(ENTITIES), corpus.sentence_offsets)


Recognizer: TypeAlias = Tagger | Ensemble


def train_recognizer(corpus: Corpus, method: Method, gazetteer: Gazetteer, runtime: Runtime) -> Recognizer:
    tags = corpus.attribute(ENTITIES)
    types = {tag[2:] for tag in tags.values() if tag != OUTSIDE}
    if not 0 < len(types) <= _MOST_TYPES:
        raise InputError(corpus.name, f"has {len(types)} types of name, but 1 to {_MOST_TYPES} are needed, as in B-PER")
    corpus = bare_words(corpus.form, corpus.sentence_offsets).with_attributes({ENTITIES: tags})
    if method == "ensemble":
        return Ensemble.train(corpus, gazetteer, runtime)
    vocabulary = Vocabulary.train(corpus, [], runtime)
    labeller = Labeller.train(first_draft(corpus, vocabulary, Witness()), ENTITIES, runtime)
    assert labeller
    return Tagger(vocabulary, labeller)


def restore_recognizer(state: State) -> Recognizer:
    if "labeller" not in state:
        return Ensemble.from_state(state)
    return Tagger(Vocabulary.from_state(state["vocabulary"]), Labeller.from_state(state["labeller"]))


def source_words(source: Source) -> tuple[Corpus, Ints]:
    """The words that the units came from, and each word's offsets among the units."""
    opens = np.diff(source.word_of, prepend=-1) != 0
    opens[source.offsets[source.offsets < len(opens)]] = True
    starts = np.flatnonzero(opens)
    forms = source.words.take(source.word_of[starts]).compact()
    return bare_words(forms, np.unique(offsets_of(opens)[source.offsets])), np.append(starts, len(opens))


def bare_words(forms: Column, offsets: Ints) -> Corpus:
    """Text as recognizers take it. Capitals are evidence, so only words that have none are normalized."""
    return Corpus.of_forms(forms.map(lambda word: normalized(word) if word == word.lower() else word), offsets)
