"""Training a model, layer by layer, on whatever evidence there is."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from ..corpus import Corpus
from ..corpus.arguments import ARGUMENT_RELATIONS, PairVotes, stated_pairs
from ..corpus.evidence import INPUT, Evidence
from ..corpus.faults import check_lengths
from ..corpus.layers import (
    ARGUMENTS,
    BUILT_IN_LAYERS,
    ENTITIES,
    FEATURE,
    NUMBER,
    confidence_of,
    feature_layers,
    given,
    without_drafts,
)
from ..corpus.witness import Relay, Witness
from ..learning.weights import Prior
from ..runtime import Runtime
from ..runtime.memory import return_freed_memory
from ..workspace.stages import NOT_KEPT, Stages
from . import settings
from .arguments import Arguments
from .draft import Draft
from .encoded import ENCODED_LAYERS, EncoderUse, EncoderVoter
from .fine_tagger import FineTagger
from .labeller import Labeller
from .lemmatizer import Lemmatizer
from .model import WORD_CLASS_TAGS, Component, first_draft
from .morphology import Morphology
from .number import NumberClues, number_templates
from .parser import Parser
from .tagger import Tagger
from .vocabulary import INDUCED, Vocabulary

_BYTES_A_WORD = 200  # About what learning a layer takes, and then frees.


@dataclass(frozen=True)
class Curriculum:
    """What to learn besides the CoNLL-U columns, entities and arguments, how, and what is known beforehand."""

    labels: Sequence[str] = ()  # MISC items.
    word_tags: Mapping[str, Sequence[str]] = field(default_factory=dict)
    only: Collection[str] | None = None  # The layers to learn, if not all that have evidence.
    relations: Sequence[str] = ARGUMENT_RELATIONS
    argument_prior: Prior = settings.ARGUMENT_PRIOR
    without: Collection[str] = ()  # Features of arguments and of number to leave out.
    usual_numbers: Sequence[Corpus] = ()
    encoder: EncoderUse | None = None
    stages: Stages = NOT_KEPT  # Where each component is kept once it is learned.


class _WithDrafts(Relay):
    """Adds a corpus's marked values, as soft evidence, to what another witness says."""

    def __init__(self, corpus: Corpus, witness: Witness) -> None:
        super().__init__(witness)
        self._corpus = corpus

    def evidence(self, layer: str, corpus: Corpus) -> Evidence | None:
        own, outside = Evidence.of_layer(self._corpus, layer), super().evidence(layer, corpus)
        return own if outside is None else own | outside

    def argument_votes(self) -> Mapping[str, PairVotes]:
        weights = np.nan_to_num(confidence_of(self._corpus, ARGUMENTS))
        return {INPUT: PairVotes.of_words(stated_pairs(self._corpus), weights), **super().argument_votes()}


def train_components(
    corpus: Corpus, vocabulary: Vocabulary, witness: Witness, curriculum: Curriculum, runtime: Runtime
) -> tuple[list[Component], Corpus]:
    """A component for each layer that has evidence, and the corpus annotated by them with that evidence's help."""
    check_lengths(corpus)
    layers = layers_to_learn(corpus, witness, curriculum)
    certain, informed = separate_drafts(corpus, witness, layers)
    disguise = settings.disguise(corpus.word_count, soft=certain is not corpus or bool(witness.layers()))
    draft = first_draft(certain, vocabulary, informed, disguise, keep_beliefs=ARGUMENTS in layers)
    components, draft = train_layers(draft, layers, curriculum, runtime)
    annotated = draft.corpus
    del draft
    return_freed_memory(_BYTES_A_WORD * corpus.word_count)
    return components, annotated


def layers_to_learn(corpus: Corpus, witness: Witness, curriculum: Curriculum) -> set[str]:
    named = [*BUILT_IN_LAYERS, *curriculum.labels]
    layers = {layer for layer in named if given(corpus, layer).any()} | {*feature_layers(corpus), *witness.layers()}
    if curriculum.only is None:
        return layers
    # Arguments that are asked for can be learned from trees.
    layers |= {ARGUMENTS} if "deprel" in layers else set()
    return {layer for layer in layers if layer.partition(":")[0] in curriculum.only}


def separate_drafts(corpus: Corpus, witness: Witness, layers: Collection[str]) -> tuple[Corpus, Witness]:
    """The corpus with just its certain values in these layers, and a witness that also votes for the rest."""
    certain = without_drafts(corpus, sorted({layer.partition(":")[0] for layer in layers}))
    return certain, witness if certain is corpus else _WithDrafts(corpus, witness)


