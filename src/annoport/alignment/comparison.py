"""Comparing a text's words with its translation's through an encoder, and finding out how far to trust that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..corpus import Corpus, ParallelText
from ..corpus.column import fold
from ..formats.model_file import State, require, require_array
from ..neural.encoder import LAYERS, Encoder
from ..runtime import Runtime, shard_ranges
from ..runtime.arrays import Floats, Ints, offsets_of
from .bitext import LONGEST, Bitext
from .similarity import Similarities

_SAMPLE_PAIRS = 200
_SHARD_WORDS = 10_000
# The share of words that lead, for an encoder that goes by position and names alone, and for one that knows enough.
_BLIND, _SEEING = 0.3, 0.6
_SPREADS = 0.05, 0.25  # In a few short pairs the links themselves would widen the spread.
_BENEFIT_OF_DOUBT = 10  # In words.
_MARGIN = 1.0  # In standard deviations. Shared names make all of a sentence a little like its translation.

Pair = tuple[Floats, Floats]  # The vectors of the source's words, and of the target's.


@dataclass(frozen=True, eq=False)
class Gauge:
    """What puts any encoder's similarities, for any two languages, on one scale."""

    centres: Floats  # [2, LAYERS, width]: each language's mean vector.
    scales: Floats  # The same shape. Without them a few large dimensions would decide.
    spread: Floats  # [LAYERS]: the standard deviation of the cosines.
    trust: float

    @classmethod
    def learn(cls, words: Sequence[tuple[Sequence[str], Sequence[str]]], pairs: Sequence[Pair]) -> "Gauge":
        """Trust is earned where a word is closer to something in its translation than in another of that length.

        Numbers, marks and words that both sides spell alike need no knowledge of the language, and do not count.
        """
        pairs = [(source[:LONGEST], target[:LONGEST]) for source, target in pairs]
        telling = [_telling(source, target[:LONGEST]) for source, target in words]
        sides = [np.concatenate(side).astype(np.float32) for side in zip(*pairs, strict=True)]
        centres, variances = np.array([side.mean(0) for side in sides]), np.array([side.var(0) for side in sides])
        scales = 1 / np.sqrt(variances + variances.mean(2, keepdims=True) / 2 + 1e-6)
        plain = cls(centres, scales, np.ones(LAYERS, np.float32), 1)
        own = [plain.scores(*pair) for pair in pairs]
        spread = np.concatenate([scores.reshape(LAYERS, -1) for scores in own], 1).std(1).clip(*_SPREADS)
        order = sorted(range(len(pairs)), key=lambda number: len(pairs[number][0]))
        wins, trials = _SEEING * _BENEFIT_OF_DOUBT, _BENEFIT_OF_DOUBT
        for couple in zip(order[::2], order[1::2], strict=False):
            for ours, other in couple, couple[::-1]:
                lead = own[ours].mean(0).max(0) - plain.scores(pairs[other][0], pairs[ours][1]).mean(0).max(0)
                wins += int((lead[telling[ours]] > _MARGIN * spread.mean()).sum())
                trials += int((lead[telling[ours]] != 0).sum())  # A tie is the same sentence again.
        return cls(centres, scales, spread, float(np.clip((wins / trials - _BLIND) / (_SEEING - _BLIND), 0, 1)))

    def scores(self, source: Floats, target: Floats) -> Floats:
        """[LAYERS, source words, target words]: cosines, in standard deviations."""
        units = []
        for vectors, centre, scale in zip((source, target), self.centres, self.scales, strict=True):
            centred = (vectors - centre) * scale
            units.append(centred / (np.linalg.norm(centred, axis=2, keepdims=True) + 1e-6))
        return units[0].transpose(1, 0, 2) @ units[1].transpose(1, 2, 0) / self.spread[:, None, None]

    def similarities(self, bitext: Bitext, pairs: Iterator[Pair]) -> Similarities:
        """For the pieces of the bitext's first pairs, whose vectors these are."""

        def pieces() -> Iterator[Floats]:
            for number, (source, target) in enumerate(pairs):
                origin = bitext.source.offsets[number], bitext.target.offsets[number]
                for piece in range(*np.searchsorted(bitext.pair, [number, number + 1])):
                    (row, column), (rows, columns) = bitext.starts[:, piece] - origin, bitext.lengths[:, piece]
                    yield self.scores(source[row : row + rows], target[column : column + columns])

        return Similarities.of(pieces(), self.trust)


