"""Finding names in the source: with our entity tagger, which measures better, or with the paper's ensemble."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ...annotation import Model, Vocabulary
from ...annotation.labeller import Labeller
from ...annotation.model import ENGLISH, first_draft
from ...corpus import Column, Corpus
from ...corpus.layers import ENTITIES
from ...corpus.spans import OUTSIDE, Span, spans_of, tags_of
from ...corpus.witness import Witness
from ...formats.gazetteer import UNTYPED
from ...formats.model_file import State
from ...runtime import InputError, Runtime
from ...runtime.arrays import Ints, group_sums, offsets_of
from ..clitics import JOIN
from ..text import AlignedText, Source
from ..units import normalized
from .ensemble import Ensemble
from .gazetteer import Gazetteer
from .spelling import linked_runs

Method: TypeAlias = Literal["tagger", "ensemble"]

_MOST_WORDS, _MOST_CAPITALIZED_WORDS = 200_000, 60_000
_FEWEST_NAMES, _LONGEST_NAME, _MOST_TYPES = 20, 8, 30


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


def projected_names(
    text: AlignedText, english: bool, transliterated: Collection[str], runtime: Runtime
) -> Corpus | None:
    """A sample of the source with the target's names carried over the links; None if there are too few.

    In English they are found and typed by the built-in model. Elsewhere they are the capitalized transliterations.
    """
    words = text.target_vocabulary.words
    capitalized = np.array([word[0].isupper() and len(word) > 1 for word in words])
    pairs = runtime.random("projected names").permutation(len(text))
    named = group_sums(capitalized[text.target.ids], text.target.offsets)[pairs] > 0
    lengths = text.target.lengths[pairs]
    fits = (np.cumsum(lengths) <= _MOST_WORDS) & (np.cumsum(lengths * named) <= _MOST_CAPITALIZED_WORDS)
    # The sentences with capitals go first, since only they need annotating.
    sample, count = text.take(np.append(pairs[fits & named], pairs[fits & ~named])), np.count_nonzero(fits & named)
    if count < _FEWEST_NAMES:
        return None
    offsets = sample.target.offsets[: count + 1]
    forms = Column.of_labels(sample.target.ids[: offsets[-1]], words).compact().map(lambda w: w.strip(JOIN) or w)
    if english:
        tags = Model.load(ENGLISH).apply(Corpus.of_forms(forms, offsets), runtime).attribute(ENTITIES)
    else:
        tags = forms.map(lambda word: f"I-{UNTYPED}" if word.istitle() and word.lower() in transliterated else OUTSIDE)
    corpus, unit_offsets = source_words(sample.source)
    ours, theirs = sample.linked
    starts, stops = linked_runs(theirs, np.searchsorted(unit_offsets, ours, "right") - 1, len(sample.target.ids))
    names, taken = [], np.zeros(corpus.word_count, bool)
    for first, last, kind in spans_of(tags, offsets):
        stop = stops[first:last].max()
        start = starts[first:last][stops[first:last] > 0].min(initial=stop)
        if 0 < stop - start <= _LONGEST_NAME and not taken[start:stop].any():
            taken[start:stop] = True
            names.append(Span(start, stop, kind))
    return corpus.with_attributes({ENTITIES: tags_of(names, len(taken))}) if len(names) >= _FEWEST_NAMES else None


def bare_words(forms: Column, offsets: Ints) -> Corpus:
    """Text as recognizers take it. Capitals are evidence, so only words that have none are normalized."""
    return Corpus.of_forms(forms.map(lambda word: normalized(word) if word == word.lower() else word), offsets)
