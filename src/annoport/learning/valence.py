"""The dependency model with valence (Klein and Manning 2004), estimated by variational Bayes.

A head makes its dependents outward on each side. Before each one it may stop, with a chance that depends on its tag,
the side, and whether it has any there yet. Prior knowledge multiplies the arcs' weights in every expectation step,
which keeps the model from the well-fitting but unlinguistic grammars that plain EM finds.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..corpus.evidence import Matrix
from ..runtime import Runtime, shard_ranges
from ..runtime.arrays import Floats, Ints
from .valence_chart import LATER, NEAREST, Weights, expect

LONGEST_SENTENCE = 120  # The chart takes time by the cube of the length.
PASSES = 10
_PSEUDO_COUNT = 1.0
_LEAST_PROBABILITY = 0.02
_SHARD_WORDS = 10_000


class Sentences(NamedTuple):
    """int64 arrays. Words with no break between them, such as a comma, have the same number in `stretches`."""

    tags: Ints
    stretches: Ints
    offsets: Ints


class Prior(NamedTuple):
    """Factors shaped as those of `Weights`."""

    roots: Floats
    gaps: Floats


def head_probabilities(sentences: Sentences, prior: Prior, runtime: Runtime, passes: int = PASSES) -> Matrix:
    """Learn a grammar from the sentences, and return the chance of each word's having each head, as [words, IDs]."""
    size = len(prior.roots)
    # Short arcs are likelier, by the inverse of their length.
    distances = 1 / np.maximum(np.arange(LONGEST_SENTENCE), 1)
    weights = Weights(prior.roots, np.ones((size, 2, 2, size)), prior.gaps, distances)
    occurrences, shards = np.bincount(sentences.tags, minlength=size), shard_ranges(sentences.offsets, _SHARD_WORDS)
    with runtime.stage("Inducing a grammar", passes) as advance:
        for _ in range(passes):
            roots, arcs = np.zeros_like(weights.roots), np.zeros_like(weights.arcs)
            for root_counts, arc_counts, _heads in runtime.map(partial(_expect, sentences, weights), shards):
                roots += root_counts
                arcs += arc_counts
            weights = weights._replace(
                roots=prior.roots * _choices(roots, occurrences),
                arcs=_valences(arcs, occurrences)[..., None] * _choices(arcs.sum(axis=2), occurrences)[:, :, None],
            )
            advance(1)
    found = runtime.map(partial(_expect, sentences, weights), shards)
    return sparse.vstack([sparse.csr_array(heads * (heads >= _LEAST_PROBABILITY)) for *_, heads in found], "csr")


def _expect(sentences: Sentences, weights: Weights, shard: tuple[int, int]) -> tuple[Floats, Floats, Floats]:
    return expect(sentences.tags, sentences.stretches, sentences.offsets[shard[0] : shard[1] + 1], weights)


def _choices(counts: Floats, occurrences: Ints) -> Floats:
    """The weight of choosing each tag, against its share of the text."""
    from scipy.special import digamma  # Every model loads this module, and only induction needs that.

    shares = (occurrences + 1) / (occurrences + 1).sum()
    counts = counts + _PSEUDO_COUNT * len(shares) * shares
    # The floor keeps a tag that is almost never seen from having no head at all.
    return np.exp(digamma(np.maximum(counts, 0.2)) - digamma(counts.sum(axis=-1, keepdims=True))) / shares


def _valences(arcs: Floats, occurrences: Ints) -> Floats:
    """[tag, side, valence]: the chance of going on. The nearest dependent also pays for the change in stopping."""
    nearest, later = (arcs[:, :, valence].sum(axis=-1) for valence in (NEAREST, LATER))
    begins = (nearest + _PSEUDO_COUNT) / (occurrences[:, None] + 2 * _PSEUDO_COUNT)
    goes_on = (later + _PSEUDO_COUNT) / (nearest + later + 2 * _PSEUDO_COUNT)
    return np.stack([begins * (1 - goes_on) / (1 - begins), goes_on], axis=-1)
