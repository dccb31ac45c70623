from itertools import product

import numpy as np
import pytest
from support import is_tree

from annoport.learning.valence import LONGEST_SENTENCE, Prior, Sentences, head_probabilities
from annoport.learning.valence_chart import Weights, expect
from annoport.runtime import Runtime


def projective_trees(length):
    for heads in product(range(length + 1), repeat=length):
        spans = [sorted(arc) for arc in enumerate(heads, 1)]
        if is_tree(list(heads)) and not any(a < c < b < d for a, b in spans for c, d in spans):
            yield heads


def by_enumeration(tags, stretches, weights):
    roots, arcs = np.zeros_like(weights.roots), np.zeros_like(weights.arcs)
    found, total = np.zeros((len(tags), len(weights.distances) + 1)), 0
    for heads in projective_trees(len(tags)):
        root = heads.index(0)
        weight, events = weights.roots[tags[root]], []
        for word, head in ((word, head - 1) for word, head in enumerate(heads) if head):
            side, distance = int(word > head), abs(word - head)
            later = any(heads[other] == head + 1 for other in range(min(word, head) + 1, max(word, head)))
            gap = 2 if stretches[word] != stretches[head] else int(distance > 1)
            events.append((tags[head], side, int(later), tags[word]))
            weight *= weights.arcs[events[-1]] * weights.gaps[tags[head], side, gap, tags[word]]
            weight *= weights.distances[distance]
        total += weight
        roots[tags[root]] += weight
        found[range(len(tags)), heads] += weight
        for event in events:
            arcs[event] += weight
    return roots / total, arcs / total, found / total


@pytest.mark.parametrize("length", [1, 2, 3, 4, 5])
def test_the_chart_sums_over_all_projective_trees(length):
    random = np.random.default_rng(length)
    weights = Weights(*(random.random(shape) + 0.01 for shape in (3, (3, 2, 2, 3), (3, 2, 3, 3), 6)))
    tags, stretches = random.integers(3, size=length), np.cumsum(random.random(length) < 0.3)
    found = expect(tags, stretches, np.array([0, length]), weights)
    for ours, expected in zip(found, by_enumeration(tags, stretches, weights), strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-6)


def test_valence_is_learned_where_the_prior_says_nothing():
    # Tag 1 stands alone or after a 0, so in "0 1 2" it is the 1 that takes the 0, though the 2 might.
    texts = [[0, 1], [1], [2], [0, 1, 2], [1, 2]] * 40
    tags, offsets = np.concatenate(texts), np.cumsum([0, *map(len, texts)])
    prior = Prior(np.ones(3), np.ones((3, 2, 3, 3)))
    heads = head_probabilities(Sentences(tags, np.zeros_like(tags), offsets), prior, Runtime(1)).toarray()
    assert heads[offsets[3], 2] > 0.9


def test_the_longest_sentence_does_not_underflow():
    random = np.random.default_rng(0)
    tags = random.integers(4, size=LONGEST_SENTENCE)
    prior = Prior(np.ones(4), 10 ** random.uniform(-6, 0, (4, 2, 3, 4)))
    heads = head_probabilities(Sentences(tags, np.arange(len(tags)) // 5, np.array([0, len(tags)])), prior, Runtime(1))
    assert 0.8 < heads.sum() / len(tags) < 1.001
