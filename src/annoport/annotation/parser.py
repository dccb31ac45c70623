"""The dependency parser: heads first, and then their relations."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..corpus import NO_HEAD
from ..corpus.evidence import Evidence, heads_implied_by_relations
from ..corpus.layers import confidence_of
from ..corpus.universal import base_relation
from ..formats.model_file import State, require
from ..learning.calibration import calibrated
from ..learning.classifier import Classifier
from ..learning.features import hash_strings
from ..learning.trees import TreeInput, TreeModel, TreeTemplates
from ..learning.trees.scoring import CLASSES
from ..runtime import Runtime
from ..runtime.arrays import Bools, Floats, Ints
from . import settings, templates
from .draft import Draft
from .punctuation import with_punctuation_by_rule
from .structure import with_relation_atoms, with_tree_atoms

ROOT = "root"
# With fewer certain examples than this, the rule attaches punctuation better than a parser that learned from votes.
_LEAST_GOLD_MARKS = 100
_WORDS_FOR_SECOND_REFINEMENT = 50_000  # With less gold than this, it costs time and gains nothing.
_LANDMARKS = ("VERB", "PUNCT", "CCONJ")
_MARKING = ("ADP", "CCONJ", "PART", "SCONJ")
_MINOR = (*_MARKING, "AUX", "DET")
# UD gives a head at most one dependent from each of these groups.
_SINGLE = (("nsubj", "csubj"), ("obj",))


@dataclass(frozen=True, eq=False)
class Parser:
    tags: Sequence[str]
    heads: TreeModel
    relations: Classifier | None
    punctuation_by_rule: bool
    head_calibration: Sequence[float]
    relation_calibration: Sequence[float]  # Over the relation's probability, and its head's confidence.

    columns = ("head", "deprel")

    @classmethod
    def train(
        cls, draft: Draft, tags: Sequence[str], runtime: Runtime, *, delexicalized: bool = False
    ) -> tuple["Parser", Draft]:
        """A `delexicalized` parser sees only tags. It is meant for other languages, so it learns even gold loosely."""
        chosen = templates.without_words if delexicalized else list
        evidence = _head_evidence(draft)
        soft = bool(evidence.sources) or delexicalized
        tags = list(tags)[: CLASSES - 2]

        def numbers(group: Sequence[str]) -> list[int]:
            return [tags.index(tag) for tag in group if tag in tags]

        affinity = np.zeros((CLASSES, CLASSES), np.float32)
        if (prior := draft.witness.tag_affinity(tags)) is not None:
            affinity[: len(tags), [*range(len(tags)), CLASSES - 1]] = prior
        coarse, fine, context = (chosen(stage) for stage in templates.TREES)
        heads = TreeModel.train(
            _tree_input(draft, tags),
            evidence.votes(),
            TreeTemplates(
                *(coarse, fine, context),
                numbers(_LANDMARKS),
                numbers(_MINOR),
                numbers(_MARKING),
                2 if not soft and len(draft.items) > _WORDS_FOR_SECOND_REFINEMENT else 1,
            ),
            runtime,
            stage="Learning trees",
            schedule=settings.schedule("head", len(draft.items), soft),
            noise=settings.noise("head", training=True),
            affinity=affinity,
        )
        marks, free = draft.corpus.upos.isin("PUNCT"), ~evidence.binding
        by_rule = delexicalized or (soft and int(np.count_nonzero(marks & ~free)) < _LEAST_GOLD_MARKS)
        parser = cls(tags, heads, None, by_rule, *(settings.calibration(layer, soft) for layer in ("head", "deprel")))
        draft = parser._attach(draft, evidence, runtime)
        # A copy of the heads' model lacks its unpacked weights, which are large and not needed again here.
        parser = replace(
            parser, heads=replace(heads), relations=_learn_relations(draft, chosen(templates.RELATIONS), runtime)
        )
        return parser, parser._relate(draft, free, runtime)

    @classmethod
    def from_state(cls, state: State) -> "Parser":
        parts: State = {
            "tags": state["tags"][: CLASSES - 2],
            "heads": TreeModel.from_state(state["heads"]),
            "relations": state["relations"] and Classifier.from_state(state["relations"]),
        }
        sizes = len(state["head_calibration"]), len(state["relation_calibration"])
        require(sizes == (2, 3), "a calibration is malformed")
        return cls(**state | parts)

    def state(self) -> State:
        return vars(self) | {"heads": self.heads.state(), "relations": self.relations and self.relations.state()}

    def apply(self, draft: Draft, runtime: Runtime) -> Draft:
        evidence = _head_evidence(draft)
        return self._relate(self._attach(draft, evidence, runtime), ~evidence.binding, runtime)

    def _attach(self, draft: Draft, evidence: Evidence, runtime: Runtime) -> Draft:
        words = _tree_input(draft, self.tags)
        if (draft.corpus.head == NO_HEAD).any():
            noise = settings.noise("head", training=False)
            options, chances = self.heads.parse(words, evidence.votes(), runtime, noise=noise, stage="Parsing")
            draft = draft.believing("head", options, chances)
            heads, confidence = options[:, 0], calibrated(self.head_calibration, chances[:, 0])
            draft = draft.filled("head", heads, confidence, evidence.origins(heads) if evidence.sources else None)
        classes, chosen = words.classes, self.heads.templates
        minor = np.isin(classes, chosen.minor) | (draft.items.atoms["tag"] == hash_strings(["PUNCT"]))
        return with_tree_atoms(draft, classes, np.isin(classes, chosen.marking), minor)

    def _relate(self, draft: Draft, free: Bools, runtime: Runtime) -> Draft:
        corpus = draft.corpus
        if not corpus.deprel.known.all():
            labels = [*(self.relations.labels if self.relations else ["dep"]), ROOT]
            attached, roots = np.nan_to_num(confidence_of(corpus, "head"), nan=1), corpus.head == 0
            draft = draft.labelled(
                "deprel",
                labels,
                self._relation_shards(draft, labels, runtime),
                lambda own: np.where(roots, attached, calibrated(self.relation_calibration, own, attached)),
            )
        if self.punctuation_by_rule:
            draft = replace(draft, corpus=with_punctuation_by_rule(draft.corpus, free))
        return with_relation_atoms(draft)

    def _relation_shards(self, draft: Draft, labels: Sequence[str], runtime: Runtime) -> Iterator[tuple[slice, Floats]]:
        """The probabilities of the labels, of which the root's is the last."""
        heads, roots, given = draft.corpus.head_words(), draft.corpus.head == 0, draft.corpus.deprel.known
        shards: Iterable[tuple[slice, Floats]]
        if self.relations is None:
            shards = [(slice(None), np.full((len(heads), 1), 0.01))]
        else:
            votes = draft.evidence("deprel").relabelled(self.relations.labels).votes()
            shards = self.relations.shards(draft.items, runtime, votes, noise=settings.noise("deprel", training=False))
        for words, others in shards:
            probabilities = np.empty((len(others), len(labels)), np.float32)
            probabilities[:, :-1], probabilities[:, -1] = others, -2  # Below even what `_keep_single` rules out.
            probabilities[roots[words]] = np.arange(len(labels)) == len(labels) - 1
            _keep_single(probabilities, labels, heads[words], given[words])
            yield words, probabilities


