from itertools import product

import numpy as np
import pytest

from annoport.corpus.evidence import Evidence, Votes, vote_matrix
from annoport.learning.chains import chain_marginals
from annoport.learning.classifier import Classifier
from annoport.learning.features import Items
from annoport.learning.weights import Noise, Table
from annoport.runtime import Runtime


@pytest.mark.parametrize("seed", range(10))
def test_forward_backward_equals_enumeration(seed):
    random = np.random.default_rng(seed)
    length, labels = random.integers(1, 6), random.integers(1, 4)
    potentials, transitions = random.random((length, labels)) + 0.1, random.random((labels, labels)) + 0.1
    expected, expected_pairs = np.zeros((length, labels)), np.zeros((labels, labels))
    for path in map(np.array, product(range(labels), repeat=length)):
        weight = potentials[np.arange(length), path].prod() * transitions[path[:-1], path[1:]].prod()
        expected[np.arange(length), path] += weight
        np.add.at(expected_pairs, (path[:-1], path[1:]), weight)

    pairs = np.zeros((labels, labels))
    assert chain_marginals(potentials, transitions, pairs, 1.0) == pytest.approx(expected / expected[0].sum())
    assert pairs == pytest.approx(expected_pairs / expected[0].sum())


def items_of(atoms, length=10):
    return Items(np.arange(0, len(atoms) + 1, length), {"x": np.asarray(atoms) + 2})


def learn(items, votes, templates=("x",), **options):
    return Classifier.train(items, votes, ["a", "b", "c"], list(templates), Runtime(1), stage="test", **options)


def test_templates_read_neighbours_within_a_sequence():
    atoms = np.random.default_rng(0).integers(2, size=2000)
    labels = np.where(np.arange(2000) % 10 == 0, 2, np.roll(atoms, 1))
    classifier = learn(items_of(atoms), Votes.certain(labels), ["x@-1"])
    assert (classifier.probabilities(items_of(atoms), Runtime(1)).argmax(axis=1) == labels).all()


def test_a_chain_learns_what_no_feature_shows():
    labels = np.tile([0, 1, 2, 0, 1, 2, 0, 1, 2, 0], 200)
    items = items_of(np.arange(2000) % 10 == 0)
    classifier = learn(items, Votes.certain(labels), chain=True)
    assert (classifier.probabilities(items, Runtime(1)).argmax(axis=1) == labels).all()


def test_noisy_votes_with_gaps_are_outvoted_but_certain_ones_bind():
    random = np.random.default_rng(1)
    truth = random.integers(3, size=3000)
    voted = np.flatnonzero(random.random(3000) < 0.6)
    noisy = np.where(random.random(len(voted)) < 0.3, random.integers(3, size=len(voted)), truth[voted])
    votes = Evidence.soft(["a", "b", "c"], "source", vote_matrix(voted, noisy, 0.8, (3000, 3))).votes()
    items, noise = items_of(truth), Noise(0.2, 0.6)
    classifier = learn(items, votes, noise=Noise(0.2, 1.0))

    assert (classifier.probabilities(items, Runtime(1), votes, noise=noise).argmax(axis=1) == truth).all()
    wrong = (truth + 1) % 3
    assert (classifier.probabilities(items, Runtime(1), Votes.certain(wrong)).argmax(axis=1) == wrong).all()


def test_stored_weights_are_within_a_step():
    table = Table.empty(5000, 11)
    table.values[:] = np.random.default_rng(0).normal(size=len(table.values))
    restored = Table.from_state(table.state(), 11).unscaled()
    assert restored.shift == table.shift
    assert np.abs(restored.values - table.values).max() <= np.abs(table.values).max() / 250
