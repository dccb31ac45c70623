from itertools import product

import numpy as np
import pytest

from annoport.projection.realignment.matching import MAX_WORDS, match


def enumerated(heads, odds, offsets):
    """Each word takes a place and is linked there or not; no two are linked to one target."""
    length, size = odds.shape
    expected, total = np.zeros(odds.shape), 0
    for places, linked in product(product(range(size), repeat=length), product((False, True), repeat=length)):
        taken = [(word, places[word]) for word in range(length) if linked[word]]
        if len({place for _, place in taken}) == len(taken):
            steps = [offsets[MAX_WORDS + places[word] - places[head]] for word, head in enumerate(heads) if head >= 0]
            weight = np.prod(steps) * np.prod([odds[cell] for cell in taken])
            total += weight
            for cell in taken:
                expected[cell] += weight
    return expected / total


def matched(heads, odds, offsets):
    table = offsets[None].astype(np.float32)
    order, kinds = np.arange(len(heads)), np.zeros(len(heads), np.int64)
    return match(np.array(heads), order, kinds, odds.astype(np.float32), table, table[:, ::-1].copy())


@pytest.mark.parametrize("seed", range(8))
def test_exact_where_no_words_compete(seed):
    random = np.random.default_rng(seed)
    heads = [-1, 0, int(random.integers(2))]
    odds = random.random((3, 5)) * 10 * (random.integers(3, size=5) == np.arange(3)[:, None])
    offsets = random.random(2 * MAX_WORDS + 1) + 0.05
    assert matched(heads, odds, offsets) == pytest.approx(enumerated(heads, odds, offsets), abs=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_close_where_they_do(seed):
    random = np.random.default_rng(seed)
    odds, offsets = random.random((3, 4)) ** 3 * 10, random.random(2 * MAX_WORDS + 1) + 0.3
    assert matched([-1, 0, 0], odds, offsets) == pytest.approx(enumerated([-1, 0, 0], odds, offsets), abs=0.1)