def _tree_input(draft: Draft, tags: Sequence[str]) -> TreeInput:
    """The words with their tags' numbers. All tags past those listed share the next number."""
    classes, own = np.full(len(draft.items), len(tags), np.int32), draft.items.atoms["tag"]
    for number, hashed in enumerate(hash_strings(tags)):
        classes[own == hashed] = number
    return TreeInput(draft.items, classes)


def _head_evidence(draft: Draft) -> Evidence:
    return draft.evidence("head") | heads_implied_by_relations(draft.corpus)


def _learn_relations(draft: Draft, features: Sequence[str], runtime: Runtime) -> Classifier | None:
    evidence = draft.evidence("deprel")
    labels = [label for label in evidence.labels or () if label != ROOT]
    if not labels:
        return None
    return Classifier.train(
        *(draft.items, evidence.relabelled(labels).votes(), labels, features, runtime),
        stage="Learning relations",
        among=draft.corpus.head > 0,
        schedule=settings.schedule("deprel", len(draft.items), bool(evidence.sources)),
        noise=settings.noise("deprel", training=True),
    )


def _keep_single(probabilities: Floats, labels: Sequence[str], heads: Ints, given: Ints) -> None:
    """Where a head would get two subjects or objects, take that choice from all but the surest."""
    for group in _SINGLE:
        members = np.array([base_relation(label) in group and "outer" not in label for label in labels])
        words = np.flatnonzero(members[probabilities.argmax(axis=1)])
        words = words[np.lexsort((-probabilities[words].max(axis=1), heads[words]))]
        beaten = words[1:][heads[words[1:]] == heads[words[:-1]]]
        probabilities[np.ix_(beaten[~given[beaten]], members)] = -1
