"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), as in Heafield et al. 2013."""

from itertools import pairwise

import numpy as np

from ..runtime.arrays import Floats, Ints
from .language_model import SENTENCE_START, LanguageModel
from .text import Sentences
from .trie import number_sequences, parents_and_words, room_after

_FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])


def discounts(counts: Ints) -> Floats:
    """What to take from each count, judged by how many are 1, 2, 3 and 4."""
    capped = np.minimum(counts, 5)
    sizes, amounts = np.bincount(capped, minlength=6)[1:5], _FALLBACK_DISCOUNTS
    if sizes[:3].all():
        steps = np.arange(1, 4)
        estimated = steps - (steps + 1) * sizes[0] / (sizes[0] + 2 * sizes[1]) * sizes[1:] / sizes[:-1]
        if ((estimated > 0) & (estimated < steps)).all():
            amounts = np.append(0, estimated)
    return amounts[[0, 1, 2, 3, 3, 3]][capped]


def estimate_language_model(text: Sentences, vocabulary: int, order: int) -> LanguageModel:
    """Words of the vocabulary that the text lacks get the probability of an unknown word."""
    edged = text.with_edges()
    stream, offsets = edged.ids, edged.offsets
    # The vocabulary is appended as single words, so that each has a node.
    reach = np.append(np.minimum(room_after(offsets), order), np.ones(vocabulary, np.int64))
    keys, nodes = number_sequences(np.append(stream, np.arange(vocabulary, dtype=np.int32)), reach)
    nodes, size = nodes[:, : len(stream)], len(keys) + 1
    suffixes = np.zeros(size, np.int32)
    for length in range(2, len(nodes)):
        suffixes[nodes[length, :-1]] = nodes[length - 1, 1:]
    suffixes[0] = 0

    # An n-gram counts the distinct words before it, unless it is of the top order or starts a sentence.
    occurrences = np.concatenate([*nodes[order:], nodes[2:order, offsets[:-1]].ravel()])
    counts = np.bincount(np.append(suffixes, occurrences), minlength=size)
    counts[[0, SENTENCE_START]] = 0

    parents = np.append(0, parents_and_words(keys)[0])
    probabilities, backoffs = np.ones(size), np.ones(size)
    probabilities[0] = 1 / (np.count_nonzero(counts[: vocabulary + 1]) + 1)
    bounds = [0, 1, vocabulary + 1, *(nodes[2:].max(axis=1) + 1)]
    for (first_context, first), (_, last) in pairwise(pairwise(bounds)):
        own, context = counts[first:last], parents[first:last] - first_context
        taken, totals = discounts(own), np.bincount(context, own)
        spare = np.divide(np.bincount(context, taken), totals, out=np.ones(len(totals)), where=totals > 0)
        backoffs[first_context : first_context + len(spare)] = spare
        lower = probabilities[suffixes[first:last]]
        probabilities[first:last] = (own - taken) / totals[context] + spare[context] * lower
    probabilities[SENTENCE_START] = 1
    return LanguageModel.of(keys, suffixes, np.log(probabilities), np.log(backoffs))
