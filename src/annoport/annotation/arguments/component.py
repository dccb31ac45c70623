"""A maximum-entropy classifier of verb and word pairs, with translations at hand or on the target alone."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...corpus import UNKNOWN, Column
from ...corpus.arguments import UNLABELLED, Pairs, PairVotes, with_arguments
from ...corpus.evidence import Evidence
from ...corpus.layers import ARGUMENTS, given
from ...formats.model_file import State, require
from ...learning.classifier import Classifier
from ...learning.weights import Prior
from ...runtime import Runtime
from ...runtime.arrays import Floats, Ints
from .. import settings
from ..draft import Draft
from .candidates import Candidates
from .features import FEATURE_GROUPS, JOINT, PARSER, VOTES, pair_items, templates
from .frames import joint_probabilities, slots_of, without_rivals
from .voters import own_votes, parser_votes

# A tag is that of verbs, or of arguments, if its words are so at least this often against those of the likeliest tag.
_LEAST_VERBAL, _LEAST_NOMINAL = 0.3, 0.05
_LINKED_VERB = 0.5
_SHARING = 0.01
# Every wrong link casts votes for "no argument", so in training those count for less.
_WEIGHT_OF_NONE = 0.3
# The classifier learned from the parser, and both from the sources, so each one's log-odds count in part.
_SHARE_OF_ODDS = {1: 1.0, 2: 0.6, 3: 0.45}
# None may veto the others: the classifier is sure of too much, such as that no clause is an argument.
_FLOORS = {"classifier": 0.08, PARSER: 0.02, VOTES: 0.1}
_LEAST_PROBABILITY = 0.27  # Projection misses more arguments than it invents, so its learners are too shy.


@dataclass(frozen=True, eq=False)
class Arguments:
    relations: Sequence[str]
    verb_tags: Sequence[int]  # Hashed, as are the next.
    word_tags: Sequence[int]
    groups: Sequence[str]  # The feature groups in use.
    shared: bool  # Whether a word may be an argument of several verbs.
    alone: Classifier
    # With the sources' features too. It adds nothing to a parser, and a stored model has no translations.
    beside_sources: Classifier | None = None

    columns = (ARGUMENTS,)

    @classmethod
    def train(
        cls, draft: Draft, relations: Sequence[str], without: Collection[str], prior: Prior, runtime: Runtime
    ) -> "Arguments | None":
        """`without` names the feature groups to leave out."""
        own, voters = own_votes(draft.corpus, relations), dict(draft.witness.argument_votes())
        taught = Pairs.concatenate([own.pairs, *(votes.pairs for votes in voters.values())])
        if not len(taught.word):
            return None
        without = {*without, *[PARSER] * ("relation" not in draft.items.atoms)}
        if PARSER not in without and any(len(votes.pairs.word) for votes in voters.values()):
            voters[PARSER] = parser_votes(draft, relations)
        tags = draft.items.atoms["tag"]
        verb_tags = _usual_tags(tags, taught.verb, taught.confidence, _LEAST_VERBAL)
        word_tags = _usual_tags(tags, taught.word, taught.confidence, _LEAST_NOMINAL)
        names = set(taught.label.values())
        labels = [UNKNOWN, *sorted((names - {UNLABELLED}) or names)]
        pairs = _candidates(draft, verb_tags, word_tags, own, voters)
        evidence = pairs.evidence(labels, own, voters)
        votes = evidence.votes()
        votes.weights[votes.options == 0] *= _WEIGHT_OF_NONE

        def learn(sources: int) -> Classifier:
            return Classifier.train(
                *(pair_items(draft, pairs, with_sources=sources > 0), votes, labels),
                *(templates(sources, without), runtime),
                stage="Learning arguments" + " beside their translations" * (sources > 0),
                schedule=settings.schedule(ARGUMENTS, len(pairs), bool(evidence.sources)),
                noise=settings.noise(ARGUMENTS, training=True),
                prior=prior,
            )

        shared = np.count_nonzero(np.bincount(own.pairs.word) > 1) > _SHARING * len(own.pairs.word)
        groups = [group for group in FEATURE_GROUPS if group not in without]
        sources = len(draft.witness.counterparts()) if PARSER in without else 0
        return cls(relations, verb_tags, word_tags, groups, bool(shared), learn(0), learn(sources) if sources else None)

    @classmethod
    def from_state(cls, state: State) -> "Arguments":
        parts: State = {"alone": Classifier.from_state(state["alone"])}
        require(len(parts["alone"].labels) > 1 and parts["alone"].labels[0] == UNKNOWN, "arguments have no labels")
        return cls(**state | parts)

    def state(self) -> State:
        stored = {name: value for name, value in vars(self).items() if name != "beside_sources"}
        return stored | {"alone": self.alone.state()}

    def apply(self, draft: Draft, runtime: Runtime) -> Draft:
        corpus, labels = draft.corpus, self.alone.labels
        if given(corpus, ARGUMENTS).all():
            return draft
        own, voters = own_votes(corpus, self.relations), dict(draft.witness.argument_votes())
        if PARSER in self.groups:
            voters[PARSER] = parser_votes(draft, self.relations)
        pairs = _candidates(draft, self.verb_tags, self.word_tags, own, voters)
        evidence = pairs.evidence(labels, own, voters)
        probabilities, slots = self._probabilities(draft, pairs, evidence, runtime), slots_of(labels)
        if JOINT in self.groups:
            joint = joint_probabilities(pairs, probabilities, slots, shared=self.shared)
            probabilities = np.where(evidence.binding[:, None], probabilities, joint)
        chance, best = 1 - probabilities[:, 0], probabilities[:, 1:].argmax(axis=1) + 1
        chosen = np.flatnonzero(chance > _LEAST_PROBABILITY)
        if JOINT in self.groups:
            chosen = chosen[np.lexsort((-chance[chosen], ~evidence.binding[chosen]))]
            chosen = without_rivals(pairs, chosen, slots[best], evidence.binding, shared=self.shared)

        right, confidence = 1 - chance, np.ones(corpus.word_count)
        right[chosen] = chance[chosen]
        np.minimum.at(confidence, pairs.word, right)
        found = Pairs(pairs.verb, pairs.word, Column.of_labels(best, labels), chance).take(chosen)
        # What the corpus itself implies holds, even with a relation that the classifier never saw.
        found = Pairs.concatenate([own.pairs, found.take(own.word_weight[found.word] == 0)])
        return replace(draft, corpus=with_arguments(corpus, found, np.maximum(confidence, 0.01)))

    def _probabilities(self, draft: Draft, pairs: Candidates, evidence: Evidence, runtime: Runtime) -> Floats:
        """Each pair's label probabilities [pairs, labels], from the classifier, the parser and the sources."""
        if not len(pairs):
            return np.zeros((0, len(self.alone.labels)), np.float32)
        beside = self.beside_sources if self.beside_sources and draft.witness.counterparts() else None
        items = pair_items(draft, pairs, with_sources=beside is not None)
        experts = {"classifier": (beside or self.alone).probabilities(items, runtime)}
        if PARSER in evidence.sources:
            experts[PARSER] = evidence.sources[PARSER].toarray()
        if VOTES in self.groups and (projected := [v for name, v in evidence.sources.items() if name != PARSER]):
            experts[VOTES] = sum(projected[1:], projected[0]).toarray()
        odds, labelled = np.ones(len(pairs)), np.ones((len(pairs), len(self.alone.labels) - 1), np.float32)
        for name, votes in experts.items():
            floor, share = _FLOORS[name] if len(experts) > 1 else 1e-3, _SHARE_OF_ODDS[len(experts)]
            odds *= ((votes[:, 1:].sum(axis=1) + floor) / (votes[:, 0] + floor)) ** share
            labelled *= (votes[:, 1:] + floor) ** (2 * share)
        labelled *= (odds / (1 + odds) / labelled.sum(axis=1))[:, None]
        guessed = np.column_stack([1 / (1 + odds), labelled]).astype(np.float32)
        return np.where(evidence.binding[:, None], evidence.certain.toarray(), guessed)


def _usual_tags(tags: Ints, words: Ints, weights: Floats, least: float) -> list[int]:
    kinds, kind, counts = np.unique(tags, return_inverse=True, return_counts=True)
    rates = np.bincount(kind[words], weights, len(kinds)) / (counts + 5)
    return kinds[rates >= least * rates.max()].tolist()


def _candidates(
    draft: Draft, verb_tags: Sequence[int], word_tags: Sequence[int], own: PairVotes, voters: Mapping[str, PairVotes]
) -> Candidates:
    tags, voted = draft.items.atoms["tag"], [own.pairs, *(votes.pairs for votes in voters.values())]
    verbs = np.isin(tags, verb_tags)
    for pairs in voted:
        verbs[pairs.verb[pairs.confidence > _LINKED_VERB]] = True
    return Candidates.find(draft.corpus, verbs, np.isin(tags, word_tags), voted)
