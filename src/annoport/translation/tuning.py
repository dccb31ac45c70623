"""Setting the weights of the features for the best BLEU on held-out sentences."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..runtime import Runtime, shard_ranges
from ..runtime.arrays import Floats, Ints, offsets_of, owners
from .decoder import BATCH, Batch, Decoder, limits_of
from .mira import bleu, bleu_counts, mira_epoch
from .text import Sentences, Source

ROUNDS = 4
STARTING_WEIGHTS = {
    "language model": 0.4,
    "class model": 0.15,
    "joint model": 0.3,
    "jumps": 0.2,
    "distortion": 0.02,
    "pair order": 0.1,
    **{f"{name} {side}": 0.12 for side in ("before", "after") for name in ("monotone", "swap", "forward", "back")},
    "inverse": 0.2,
    "inverse lexical": 0.15,
    "direct": 0.25,
    "direct lexical": 0.1,
    "rarity": 0.0,
    "unlinked source": 0.0,
    "unlinked target": 0.1,
    "words": 0.4,
    "table options": 0.0,
    "copy options": -5.0,
    "markup options": 0.0,
}
_CANDIDATES = 100
_EPOCHS, _LARGEST_STEP = 20, 0.01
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
    rounds: int = ROUNDS,
    weights: Floats | None = None,
) -> Floats:
    """Decode, add the n-best lists to the earlier ones, and fit the weights to them all; `rounds` times."""
    weights = starting_weights(decoder) if weights is None else weights
    scaled = np.isin(decoder.features, _SCALED_BY)
    scale, random = np.abs(weights[scaled]).sum(), runtime.random("tuning")
    shards = shard_ranges(source.offsets, BATCH)
    batches = list(runtime.map(lambda shard: decoder.prepare(source.take(np.arange(*shard)), tokenize), shards))
    # BLEU ignores case here, since a sentence's first word gets its capital only later.
    folded = dict[str, int]()
    lower = np.array([folded.setdefault(word.lower(), len(folded)) for word in decoder.vocabulary.words], np.int32)
    wanted = lower[references.ids]

    def candidates(job: tuple[tuple[int, int], Batch]) -> _Candidates:
        (first, _), batch = job
        found = decoder.decode(batch, weights, limits_of(), _CANDIDATES)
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
            weights = _fit(_Candidates(*map(np.concatenate, zip(*parts, strict=True))), _CONFIDENCE * weights, random)
            weights *= scale / np.abs(weights[scaled]).sum()
    return weights


def _fit(pool: _Candidates, weights: Floats, random: np.random.Generator) -> Floats:
    """The running mean of MIRA's weights, at the epoch where it chooses best from the pool."""
    order = np.argsort(pool.sentences, kind="stable")
    features, counts, offsets = pool.features[order], pool.counts[order], offsets_of(np.bincount(pool.sentences))
    current, total, background = weights.copy(), np.zeros(len(weights)), np.ones(counts.shape[1])
    best = -1.0
    for epoch in range(1, _EPOCHS + 1):
        sentences = random.permutation(len(offsets) - 1)
        total += mira_epoch(features, counts, offsets, sentences, _LARGEST_STEP, current, background)
        if (score := _pool_bleu(features, counts, offsets, total)) > best:
            best, weights = score, total / epoch
    return weights


def _pool_bleu(features: Floats, counts: Floats, offsets: Ints, weights: Floats) -> float:
    scores = np.einsum("cf,f->c", features, weights.astype(np.float32))
    tops = np.flatnonzero(scores == np.repeat(np.maximum.reduceat(scores, offsets[:-1]), np.diff(offsets)))
    chosen = counts[tops[np.searchsorted(tops, offsets[:-1])]].sum(axis=0, keepdims=True)
    return bleu(np.full(counts.shape[1], 0.01), chosen, 0)
