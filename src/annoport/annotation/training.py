"""Training a model, layer by layer, on whatever evidence there is."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ..corpus import Corpus
from ..corpus.evidence import Evidence
from ..corpus.layers import COLUMN_LAYERS, ENTITIES, FEATURE, confidence_of, erase, feature_layers, given
from ..corpus.witness import Witness
from ..runtime import Runtime
from . import settings
from .draft import Draft
from .labeller import Labeller
from .lemmatizer import Lemmatizer
from .model import WORD_CLASS_TAGS, Component, first_draft
from .morphology import Morphology
from .parser import Parser
from .structure import check_lengths
from .tagger import Tagger
from .vocabulary import Vocabulary


@dataclass(frozen=True)
class Curriculum:
    """What to learn besides the CoNLL-U columns and entities, and what is known beforehand."""

    labels: Sequence[str] = ()  # MISC items.
    word_tags: Mapping[str, Sequence[str]] = field(default_factory=dict)
    only: Collection[str] | None = None  # The layers to learn, if not all that have evidence.


class _WithDrafts(Witness):
    """Adds a corpus's marked values, as soft evidence, to what another witness says."""

    def __init__(self, corpus: Corpus, witness: Witness) -> None:
        self._corpus, self._witness = corpus, witness
        self.tag_affinity = witness.tag_affinity  # type: ignore[method-assign]

    def evidence(self, layer: str, corpus: Corpus) -> Evidence | None:
        own, outside = Evidence.of_layer(self._corpus, layer), self._witness.evidence(layer, corpus)
        return own if outside is None else own | outside


def train_components(
    corpus: Corpus, vocabulary: Vocabulary, witness: Witness, curriculum: Curriculum, runtime: Runtime
) -> tuple[list[Component], Corpus]:
    """A component for each layer that has evidence, and the corpus annotated by them with that evidence's help."""
    check_lengths(corpus)
    named = [*COLUMN_LAYERS, ENTITIES, *curriculum.labels]
    layers = {layer for layer in named if given(corpus, layer).any()} | {*feature_layers(corpus), *witness.layers()}
    if curriculum.only is not None:
        layers = {layer for layer in layers if layer.partition(":")[0] in curriculum.only}
    certain = corpus
    for layer in layers.intersection(named):
        if (marked := ~np.isnan(confidence_of(corpus, layer))).any():
            certain = erase(certain, layer, marked)
    disguise = settings.disguise(corpus.word_count, soft=certain is not corpus or bool(witness.layers()))
    draft = first_draft(certain, vocabulary, witness if certain is corpus else _WithDrafts(corpus, witness), disguise)

    components: list[Component] = []
    tags: Sequence[str] = WORD_CLASS_TAGS
    if "upos" in layers:
        gold = given(certain, "upos").mean() > 0.5 and len(layers) > 1
        tagger, draft = Tagger.train(draft, curriculum.word_tags, runtime, with_mistakes=gold)
        components.append(tagger)
        tags = tagger.classifier.labels
    if "head" in layers:
        parser, draft = Parser.train(draft, tags, runtime)
        components.append(parser)

    def add(component: Component | None) -> Draft:
        if component is None:
            return draft
        components.append(component)
        return component.apply(draft, runtime)

    if features := sorted(layer for layer in layers if layer.startswith(FEATURE)):
        draft = add(Morphology.train(draft, features, runtime))
    labelled = [layer for layer in dict.fromkeys(("xpos", ENTITIES, *curriculum.labels)) if layer in layers]
    for labeller in list(runtime.map(partial(Labeller.train, draft, runtime=runtime), labelled)):
        draft = add(labeller)
    if "lemma" in layers:
        draft = add(Lemmatizer.train(draft))
    return components, draft.corpus
