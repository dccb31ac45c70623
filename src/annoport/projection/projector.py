"""All sources as one witness."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from operator import or_

from ..corpus import Corpus
from ..corpus.arguments import PairVotes
from ..corpus.evidence import Evidence
from ..corpus.layers import ARGUMENTS, ENTITIES, FEATURE, NUMBER, SYNTAX_LAYERS, feature_layers
from ..corpus.universal import base_relation
from ..corpus.witness import Counterparts, Witness
from ..runtime.arrays import Floats
from .arguments import agreed_arguments, argument_votes, counterparts
from .entities import entity_evidence
from .examples import with_examples
from .features import OF_THE_SOURCE_ALONE, feature_evidence, number_by_rule
from .function_words import FunctionWords
from .lemmas import lemma_evidence
from .relations import relation_evidence, usual_relations
from .rules import Rules
from .source import Source
from .tags import tag_evidence
from .trees import head_evidence, tag_affinity
from .trust import with_trust


class Projector(Witness):
    """`allowed` lists tags, relations and features. A kind of label that it has none of is not restricted."""

    def __init__(
        self,
        sources: Sequence[Source],
        layers: Sequence[str],
        allowed: Collection[str] = (),
        rules: Rules | None = None,
    ) -> None:
        self.sources, self._layers, self._allowed, self.rules = sources, layers, allowed, rules or Rules()
        self.trust: dict[str, dict[str, float]] = {}  # By layer and source, once a layer has been asked for.

    def seeing(self, sources: Sequence[Source], target: Corpus, layers: Sequence[str] | None = None) -> "Projector":
        """A projector from some of the sources, or of other layers, to the same words with more certain values."""
        sources = [replace(source, text=replace(source.text, target=target)) for source in sources]
        return Projector(sources, self._layers if layers is None else layers, self._allowed, self.rules)

    def layers(self) -> Sequence[str]:
        features = {layer for source in self.sources for layer in feature_layers(source.corpus)}
        features = {layer for layer in features if layer.removeprefix(FEATURE) not in OF_THE_SOURCE_ALONE}
        named = {label.partition("=")[0] for label in self._allowed if _kind_of(label) == "feats"}
        features = {layer for layer in features if not named or layer.removeprefix(FEATURE) in named}
        return [*filter(self._having, self._layers), *(sorted(features) if "feats" in self._layers else ())]

    def tag_affinity(self, tags: Sequence[str]) -> Floats | None:
        return tag_affinity(sources, tags) if (sources := self._having("head")) else None

    def evidence(self, layer: str, corpus: Corpus) -> Evidence | None:
        if layer.partition(":")[0] not in self._layers or layer == ARGUMENTS:
            return None
        sources = self._having(layer)
        if layer == "lemma":
            return lemma_evidence(sources, corpus)
        if not sources:
            return None
        if layer == ENTITIES:
            return self._restricted(self._entities, layer)
        carry = number_by_rule if layer == NUMBER and self.rules.number_by_rule else _carrier(layer)
        found = reduce(or_, (carry(source, corpus) for source in sources))
        if layer in SYNTAX_LAYERS:
            found = with_trust(found, corpus)
            self.trust[layer] = dict(found.trust)
        if layer in ("upos", "head"):
            found |= self._function_words[layer]
        elif layer == "deprel":
            found |= usual_relations(corpus, found)
        found = self._restricted(found, layer)
        return with_examples(found, sources[0].text.target, layer) if layer in SYNTAX_LAYERS else found

    def argument_votes(self) -> Mapping[str, PairVotes]:
        return self._argument_votes

    def counterparts(self) -> Sequence[Counterparts]:
        return self._counterparts

    @cached_property
    def _argument_votes(self) -> Mapping[str, PairVotes]:
        sources, (relations, consensus, _) = self._having(ARGUMENTS) * (ARGUMENTS in self._layers), self.rules
        if sources and consensus:
            return {"consensus": agreed_arguments(sources, relations, whole_sentences=consensus == "sentence")}
        return {source.name: argument_votes(source, relations) for source in sources}

    @cached_property
    def _counterparts(self) -> Sequence[Counterparts]:
        return [counterparts(source) for source in self.sources]

    def _having(self, layer: str) -> list[Source]:
        return [source for source in self.sources if source.has(layer)]

    @cached_property
    def _function_words(self) -> Mapping[str, Evidence]:
        found = FunctionWords.find(self._having("upos") or self.sources)
        return {"upos": found.tag_evidence(), "head": found.head_evidence()}

    @cached_property
    def _entities(self) -> Evidence:
        """These votes are slow to find, and depend on no other layer."""
        return reduce(or_, (entity_evidence(source, source.text.target) for source in self._having(ENTITIES)))

    def _restricted(self, evidence: Evidence, layer: str) -> Evidence:
        allowed = {label for label in self._allowed if _kind_of(label) == layer.partition(":")[0]}
        if layer.startswith(FEATURE):
            prefix = layer.removeprefix(FEATURE) + "="
            values = {label.removeprefix(prefix) for label in allowed if label.startswith(prefix)}
            allowed = values and values | {"_"}
        elif layer == "deprel" and allowed:
            allowed |= {"punct", "dep"}
        if not allowed or evidence.labels is None:
            return evidence
        # A subtype that the language does not use falls back to its relation.
        renamed = [label if label in allowed else base_relation(label) for label in evidence.labels]
        return replace(evidence, labels=renamed).relabelled(sorted(allowed.intersection(renamed)))


def _carrier(layer: str) -> Callable[[Source, Corpus], Evidence]:
    if layer.startswith(FEATURE):
        return lambda source, target: feature_evidence(source, target, layer)
    special = {"upos": tag_evidence, "head": head_evidence, "deprel": relation_evidence}
    return special.get(layer, lambda source, _: source.carry(layer))


def _kind_of(label: str) -> str:
    """UD writes tags in capitals, relations in lower case, and features with an initial capital."""
    return "feats" if "=" in label else "upos" if label.isupper() else "deprel" if label.islower() else "feats"
