"""Tags, trees and entities from a pretrained encoder's vectors, as one more source of votes for the usual decoders."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..corpus import Corpus
from ..corpus.evidence import Evidence, Votes, scale_rows
from ..corpus.layers import ENTITIES
from ..corpus.witness import Relay, Witness
from ..formats.model_file import State, require_array
from ..learning.weights import sequences_to_learn
from ..neural.encoder import LAYERS, Encoder
from ..runtime import AnnoportError, PathLike, Runtime
from ..runtime.arrays import Ints, take_groups
from . import settings
from .draft import Draft

if TYPE_CHECKING:
    from ..neural.network import Network
    from ..neural.reading import Reading

ENCODED_LAYERS = ("upos", "head", "deprel", ENTITIES)
SOURCE = "encoder"
_MOST_WORDS, _MOST_SOURCE_WORDS = 250_000, 60_000  # To learn from. A word takes 3 kB.
_LONGEST_LEARNED = 400
# Votes that are this heavy act as a factor on the decoder's own probabilities, not just as a hint.
_TRUST = 10_000.0
# The network memorizes gold, and would then overrule the other learners even in a language that the encoder lacks.
_SHARPNESS_ON_GOLD = 0.35


class EncoderUse(NamedTuple):
    encoder: Encoder
    fine_tune: bool = False

    @classmethod
    def open(cls, name: PathLike | None, fine_tune: bool, induced_tags: int | None = None) -> "EncoderUse | None":
        if name is None and fine_tune:
            raise AnnoportError("--fine-tune needs an encoder to tune; name one with --encoder")
        if name is not None and induced_tags:
            raise AnnoportError("with --induced-tags the parser sees those tags alone; leave out that or --encoder")
        return None if name is None else cls(Encoder.open(name), fine_tune)


@dataclass(frozen=True, eq=False)
class EncoderVoter:
    """It fills no column itself. It comes before the tagger, the parser and the recognizer, and advises them."""

    encoder: Encoder
    labels: Mapping[str, Sequence[str] | None]  # By layer; None for heads.
    weights: State

    columns = ()

    @classmethod
    def train(
        cls, draft: Draft, taught: Corpus, layers: Collection[str], use: EncoderUse, runtime: Runtime
    ) -> "EncoderVoter":
        """Learn from the draft's evidence, from what other learners made of it (`taught`), and from the sources."""
        from ..neural.fitting import Examples, fit

        evidence = {layer: _evidence(draft, taught, layer) for layer in ENCODED_LAYERS if layer in layers}
        labels = {layer: found.labels for layer, found in evidence.items() if found}

        def examples(corpus: Corpus, evidence: Mapping[str, Evidence], most: int) -> Examples:
            votes = {layer: _over(evidence[layer], known).votes() for layer, known in labels.items()}
            chosen = _sentences_to_learn(corpus, list(votes.values()), most, runtime)
            words = take_groups(corpus.sentence_offsets, chosen)[0]
            return Examples(corpus.take_sentences(chosen), {layer: own.take(words) for layer, own in votes.items()})

        parts = [examples(taught, evidence, _MOST_WORDS)]
        if not parts[0].corpus.word_count:
            raise AnnoportError(f"the encoder learns from sentences of up to {_LONGEST_LEARNED} words; split the text")
        if set(draft.witness.layers()) & set(labels):
            sources = [counterparts.source for counterparts in draft.witness.counterparts()]
            for source in sources:
                own = {layer: Evidence.of_layer(source, layer) for layer in labels}
                parts.append(examples(source, own, _MOST_SOURCE_WORDS // len(sources)))
        parts = [part for part in parts if part.corpus.word_count]
        network, encoder = fit(parts, _counts(labels), use.encoder, runtime, use.fine_tune)
        if not any(found.sources for found in evidence.values()):
            network.soften(_SHARPNESS_ON_GOLD)
        return cls(encoder, labels, network.weights())

    @classmethod
    def from_state(cls, state: State) -> "EncoderVoter":
        for weight in state["weights"].values():
            require_array(weight, np.float16, *weight.shape)
        return cls(Encoder.from_state(state["encoder"]), dict(state["labels"]), state["weights"])

    def state(self) -> State:
        return {"encoder": self.encoder.state(), "labels": self.labels, "weights": self.weights}

    def apply(self, draft: Draft, runtime: Runtime) -> Draft:
        from ..neural.reading import Reading

        reading = Reading.of(draft.corpus, self._network, self.encoder, runtime)
        return replace(draft, witness=_WithEncoder(draft.witness, reading, self.labels))

    @cached_property
    def _network(self) -> "Network":
        from ..neural.network import Network

        network = Network(LAYERS * self.encoder.width, _counts(self.labels), parses="head" in self.labels)
        try:
            network.restore(self.weights)
        except RuntimeError:
            raise AnnoportError("the model's weights do not fit its encoder; copy or train it again") from None
        return network


class _WithEncoder(Relay):
    """Adds the network's probabilities, given what another witness says, to the votes of that witness."""

    def __init__(self, witness: Witness, reading: "Reading", labels: Mapping[str, Sequence[str] | None]) -> None:
        super().__init__(witness)
        self._reading, self._labels = reading, labels

    def evidence(self, layer: str, corpus: Corpus) -> Evidence | None:
        outside = super().evidence(layer, corpus)
        if layer not in self._labels:
            return outside
        reading, labels, noise = self._reading, self._labels[layer], settings.noise(layer, training=False)
        votes = reading.relations(corpus.head_words()) if layer == "deprel" else reading.probabilities[layer]
        votes = votes.power(1 / noise.strength)
        if outside is not None:
            # The decoders add votes up, so the lighter ones would count for nothing if they were not in these.
            votes = votes + votes.multiply(_over(outside, labels).pooled()) / noise.floor
        votes = scale_rows(votes.tocsr(), 1 / np.maximum(votes.sum(axis=1), 1e-30))
        own = replace(Evidence.soft(labels, SOURCE, votes), trust={SOURCE: _TRUST * noise.floor})
        return own if outside is None else outside | own


def _evidence(draft: Draft, taught: Corpus, layer: str) -> Evidence:
    """The certain values and the witness's votes, with the other learners' drafts where those votes are few."""
    certain, outside = Evidence.of_layer(draft.corpus, layer, binding=True), draft.witness.evidence(layer, taught)
    if outside is None:
        return certain
    drafts, room = Evidence.of_layer(taught, layer), np.maximum(1 - outside.pooled().sum(axis=1), 0)
    return certain | outside | Evidence.soft(drafts.labels, "drafts", scale_rows(drafts.pooled(), room))


def _over(evidence: Evidence, labels: Sequence[str] | None) -> Evidence:
    return evidence if labels is None else evidence.relabelled(labels)


def _counts(labels: Mapping[str, Sequence[str] | None]) -> dict[str, int]:
    return {layer: len(own) for layer, own in labels.items() if own is not None}


def _sentences_to_learn(corpus: Corpus, votes: Sequence[Votes], most: int, runtime: Runtime) -> Ints:
    """Sentences with votes, to at most `most` words. Gold ones come first and, if they are few, several times."""
    offsets, lengths = corpus.sentence_offsets, np.diff(corpus.sentence_offsets)
    times = np.max([np.bincount(sequences_to_learn(own, offsets), minlength=len(corpus)) for own in votes], axis=0)
    order = runtime.random("sentences for the network").permutation(np.flatnonzero(lengths <= _LONGEST_LEARNED))
    order = order[np.argsort(-times[order], kind="stable")]
    order = np.repeat(order, times[order])
    return np.sort(order[np.cumsum(lengths[order]) <= most])
