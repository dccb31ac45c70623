"""Any other label for each word: XPOS, entities, or a MISC item that the user names."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..corpus import Column
from ..corpus.layers import ENTITIES, given
from ..corpus.spans import OUTSIDE, Span, spans_of, tags_of
from ..formats.model_file import State, require, require_labels
from ..learning.classifier import Classifier
from ..runtime import Runtime
from ..runtime.arrays import Floats
from . import settings, templates
from .draft import Draft
from .morphology import inflection_templates


@dataclass(frozen=True, eq=False)
class Labeller:
    layer: str
    classifier: Classifier

    @property
    def columns(self) -> Sequence[str]:
        return [self.layer]

    @classmethod
    def train(cls, draft: Draft, layer: str, runtime: Runtime) -> "Labeller | None":
        evidence, atoms = draft.evidence(layer), draft.items.atoms
        if not evidence:
            return None
        labels, tagged = evidence.labels or (), draft.corpus.upos.known.any()
        if layer != "xpos":
            chosen = templates.SPANS + templates.SPANS_WITH_TAGS * bool(tagged)
            chosen += templates.SPANS_WITH_TREES * ("relation" in atoms)
        elif tagged:
            chosen = inflection_templates(draft) + ["tag feats", "fine feats"] * ("feats" in atoms)
        else:
            chosen = templates.TAGS
        classifier = Classifier.train(
            *(draft.items, evidence.votes(), labels, chosen, runtime),
            stage=f"Learning {'entities' if layer == ENTITIES else layer}",
            chain=not (layer == "xpos" and tagged),
            schedule=settings.schedule(layer, len(draft.items), bool(evidence.sources)),
            noise=settings.noise(layer, training=True),
        )
        return cls(layer, classifier)

    @classmethod
    def from_state(cls, state: State) -> "Labeller":
        layer, classifier = state["layer"], Classifier.from_state(state["classifier"])
        require(require_labels([layer]) != ["head"], "heads are no labels")
        return cls(layer, classifier)

    def state(self) -> State:
        return {"layer": self.layer, "classifier": self.classifier.state()}

    def apply(self, draft: Draft, runtime: Runtime) -> Draft:
        if given(draft.corpus, self.layer).all():
            return draft
        labels = self.classifier.labels
        evidence = draft.evidence(self.layer).relabelled(labels)
        noise = settings.noise(self.layer, training=False)
        if self.layer != ENTITIES:
            shards = self.classifier.shards(draft.items, runtime, evidence.votes(), noise=noise)
            return draft.labelled(self.layer, labels, shards)
        probabilities = self.classifier.probabilities(draft.items, runtime, evidence.votes(), noise=noise)
        tags = _whole_spans(draft, labels, probabilities)
        chosen = tags.indices_in(labels)
        return draft.filled(ENTITIES, tags, probabilities[np.arange(len(tags)), chosen] * (chosen >= 0))


def _whole_spans(draft: Draft, labels: Sequence[str], probabilities: Floats) -> Column:
    """Well-formed tags: every span begins with `B-` and has one type, which is the given one if there is any."""
    types = sorted({label[2:] for label in labels if label != OUTSIDE})
    by_type = probabilities @ np.array([[label[2:] == kind for kind in types] for label in labels], np.float32)
    begins = probabilities @ np.array([label.startswith("B-") for label in labels], np.float32)
    inside = by_type.sum(axis=1)
    own = draft.corpus.attribute(ENTITIES)
    edges = np.where(inside < 0.5, 0, np.where(2 * begins > inside, 1, 2))
    edges = np.where(own.known, own.per_word(lambda tag: "OBI".find(tag[0]), int), edges)
    # A given `I-` needs a span to continue.
    edges[(edges == 0) & ~own.known & np.roll(own.known & (edges == 2) & (draft.corpus.ids > 1), -1)] = 1

    def typed(span: Span) -> Span:
        stated = [own[word][2:] for word in range(span.start, span.stop) if own.codes[word]]
        return span._replace(type=stated[0] if stated else types[by_type[span.start : span.stop].sum(axis=0).argmax()])

    found = spans_of(Column.of_labels(edges, [OUTSIDE, "B-?", "I-?"]), draft.corpus.sentence_offsets)
    return tags_of(map(typed, found), len(edges))
