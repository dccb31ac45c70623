"""Training a translator, from aligned text to tuned weights."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from ..alignment.linksets import take_pairs
from ..corpus import Column
from ..learning.word_classes import induce_classes
from ..runtime import Runtime
from ..runtime.arrays import Ints
from .advice import Adviser
from .decoder import Decoder
from .estimation import estimate_table
from .exchange import from_ngrams, from_phrase_pairs
from .joint import JointModel
from .kneser_ney import estimate_language_model
from .preparation import Material, Prepared, prepare
from .text import RESERVED, AlignedText, Sentences
from .translator import Translator
from .tuning import ROUNDS, starting_weights, tune
from .word_order import MAX_UNITS, OrderModel

ORDER = 5
_LEAST_TUNING = 50
_CLASSES, _CLASS_ORDER = 100, 6


@dataclass(frozen=True)
class Settings:
    order: int = ORDER
    rounds: int = ROUNDS
    fold_dev: bool = True  # Whether the tables count the tuning pairs too, once the weights are set.
    advisers: Mapping[str, Callable[[AlignedText, Runtime], Adviser]] = field(default_factory=dict)


def train_translator(material: Material, settings: Settings, runtime: Runtime) -> Translator:
    prepared = prepare(material, runtime)
    return tuned_translator(prepared, train_decoder(prepared, settings, runtime), settings, runtime)


def train_decoder(prepared: Prepared, settings: Settings, runtime: Runtime) -> Decoder:
    """All the models. None sees the pairs that will be tuned on."""
    apart = len(_tuning_pairs(prepared, settings)) or (prepared.has_dev and not settings.fold_dev)
    pairs = np.flatnonzero(~prepared.held_out) if apart else np.arange(len(prepared.text))
    text = prepared.text.take(pairs)
    classes = _word_classes(text, runtime)
    jobs: dict[str, Callable[[], Any]] = {
        **{name: partial(train, text, runtime) for name, train in settings.advisers.items()},
        **_counting(prepared, pairs, classes, settings.order),
        "joint": partial(JointModel.train, text, classes, runtime),
        "order": partial(OrderModel.train, text, runtime),
    }
    parts = _run(jobs, runtime, "Learning phrases and language models")
    advisers = {name: parts.pop(name) for name in settings.advisers}
    return Decoder(vocabulary=text.target_vocabulary, classes=classes, advisers=advisers, **parts)


def tuned_translator(prepared: Prepared, decoder: Decoder, settings: Settings, runtime: Runtime) -> Translator:
    """Tune the weights, and then count the tuning pairs too."""
    text, weights = prepared.text, starting_weights(decoder)
    if len(dev := text.take(_tuning_pairs(prepared, settings))):
        weights = tune(decoder, dev.source, dev.target, prepared.writing.pieces, runtime, settings.rounds)
        if settings.fold_dev:
            jobs = _counting(prepared, np.arange(len(text)), decoder.classes, settings.order)
            decoder = replace(decoder, **_run(jobs, runtime, "Adding the tuning pairs"))
    elif settings.rounds:
        runtime.progress.note(f"There are under {_LEAST_TUNING} pairs to tune on, so the weights are the usual ones.")
    return Translator(prepared.reading, text.source_vocabulary, decoder, weights, prepared.writing)


def _tuning_pairs(prepared: Prepared, settings: Settings) -> Ints:
    pairs = np.flatnonzero(prepared.held_out & (prepared.text.source.lengths <= MAX_UNITS))
    return pairs if settings.rounds > 0 and len(pairs) >= _LEAST_TUNING else pairs[:0]


def _counting(prepared: Prepared, pairs: Ints, classes: Ints, order: int) -> dict[str, Callable[[], Any]]:
    """The jobs that make the models of counts."""
    text, imported, given = prepared.text.take(pairs), prepared.phrase_pairs, prepared.language_model
    source, target = text.source_vocabulary, text.target_vocabulary
    by_class = Sentences(classes[text.target.ids], text.target.offsets)
    return {
        "table": partial(from_phrase_pairs, imported, source, target)
        if imported
        else partial(estimate_table, text, take_pairs(prepared.weak_links, pairs)),
        "words": partial(from_ngrams, given, target)
        if given
        else partial(estimate_language_model, text.target.followed_by(prepared.target_text), len(target), order),
        "class_model": partial(estimate_language_model, by_class, classes.max() + 1, _CLASS_ORDER),
    }


def _run(jobs: Mapping[str, Callable[[], Any]], runtime: Runtime, stage: str) -> dict[str, Any]:
    return dict(zip(jobs, runtime.together(*jobs.values(), stage=stage), strict=True))


def _word_classes(text: AlignedText, runtime: Runtime) -> Ints:
    words = text.target_vocabulary.words
    facts = Column.encode(
        [fact for word in words for fact in ("-" + word[-2:], str(word[:1].isupper() + 2 * word[:1].isdigit()))]
    )
    classes = induce_classes(text.target.ids, text.target.offsets, facts.codes.reshape(-1, 2), _CLASSES, runtime)
    classes = (classes + len(RESERVED)).astype(np.int32)
    # An unknown word is most like the words that were seen once.
    rare = classes[np.bincount(text.target.ids, minlength=len(words)) <= 1]
    classes[: len(RESERVED)] = np.bincount(rare).argmax(), *range(1, len(RESERVED))
    return classes
