"""Expected counts under the dependency model with valence: Eisner's chart, and its gradient.

A head stops once on each side, either at once or after some dependents. The ratio of those two chances can be charged
to the nearest dependent, so the chart needs no stop events: an arc just has one weight as the nearest on its side,
and another as a later one.
"""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel

NEAREST, LATER = 0, 1
LEFT, RIGHT = 0, 1  # Where the dependent stands.
ADJACENT, APART, ACROSS_BREAK = range(3)


class Weights(NamedTuple):
    """Positive float64 factors, whose product over its arcs is a tree's weight."""

    roots: Floats  # [tags]
    arcs: Floats  # [head's tag, side, NEAREST or LATER, dependent's tag]
    gaps: Floats  # [head's tag, side, ADJACENT or APART or ACROSS_BREAK, dependent's tag]
    distances: Floats  # [the longest sentence]


@kernel
def _arc_weights(tags: Ints, stretches: Ints, weights: Weights) -> tuple[Floats, Floats]:
    """[valence, head, dependent], and [root]. Each word's weights are scaled to a sum of 1, against underflow."""
    length = len(tags)
    arcs, roots = np.zeros((2, length, length), np.float64), np.empty(length, np.float64)
    for word in range(length):
        total = roots[word] = weights.roots[tags[word]]
        for head in range(length):
            if head != word:
                side, distance = int(word > head), abs(word - head)
                gap = ACROSS_BREAK if stretches[head] != stretches[word] else int(distance > 1)
                shared = weights.gaps[tags[head], side, gap, tags[word]] * weights.distances[distance]
                for valence in range(2):
                    arcs[valence, head, word] = shared * weights.arcs[tags[head], side, valence, tags[word]]
                    total += arcs[valence, head, word]
        roots[word] /= total
        for head in range(length):
            for valence in range(2):
                arcs[valence, head, word] /= total
    return arcs, roots


@kernel
def _marginals(arcs: Floats, roots: Floats) -> None:
    """Replace the weights by probabilities over projective trees with one root."""
    length = len(roots)
    # `whole[h, e]` sums the half-trees from head `h` to the edge `e`; `joined[h, d]` those that end in the arc h -> d.
    whole, joined = np.zeros((length, length), np.float64), np.zeros((length, length), np.float64)
    between = np.zeros((2, length, length), np.float64)
    for word in range(length):
        whole[word, word] = 1
    for width in range(1, length):
        for left in range(length - width):
            right = left + width
            for head, edge, step in ((left, right, 1), (right, left, -1)):
                later = 0.0
                for inner in range(head + step, edge, step):
                    later += whole[head, np.uint32(inner)] * whole[edge, np.uint32(inner + step)]
                nearest = whole[edge, head + step]
                between[NEAREST, head, edge], between[LATER, head, edge] = nearest, later
                total = joined[head, edge] = nearest * arcs[NEAREST, head, edge] + later * arcs[LATER, head, edge]
                for inner in range(head + step, edge, step):
                    total += joined[head, np.uint32(inner)] * whole[np.uint32(inner), edge]
                whole[head, edge] = total

    everything = 1e-300
    for word in range(length):
        everything += roots[word] * whole[word, 0] * whole[word, length - 1]
    outer, outer_joined = np.zeros((length, length), np.float64), np.zeros((length, length), np.float64)
    for word in range(length):
        share = roots[word] / everything
        outer[word, 0] += share * whole[word, length - 1]
        outer[word, length - 1] += share * whole[word, 0]
        roots[word] = share * whole[word, 0] * whole[word, length - 1]
    for width in range(length - 1, 0, -1):
        for left in range(length - width):
            right = left + width
            for head, edge, step in ((left, right, 1), (right, left, -1)):
                share = outer[head, edge]
                for inner in range(head + step, edge, step):
                    outer_joined[head, np.uint32(inner)] += share * whole[np.uint32(inner), edge]
                    outer[np.uint32(inner), edge] += share * joined[head, np.uint32(inner)]
                share += outer_joined[head, edge]
                nearest, later = share * arcs[NEAREST, head, edge], share * arcs[LATER, head, edge]
                outer[edge, head + step] += nearest
                for inner in range(head + step, edge, step):
                    outer[head, np.uint32(inner)] += later * whole[edge, np.uint32(inner + step)]
                    outer[edge, np.uint32(inner + step)] += later * whole[head, np.uint32(inner)]
                arcs[NEAREST, head, edge] = nearest * between[NEAREST, head, edge]
                arcs[LATER, head, edge] = later * between[LATER, head, edge]


@kernel
def expect(tags: Ints, stretches: Ints, offsets: Ints, weights: Weights) -> tuple[Floats, Floats, Floats]:
    """For the sentences that `offsets` bounds: counts shaped as `roots` and `arcs`, and [word, ID] head probabilities.

    Words with no break between them have the same number in `stretches`.
    """
    root_counts, arc_counts = np.zeros(weights.roots.shape, np.float64), np.zeros(weights.arcs.shape, np.float64)
    heads = np.zeros((offsets[-1] - offsets[0], len(weights.distances) + 1), np.float32)
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        own = tags[start:stop]
        arcs, roots = _arc_weights(own, stretches[start:stop], weights)
        _marginals(arcs, roots)
        for word in range(len(own)):
            row = start - offsets[0] + word
            root_counts[own[word]] += roots[word]
            heads[row, 0] = roots[word]
            for head in range(len(own)):
                for valence in range(2):
                    arc_counts[own[head], int(word > head), valence, own[word]] += arcs[valence, head, word]
                    heads[row, head + 1] += arcs[valence, head, word]
    return root_counts, arc_counts, heads
