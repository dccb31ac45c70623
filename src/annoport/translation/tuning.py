"""Setting the weights of the features for the best BLEU on held-out sentences."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..runtime import Runtime, shard_ranges
from ..runtime.arrays import Floats, Ints, offsets_of, owners
from .decoder import BATCH, Batch, Decoder, limits_of
from .mira import bleu, bleu_counts, mira_epoch
from .text import Sentences, Source

ROUNDS = 3
STARTING_WEIGHTS = {
    "language model": 0.28,
    "class model": 0.17,
    "joint model": 0.34,
    "jumps": 0.25,
    "distortion": -0.05,
    "pair order": 0.13,
    "orientation": 0.18,
    "inverse": 0.2,
    "inverse lexical": 0.15,
    "direct": 0.28,
    "direct lexical": 0.12,
    "rarity": 0.0,
    "unlinked source": 0.0,
    "unlinked target": 0.1,
    "words": 0.3,
    "marked new words": 1.5,  # About what the language model charges extra for an unknown word.
    "overruled": -50.0,
    "table options": 0.1,
    "copy options": -5.0,
    "markup options": 0.0,
}
_BEAM, _CANDIDATES = 30, 100
_EPOCHS, _LARGEST_STEP = 10, 0.001
_LENGTH_SHIFTS = np.linspace(-0.6, 0.6, 25, dtype=np.float32)
_CONFIDENCE = 4.0  # MIRA works at about this multiple of our scale.
# The beam's margin is in units of score, so the weights are kept at one scale, measured on these.
_SCALED_BY = ("language model", "class model", "joint model", "inverse", "inverse lexical", "direct", "direct lexical")


class _Candidates(NamedTuple):
    sentences: Ints
    features: Floats
    counts: Floats


def starting_weights(decoder: Decoder) -> Floats:
    given = STARTING_WEIGHTS | {
        name: own for adviser in decoder.advisers.values() for name, own in adviser.features.items()
    }
    return np.array([given.get(name, 0.0) for name in decoder.features])


def tune(
    decoder: Decoder,
    source: Source,
    references: Sentences,
    tokenize: Callable[[str], list[str]],
    runtime: Runtime,
    rounds: int,
) -> Floats:
    """Decode, add the n-best lists to the earlier ones, and fit the weights to them all; `rounds` times."""
    start = weights = starting_weights(decoder)
    length = decoder.features.index("words")
    scaled = np.isin(decoder.features, _SCALED_BY)
    scale, random = np.abs(start[scaled]).sum(), runtime.random("tuning")
    shards = shard_ranges(source.offsets, BATCH)
    batches = list(runtime.map(lambda shard: decoder.prepare(source.take(np.arange(*shard)), tokenize), shards))
    # BLEU ignores case here, since a sentence's first word gets its capital only later.
    folded = dict[str, int]()
    lower = np.array([folded.setdefault(word.lower(), len(folded)) for word in decoder.vocabulary.words], np.int32)
    wanted = lower[references.ids]

    def candidates(job: tuple[tuple[int, int], Batch]) -> _Candidates:
        (first, _), batch = job
        found = decoder.decode(batch, weights, limits_of(_BEAM), _CANDIDATES)
        new = np.array([folded.get(word.lower(), -1) for word in batch.scored.options.new_words], np.int32)
        words, sentences = found.words(batch), owners(found.offsets) + first
        counts = bleu_counts(np.append(lower, new)[words.ids], words.offsets, sentences, wanted, references.offsets)
        return _Candidates(sentences, found.features, counts)

    parts: list[_Candidates] = []
    with runtime.stage("Tuning", rounds * len(batches)) as advance:
        for _ in range(rounds):
            for part in runtime.map(candidates, list(zip(shards, batches, strict=True))):
                parts.append(part)
                advance(1)
            weights = _fit(_Candidates(*map(np.concatenate, zip(*parts, strict=True))), start, length, random)
            weights *= scale / np.abs(weights[scaled]).sum()
    return weights


def _fit(pool: _Candidates, start: Floats, length: int, random: np.random.Generator) -> Floats:
    """The mean of MIRA's weights, and then the best weight for the feature `length`.

    Short steps from the same start keep a small tuning set from pulling the weights far, and longer ones overfit.
    """
    order = np.argsort(pool.sentences, kind="stable")
    features, counts, offsets = pool.features[order], pool.counts[order], offsets_of(np.bincount(pool.sentences))
    current, background = _CONFIDENCE * start, np.ones(counts.shape[1])
    epochs = [
        mira_epoch(features, counts, offsets, random.permutation(len(offsets) - 1), _LARGEST_STEP, current, background)
        for _ in range(_EPOCHS)
    ]
    weights = np.mean(epochs[_EPOCHS // 2 :], axis=0) / _CONFIDENCE
    scores, lengths = np.einsum("cf,f->c", features, weights.astype(np.float32)), features[:, length].copy()
    curve = [_pool_bleu(scores + shift * lengths, counts, offsets) for shift in _LENGTH_SHIFTS]
    weights[length] += _LENGTH_SHIFTS[np.convolve(curve, [1, 2, 3, 2, 1], "valid").argmax() + 2]
    return weights


def _pool_bleu(scores: Floats, counts: Floats, offsets: Ints) -> float:
    tops = np.flatnonzero(scores == np.repeat(np.maximum.reduceat(scores, offsets[:-1]), np.diff(offsets)))
    chosen = counts[tops[np.searchsorted(tops, offsets[:-1])]].sum(axis=0, keepdims=True)
    return bleu(np.full(counts.shape[1], 0.01), chosen, 0)