def train_layers(
    draft: Draft, layers: Collection[str], curriculum: Curriculum, runtime: Runtime
) -> tuple[list[Component], Draft]:
    """Learn the layers in turn, on top of whatever the draft has already."""
    if curriculum.encoder and {"upos", "head", ENTITIES}.intersection(layers):
        return _train_with_encoder(draft, layers, curriculum.encoder, replace(curriculum, encoder=None), runtime)
    components: list[Component] = []
    tags: Sequence[str] = WORD_CLASS_TAGS
    stages = curriculum.stages
    if "upos" in layers:
        gold = given(draft.corpus, "upos").mean() > 0.5 and len(layers) > 1
        train_tagger = partial(Tagger.train, draft, curriculum.word_tags, runtime, with_mistakes=gold)
        # The mistakes come from other taggers, which are not kept.
        tagger, draft = train_tagger() if gold else _applied("tagger", Tagger, train_tagger, draft, stages, runtime)
        components.append(tagger)
        tags = tagger.classifier.labels
    if INDUCED in draft.items.atoms:
        fine_tagger, draft = FineTagger.induce(draft, runtime)
        components.append(fine_tagger)
        tags, layers = fine_tagger.classifier.labels, set(layers) - {"xpos"}
    if "head" in layers:
        parser, draft = _applied("parser", Parser, partial(Parser.train, draft, tags, runtime), draft, stages, runtime)
        components.append(parser)

    def add(component: Component | None) -> Draft:
        if component is None:
            return draft
        components.append(component)
        return component.apply(draft, runtime)

    if ARGUMENTS in layers:
        how = curriculum.relations, curriculum.without, curriculum.argument_prior
        arguments = _learned("arguments", Arguments, stages, draft, *how, runtime)
        draft = replace(add(arguments), beliefs=None)
    if features := sorted(layer for layer in layers if layer.startswith(FEATURE)):
        own_templates = {}
        if NUMBER in features and "relation" in draft.items.atoms:
            clues, draft = NumberClues.train(draft, curriculum.usual_numbers)
            components.append(clues)
            own_templates[NUMBER] = number_templates(curriculum.without)
        draft = add(_learned("features", Morphology, stages, draft, features, own_templates, runtime))
    labelled = [layer for layer in dict.fromkeys(("xpos", ENTITIES, *curriculum.labels)) if layer in layers]
    jobs = [partial(_learned, f"{layer} labels", Labeller, stages, draft, layer, runtime) for layer in labelled]
    for labeller in runtime.together(*jobs):
        draft = add(labeller)
    if "lemma" in layers:
        return_freed_memory(_BYTES_A_WORD * len(draft.items))  # What follows takes Python's memory, which is apart.
        draft = add(Lemmatizer.train(draft))
    return components, draft


def _learned(name: str, kind: Any, stages: Stages, *arguments: object) -> Any:
    """`kind.train(*arguments)`, unless an unfinished run has kept that component."""
    return stages.run(name, partial(kind.train, *arguments), kind.state, kind.from_state)


def _applied(
    name: str, kind: Any, train: Callable[[], tuple[Any, Draft]], draft: Draft, stages: Stages, runtime: Runtime
) -> tuple[Any, Draft]:
    """The same for a component whose training also annotates the draft."""
    if (component := stages.recall(name, kind.from_state)) is not None:
        return component, component.apply(draft, runtime)
    component, draft = train()
    stages.keep(name, component.state)
    return component, draft


def _train_with_encoder(
    draft: Draft, layers: Collection[str], use: EncoderUse, curriculum: Curriculum, runtime: Runtime
) -> tuple[list[Component], Draft]:
    """The usual learners go first, since they fill the evidence's gaps. Then they decode with the encoder's votes."""
    use.encoder.check(runtime)
    usual, taught = train_layers(draft, set(layers).intersection(ENCODED_LAYERS), curriculum, runtime)
    learned = {column for component in usual for column in component.columns}
    lesson = draft, taught.corpus, learned, use, runtime
    components = [_learned("encoder", EncoderVoter, curriculum.stages, *lesson), *usual] if usual else []
    for component in components:
        draft = component.apply(draft, runtime)
    later, draft = train_layers(draft, set(layers).difference(ENCODED_LAYERS), curriculum, runtime)
    return [*components, *later], draft
