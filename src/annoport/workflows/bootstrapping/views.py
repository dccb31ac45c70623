"""A learner of one layer that sees some of the sources. The layers beneath it are learned just once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...annotation import Model, Tokenizer, Vocabulary, settings
from ...annotation.draft import Draft
from ...annotation.model import Component, first_draft
from ...annotation.training import Curriculum, layers_to_learn, separate_drafts, train_layers
from ...corpus import Corpus
from ...corpus.layers import SYNTAX_LAYERS, labels_of, with_labels
from ...projection import Projector
from ...runtime import AnnoportError, Runtime
from .layer import Layer


class Opinion(NamedTuple):
    model: Model
    corpus: Corpus  # The text, annotated with the view's translations at hand.


@dataclass(frozen=True, eq=False)
class Ground:
    """What all views and rounds share."""

    layer: Layer
    curriculum: Curriculum
    vocabulary: Vocabulary
    components: Sequence[Component]
    draft: Draft

    @classmethod
    def learn(
        cls,
        corpus: Corpus,
        layer: Layer,
        vocabulary: Vocabulary,
        projector: Projector,
        curriculum: Curriculum,
        runtime: Runtime,
    ) -> "Ground":
        beneath = (
            set() if "upos" in layer.columns else layers_to_learn(corpus, projector, curriculum) & {*SYNTAX_LAYERS}
        )
        certain, witness = separate_drafts(corpus, projector, beneath)
        disguise = settings.disguise(corpus.word_count, soft=bool(projector.sources))
        draft = first_draft(certain, vocabulary, witness, disguise, keep_beliefs=layer.name == "arguments")
        return cls(layer, curriculum, vocabulary, *train_layers(draft, beneath, curriculum, runtime))

    def opinion(self, labelled: Corpus, projector: Projector, runtime: Runtime, *, seed_only: bool) -> Opinion:
        """Learn the layer from the labelled words and, unless `seed_only`, from the projector's votes."""
        corpus = self.draft.corpus
        for item in self.layer.items():
            corpus = with_labels(corpus, item, labels_of(labelled, item))
        corpus = replace(corpus, head=labelled.head) if "head" in self.layer.columns else corpus
        projector = projector.seeing(projector.sources, corpus, [] if seed_only else self.layer.columns)
        layers = layers_to_learn(corpus, projector, replace(self.curriculum, only=self.layer.columns))
        certain, witness = separate_drafts(corpus, projector, layers)
        draft = replace(self.draft, corpus=certain, witness=witness)
        components, draft = train_layers(draft, layers, self.curriculum, runtime)
        model = Model(Tokenizer(), self.vocabulary, [*self.components, *components])
        if not set(self.layer.columns[-2:]).issubset(model.columns):
            where = " and ".join(["the target", *(source.name for source in projector.sources if not seed_only)])
            raise AnnoportError(f"{self.layer.name} cannot be learned from {where}; give some examples with --gold")
        return Opinion(model, draft.corpus)
