import math
from collections import defaultdict

import numpy as np
import pytest

from annoport.pairing.anchors import longest_chain
from annoport.pairing.lattice import FREEDOM, PAIRED, SHAPES, Band, Priors, Profile, bead_scores, share_out, weigh_paths
from annoport.runtime.arrays import offsets_of

ENTRIES, GRADES = 6, 3


def random_profile(random, count):
    held = [np.flatnonzero(random.random(ENTRIES) < 0.4) for _ in range(count)]
    size, base = random.normal(size=(2, 3, count + 1)).astype(np.float32)
    grade = random.integers(GRADES, size=(3, count + 1)).astype(np.uint8)
    gain = random.random((ENTRIES, GRADES)).astype(np.float32)
    return Profile(offsets_of(list(map(len, held))), np.concatenate(held).astype(np.int32), size, base, grade, gain)


def nodes_of(band):
    widths = zip(band.starts, np.diff(band.offsets), strict=True)
    return [(band.first + row, start + step) for row, (start, width) in enumerate(widths) for step in range(width)]


@pytest.mark.parametrize("seed", range(4))
def test_bead_scores_are_those_of_plain_sets(seed):
    random = np.random.default_rng(seed)
    source, target = random_profile(random, 9), random_profile(random, 8)
    starts = random.integers(4, size=10 - seed)
    band = Band.between(seed, starts, starts + random.integers(6, size=len(starts)))
    scores = np.empty((band.offsets[-1], PAIRED), np.float32)
    bead_scores(source, target, 0.3, band, scores)
    for (i, j), found in zip(nodes_of(band), scores, strict=True):
        for (a, b), score in zip(SHAPES[:PAIRED], found, strict=True):
            if a <= i and b <= j:
                ours = set(source.entries[source.offsets[i - a] : source.offsets[i]])
                shared = ours & set(target.entries[target.offsets[j - b] : target.offsets[j]])
                misfit = (source.size[a - 1, i] - target.size[b - 1, j]) / 0.3
                expected = source.base[a - 1, i] + target.base[b - 1, j]
                expected -= (FREEDOM + 1) / 2 * math.log1p(misfit**2 / FREEDOM)
                expected += sum(source.gain[entry, target.grade[b - 1, j]] for entry in shared)
                expected += sum(target.gain[entry, source.grade[a - 1, i]] for entry in shared)
                assert score == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_chances_are_sums_over_all_paths(seed):
    random = np.random.default_rng(seed)
    band = Band.between(5, np.array([2, 2, 3, 4]), np.array([5, 6, 7, 7]))
    index = {node: number for number, node in enumerate(nodes_of(band))}
    scores = random.normal(size=(len(index), PAIRED)).astype(np.float32)
    priors = Priors(random.normal(size=len(SHAPES)), -0.5, -1.5)

    def paths(node, in_gap):
        if node == max(index):
            yield 0.0, []
        for shape, (a, b) in enumerate(SHAPES):
            if (end := (node[0] + a, node[1] + b)) in index:
                ways = [(priors.shapes[shape] + (scores[index[end], shape] if shape < PAIRED else 0), False)]
                if shape >= PAIRED:
                    ways += [(priors.gap_opens, True), *[(priors.gap_goes_on, True)] * in_gap]
                for step, gap in ways:
                    yield from ((step + rest, [(index[end], shape), *steps]) for rest, steps in paths(end, gap))

    total, through = 0, defaultdict(float)
    for weight, steps in paths(min(index), False):
        total += math.exp(weight)
        for step in steps:
            through[step] += math.exp(weight)
    (forward, mass), chances = np.zeros((2, len(index), 2)), np.zeros_like(scores)
    weigh_paths(band, scores, priors, forward)
    share_out(band, scores, priors, forward, mass, chances)
    assert forward[-1, 0] == pytest.approx(math.log(total), abs=1e-5)
    expected = [[through[node, shape] / total for shape in range(PAIRED)] for node in range(len(index))]
    np.testing.assert_allclose(chances, expected, atol=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_the_chain_is_as_long_as_any(seed):
    pairs = np.random.default_rng(seed).integers(12, size=(25, 2))
    longest = {}
    for i, j in sorted(map(tuple, pairs.tolist())):
        longest[i, j] = 1 + max((length for (a, b), length in longest.items() if a < i and b < j), default=0)
    chain = longest_chain(pairs)
    assert len(chain) == max(longest.values())
    assert (np.diff(chain, axis=0) > 0).all()
    assert set(map(tuple, chain.tolist())) <= set(longest)
