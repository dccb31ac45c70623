"""The arrays that hold the voters of all words, and the kernel that asks them."""

import math
from typing import NamedTuple

import numpy as np

from ...learning.kernel_pca import neighbour_votes
from ...learning.sparse_weights import MOST_COLUMNS, SparseWeights, add_weights, find_key
from ...runtime.arrays import Floats, Ints
from ...runtime.kernels import kernel

VOTERS = ("boosting", "naive Bayes", "maximum entropy", "kernel PCA")


class Voters(NamedTuple):
    """A word's columns in its `SparseWeights` are its senses for each linear voter in turn, and then its landmarks."""

    senses: Ints  # int64 [words]
    landmarks: Ints  # int64 [words]
    relevance: Floats  # float32, for each key of the weights.
    projections: Floats  # float32, flattened.
    exemplars: Ints  # int8, flattened.
    labels: Ints  # uint16, the exemplars' senses.
    offsets: Ints  # int64 [words + 1, 3], in the last three.


@kernel
def ask_voters(weights: SparseWeights, voters: Voters, words: Ints, keys: Ints, values: Floats, said: Floats) -> None:
    """Fill `said[query, voter, sense]` with the linear voters' sums and the neighbours' votes."""
    scores = np.empty(MOST_COLUMNS, np.float32)
    for query in range(len(words)):
        word = words[query]
        senses, length = voters.senses[word], 1e-9
        width = 3 * senses + voters.landmarks[word]
        for column in range(width):
            scores[column] = 0
        start, stop = weights.problem_offsets[word], weights.problem_offsets[word + 1]
        for slot in range(keys.shape[1]):
            value = values[query, slot]
            feature = find_key(weights.keys, start, stop, keys[query, slot]) if value > 0 else -1
            if feature >= 0:
                add_weights(weights, feature, value, senses, scores)
                length += (value * voters.relevance[feature]) ** 2
        for column in range(3 * senses):
            said[query, column // senses, column % senses] = scores[column]
        for column in range(3 * senses, width):
            scores[column] /= math.sqrt(length)
        here, there = voters.offsets[word], voters.offsets[word + 1]
        neighbour_votes(
            scores[3 * senses : width],
            voters.projections[here[0] : there[0]],
            voters.exemplars[here[1] : there[1]],
            voters.labels[here[2] : there[2]],
            said[query, 3],
        )
