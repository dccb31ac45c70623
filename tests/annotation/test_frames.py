from itertools import product

import numpy as np
import pytest

from annoport.annotation.arguments.candidates import Candidates
from annoport.annotation.arguments.frames import joint_probabilities, slots_of, without_rivals

LABELS = ["_", "nsubj", "csubj", "obj", "obl"]


def enumerated(pairs, probabilities, slots):
    totals = np.zeros_like(probabilities)
    for labels in product(range(len(LABELS)), repeat=len(pairs)):
        filled = [(pairs.verb[i], slots[label]) for i, label in enumerate(labels) if slots[label] >= 0]
        words = [pairs.word[i] for i, label in enumerate(labels) if label]
        if len(set(filled)) == len(filled) and len(set(words)) == len(words):
            totals[range(len(pairs)), labels] += probabilities[range(len(pairs)), labels].prod()
    return totals / totals.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("seed", range(5))
def test_belief_propagation_is_near_the_exact_sum_over_frames(seed):
    pairs, slots = Candidates(np.array([0, 0, 0, 4, 4]), np.array([1, 2, 3, 3, 5]), 6), slots_of(LABELS)
    probabilities = np.random.default_rng(seed).dirichlet([4, 1, 1, 1, 1], len(pairs))
    found = joint_probabilities(pairs, probabilities, slots, shared=False)
    assert found == pytest.approx(enumerated(pairs, probabilities, slots), abs=0.06)


def test_a_verb_keeps_one_subject_but_many_obliques():
    pairs = Candidates(np.zeros(4, int), np.arange(1, 5), 5)
    places = slots_of(LABELS)[[1, 2, 4, 4]]
    assert without_rivals(pairs, np.array([1, 0, 2, 3]), places, np.zeros(4, bool), shared=False).tolist() == [1, 2, 3]
