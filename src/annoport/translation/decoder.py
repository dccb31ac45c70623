"""The models that score a translation, and the search for the best ones in a batch of sentences."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..formats.model_file import State, require, require_array
from ..runtime.arrays import Bools, Floats, Ints, offsets_of, take_groups
from .advice import Adviser, Offer
from .extraction import anchors
from .hypotheses import (
    ANCHOR,
    CLASS_STATE,
    DYNAMIC,
    FIELDS,
    LAST,
    OPTION,
    THIRD,
    WORD_STATE,
    Choices,
    Models,
    estimate_options,
)
from .joint import JointModel
from .language_model import SENTENCE_START, LanguageModel
from .options import Scored, feature_names, gather_options
from .paths import best_paths
from .search import Limits, search
from .table import PhraseTable
from .text import END, START, UNSEEN, Sentences, Source, Vocabulary
from .word_order import OrderModel

BEAM, DISTORTION_LIMIT = 50, 12
BATCH = 2000  # Units.
_POPS_PER_KEPT = 3
_MARGIN = 6.0


def limits_of(beam: int = BEAM, distortion: int = DISTORTION_LIMIT, wanted: int = 1) -> Limits:
    """A list of `wanted` translations needs hypotheses that fall further behind."""
    margin = _MARGIN * (beam / BEAM) ** 0.25 * (1 + math.log(wanted))
    return Limits(beam, _POPS_PER_KEPT * beam, margin, distortion)


class Batch(NamedTuple):
    """Sentences with all that the search needs and that the weights do not change."""

    scored: Scored
    bounds: Ints  # Each sentence's options.
    spans: Ints
    words: Ints
    contexts: list[Floats]
    orders: list[Floats]
    opens: Bools  # False for the later pieces of a long sentence.
    closes: Bools


class Found(NamedTuple):
    """Translations, by sentence and then the best first."""

    offsets: Ints  # Each sentence's translations.
    steps: Sentences  # Each translation's options.
    features: Floats

    def words(self, batch: Batch) -> Sentences:
        options = batch.scored.options
        items, offsets = take_groups(options.word_offsets, self.steps.ids)
        return Sentences(options.words[items], offsets[self.steps.offsets])


@dataclass(frozen=True, eq=False, repr=False)
class Decoder:
    vocabulary: Vocabulary  # Of the target.
    table: PhraseTable
    words: LanguageModel
    classes: Ints  # Of each target word. The reserved words keep their numbers.
    class_model: LanguageModel
    joint: JointModel
    order: OrderModel
    advisers: Mapping[str, Adviser]

    @classmethod
    def restore(
        cls, state: State, source: Vocabulary, target: Vocabulary, advisers: Mapping[str, Adviser]
    ) -> "Decoder":
        classes = require_array(state["classes"], np.int32, len(target), below=len(target) + 1000)
        require(classes[END] == END, "the word classes are malformed")
        return cls(
            target,
            PhraseTable.restore(state["table"], len(source), len(target)),
            LanguageModel.restore(state["words"], len(target)),
            classes,
            LanguageModel.restore(state["class_model"], classes.max() + 1),
            JointModel.restore(state["joint"], len(source), len(target)),
            OrderModel.restore(state["order"], len(source)),
            advisers,
        )

    def state(self) -> State:
        parts = ("table", "words", "class_model", "joint", "order")
        return {name: getattr(self, name).state() for name in parts} | {"classes": self.classes}

    @property
    def features(self) -> list[str]:
        return [*DYNAMIC, *feature_names(self.advisers)]

    def prepare(
        self,
        source: Source,
        tokenize: Callable[[str], list[str]],
        marked: Sequence[Offer] = (),
        edges: tuple[Bools, Bools] | None = None,
    ) -> Batch:
        """Sentences must have from 1 to `MAX_UNITS` units. `edges` tells which of them open and close a whole one."""
        scored = gather_options(source, self.table, self.vocabulary, self.advisers, marked, tokenize)
        options = scored.options
        ids = np.where(options.words < len(self.vocabulary), options.words, UNSEEN)
        anchor = anchors(options.word_offsets, options.link_offsets, options.links, options.start, True)
        firsts, lasts = options.word_offsets[:-1], options.word_offsets[1:]
        return Batch(
            scored,
            np.searchsorted(options.sentence, np.arange(len(source) + 1)),
            np.column_stack([options.start, options.stop, firsts, lasts, anchor[firsts]]),
            np.column_stack([ids, self.classes[ids], self.joint.target_ranks[ids], anchor]).astype(np.int32),
            np.split(self.joint.contexts(source), source.offsets[1:-1]),
            self.order.scores(source),
            *(edges or np.ones((2, len(source)), bool)),
        )

    def decode(self, batch: Batch, weights: Floats, limits: Limits, wanted: int = 1) -> Found:
        options, features, orientations = batch.scored
        weights = weights.astype(np.float32)
        models = Models(*self.words, *self.class_model, self.joint.target, weights[: len(DYNAMIC)])
        scores = np.einsum("of,f->o", features, weights[len(DYNAMIC) :])
        openings = np.zeros((2, FIELDS), np.int64)
        openings[:, ANCHOR] = -1
        openings[1, [WORD_STATE, CLASS_STATE]], openings[1, LAST : THIRD + 1] = SENTENCE_START, START
        steps, lengths, dynamic = [], [], []
        for sentence, (contexts, order) in enumerate(zip(batch.contexts, batch.orders, strict=True)):
            own, size = slice(*batch.bounds[sentence : sentence + 2]), len(contexts)
            choices = Choices(batch.spans[own], batch.words, scores[own], orientations[own], contexts, order)
            closing = np.array([[END, END, END, size]], np.int32)[: int(batch.closes[sentence])]
            opening = openings[int(batch.opens[sentence])]
            states, values, final = search(
                models, choices, *estimate_options(models, choices), opening, closing, limits
            )
            paths = best_paths(states, values, final, choices.spans, options.words, size, wanted)[:, ::-1]
            hypotheses = paths[paths > 0]
            steps.append(states[hypotheses, OPTION] + own.start)
            lengths.append((paths > 0).sum(axis=1))
            dynamic.append(values[hypotheses, : len(DYNAMIC)])
        taken = Sentences(np.concatenate(steps), offsets_of(np.concatenate(lengths)))
        by_step = np.concatenate([np.concatenate(dynamic), features[taken.ids]], axis=1)
        return Found(offsets_of(list(map(len, lengths))), taken, np.add.reduceat(by_step, taken.offsets[:-1]))
