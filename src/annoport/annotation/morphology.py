"""Morphological features: a classifier for each feature, asked only about the tags that take it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..corpus import UNKNOWN, Column
from ..corpus.evidence import Votes
from ..corpus.frame import format_features, parse_items
from ..corpus.layers import FEATURE, NUMBER
from ..formats.model_file import State, require
from ..learning.classifier import Classifier
from ..learning.features import hash_column
from ..runtime import Runtime
from ..runtime.arrays import Bools, Floats, Ints
from . import settings, templates
from .draft import Draft

# A tag takes a feature if at least this share of the votes on its words give the feature a value.
_LEAST_SHARE = 0.005
_MOST_LEANING = 3.0


class _Feature(NamedTuple):
    tags: Sequence[int]  # Hashed.
    classifier: Classifier
    leanings: Sequence[float]  # A factor on each label's probability, if any.

    def predict(self, draft: Draft, layer: str, among: Bools, runtime: Runtime) -> tuple[Ints, Floats]:
        """The best label of each word `among` them, and its probability."""
        outside = draft.witness.evidence(layer, draft.corpus)
        votes = outside.relabelled(self.classifier.labels).votes() if outside else None
        noise = settings.noise("feats", training=False)
        probabilities = self.classifier.probabilities(draft.items, runtime, votes, among=among, noise=noise)
        best = (probabilities * np.array(self.leanings or 1, np.float32)).argmax(axis=1)
        return best, probabilities[np.arange(len(best)), best]


@dataclass(frozen=True, eq=False)
class Morphology:
    features: Mapping[str, _Feature]

    columns = ("feats",)

    @classmethod
    def train(
        cls, draft: Draft, layers: Sequence[str], own_templates: Mapping[str, Sequence[str]], runtime: Runtime
    ) -> "Morphology":
        tags, tag_of_word = _distinct_tags(draft)
        usual_templates = inflection_templates(draft)

        def learn(layer: str) -> _Feature | None:
            labels, votes, soft = _votes(draft, layer)
            takes = _tags_that_take(labels, votes, tag_of_word, len(tags))
            if not takes.any():
                return None
            classifier = Classifier.train(
                *(draft.items, votes, labels, own_templates.get(layer, usual_templates), runtime),
                stage=f"Learning {layer.removeprefix(FEATURE)}",
                among=takes[tag_of_word],
                schedule=settings.schedule("feats", len(draft.items), soft),
                noise=settings.noise("feats", training=True),
            )
            leanings = _toward_plural(labels, votes) if layer == NUMBER and soft else []
            return _Feature(tags[takes].tolist(), classifier, leanings)

        # Side by side, only those that share their templates, and so their large arrays.
        usual = [layer for layer in layers if layer not in own_templates]
        learned = dict(zip(usual, runtime.map(learn, usual), strict=True))
        learned |= {layer: learn(layer) for layer in layers if layer in own_templates}
        return cls({layer: feature for layer in layers if (feature := learned[layer])})

    @classmethod
    def from_state(cls, state: State) -> "Morphology":
        features = {}
        for layer, (tags, stored, *leanings) in state.items():
            features[layer] = _Feature(tags, Classifier.from_state(stored), leanings)
            require(len(leanings) in (0, len(stored["labels"])), "a feature's leanings do not fit its values")
        return cls(features)

    def state(self) -> State:
        return {layer: [own.tags, own.classifier.state(), *own.leanings] for layer, own in self.features.items()}

    def apply(self, draft: Draft, runtime: Runtime) -> Draft:
        bundles, confidence = Column.unknown(len(draft.items)), np.ones(len(draft.items), np.float32)
        distinct, tag_of_word = _distinct_tags(draft)
        for layer, feature in self.features.items():
            among = np.isin(distinct, feature.tags).take(tag_of_word)
            if among.any():
                best, chances = feature.predict(draft, layer, among, runtime)
                words = np.flatnonzero(among)
                confidence[words] *= chances
                bundles = _with_feature(bundles, layer.removeprefix(FEATURE), feature.classifier.labels, words, best)
        draft = draft.filled("feats", bundles, confidence)
        return draft.knowing({"feats": hash_column(draft.corpus.feats)})


def inflection_templates(draft: Draft) -> list[str]:
    return templates.INFLECTION + templates.AGREEMENT * ("relation" in draft.items.atoms)


def _distinct_tags(draft: Draft) -> tuple[Ints, Ints]:
    """The hashed tags, and each word's place among them."""
    tags = np.unique(draft.items.atoms["tag"])
    return tags, np.searchsorted(tags, draft.items.atoms["tag"]).astype(np.int32)


def _votes(draft: Draft, layer: str) -> tuple[Sequence[str], Votes, bool]:
    """The labels, their votes, and whether any are soft. The evidence itself is too large to keep while learning."""
    evidence = draft.evidence(layer)
    return evidence.labels or (), evidence.votes(), bool(evidence.sources)


def _tags_that_take(labels: Sequence[str], votes: Votes, tag_of_word: Ints, tags: int) -> Bools:
    valued = np.array([label != UNKNOWN for label in labels], bool)[votes.options]
    voters = np.repeat(tag_of_word, np.diff(votes.offsets))
    with_value, total = (np.bincount(voters, votes.weights * chosen, tags) for chosen in (valued, 1))
    return with_value > _LEAST_SHARE * total


def _toward_plural(labels: Sequence[str], votes: Votes) -> list[float]:
    """Halfway to equal priors. Noisy votes make a learner shy of the rarer number, which this undoes."""
    totals = dict(zip(labels, np.bincount(votes.options, votes.weights, len(labels)).tolist(), strict=True))
    factor = min(((totals.get("Sing", 0) + 1) / (totals.get("Plur", 0) + 1)) ** 0.5, _MOST_LEANING)
    return [factor if label == "Plur" else 1.0 for label in labels]


def _with_feature(bundles: Column, name: str, labels: Sequence[str], words: Ints, values: Ints) -> Column:
    labels = [UNKNOWN, *labels]
    pairs = bundles.codes * np.int64(len(labels))
    pairs[words] += values + 1
    spelled = [UNKNOWN] * (len(bundles.table) * len(labels))
    for pair in np.flatnonzero(np.bincount(pairs)).tolist():
        bundle, value = bundles.table[pair // len(labels)], labels[pair % len(labels)]
        spelled[pair] = bundle if value == UNKNOWN else format_features(parse_items(bundle) | {name: value})
    return Column.of_labels(pairs, spelled)