@dataclass(frozen=True, eq=False)
class Comparison:
    encoder: Encoder
    gauge: Gauge
    _latest: list[Any] = field(default_factory=lambda: [None], init=False)  # Training and aligning share a text.

    @classmethod
    def learn(cls, text: ParallelText, encoder: Encoder, runtime: Runtime) -> "Comparison | None":
        """None if the encoder does not know the languages. That is found on a sample, and the rest is not encoded."""
        whole = np.flatnonzero(text.whole)
        if not len(whole):
            return None
        sample = _sides(text, whole[:: -(-len(whole) // _SAMPLE_PAIRS)])
        with runtime.stage("Trying the encoder", 1):
            source, target = (_by_segment(side.form.strings(), side) for side in sample)
            gauge = Gauge.learn(list(zip(source, target, strict=True)), list(_vectors(sample, encoder, runtime)))
        if gauge.trust < 1:
            verdict = f"is trusted {gauge.trust:.0%}" if gauge.trust else "is not used"
            between = f"{text.source.name} with {text.target.name}"
            runtime.progress.note(f"The encoder is poor at matching {between}, so it {verdict} for their links.")
        return cls(encoder, gauge) if gauge.trust else None

    @classmethod
    def restore(cls, state: State) -> "Comparison":
        encoder, gauge = Encoder.from_state(state["encoder"]), Gauge(**state["gauge"])
        for array in gauge.centres, gauge.scales:
            require_array(array, np.float32, 2, LAYERS, encoder.width)
        require(require_array(gauge.spread, np.float32, LAYERS).min() > 0 and 0 < gauge.trust <= 1, "a bad gauge")
        return cls(encoder, gauge)

    def state(self) -> State:
        return {"encoder": self.encoder.state(), "gauge": vars(self.gauge)}

    def similarities(self, text: ParallelText, bitext: Bitext, runtime: Runtime) -> Similarities:
        """For a bitext that begins with the text."""

        def pairs() -> Iterator[Pair]:
            sizes = np.diff(bitext.source.offsets) + np.diff(bitext.target.offsets)
            shards = shard_ranges(offsets_of(sizes[: len(text)]), _SHARD_WORDS)
            with runtime.stage("Encoding", len(shards)) as advance:
                for shard in shards:
                    yield from _vectors(_sides(text, np.arange(*shard)), self.encoder, runtime)
                    advance(1)

        if (latest := self._latest[0]) is None or latest[0] is not text:
            latest = self._latest[0] = text, self.gauge.similarities(bitext, pairs())
        return latest[1]


def _telling(source: Sequence[str], target: Sequence[str]) -> list[bool]:
    shared = set(map(fold, source))
    return [word[:1].isalpha() and fold(word) not in shared for word in target]


def _sides(text: ParallelText, pairs: Ints) -> tuple[Corpus, Corpus]:
    source, target = text.source_segments[pairs], text.target_segments[pairs]
    return text.source.take_segments(source), text.target.take_segments(target)


def _vectors(sides: Sequence[Corpus], encoder: Encoder, runtime: Runtime) -> Iterator[Pair]:
    source, target = (_by_segment(encoder.vectors(side, runtime), side) for side in sides)
    return zip(source, target, strict=True)


def _by_segment(values: Any, corpus: Corpus) -> list[Any]:
    offsets = corpus.segment_word_offsets
    return [values[offsets[segment] : offsets[segment + 1]] for segment in range(corpus.segment_count)]
