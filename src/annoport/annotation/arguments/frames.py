"""Deciding a verb's arguments together: it has one subject, and one argument of each other kind."""

from collections.abc import Sequence

import numpy as np

from ...corpus.arguments import ARGUMENT_RELATIONS
from ...corpus.universal import base_relation
from ...runtime.arrays import Bools, Floats, Ints
from .candidates import Candidates

_ROUNDS = 4
_POSSIBLE = 0.002
_LARGEST_ODDS = 1e6


def slots_of(labels: Sequence[str]) -> Ints:
    """A number for the place in a frame that each label fills, or -1 if a verb may have several, as with `obl`."""
    names = [base_relation(label).replace("csubj", "nsubj") for label in labels]
    return np.array([names.index(name) if name in ARGUMENT_RELATIONS else -1 for name in names])


def joint_probabilities(pairs: Candidates, probabilities: Floats, slots: Ints, *, shared: bool) -> Floats:
    """Label probabilities given that each slot takes one word at most, by belief propagation.

    Unless arguments may be `shared`, each word also has one verb at most.
    """
    rows, labels = np.nonzero(probabilities[:, 1:] > _POSSIBLE)
    labels += 1
    odds = probabilities[rows, labels] / np.maximum(probabilities[rows, 0].astype(np.float64), 1 / _LARGEST_ODDS)
    places = np.where(slots[labels] < 0, -1 - np.arange(len(rows)), pairs.verb[rows] * len(slots) + slots[labels])
    by_place, by_word = np.unique(places, return_inverse=True)[1], rows if shared else pairs.word[rows]

    def room(claims: Floats, groups: Ints) -> Floats:
        return 1 / (1 + np.maximum(np.bincount(groups, claims)[groups] - claims, 0))

    from_word = room(odds, by_word)
    for _ in range(_ROUNDS):
        from_place = room(odds * from_word, by_place)
        from_word = room(odds * from_place, by_word)
    odds *= from_place * from_word
    joint = np.zeros_like(probabilities)
    joint[rows, labels] = odds / (1 + odds)
    joint[:, 0] = np.maximum(1 - joint.sum(axis=1), 0)
    return joint


def without_rivals(pairs: Candidates, chosen: Ints, places: Ints, binding: Bools, *, shared: bool) -> Ints:
    """Of `chosen` pairs, the likeliest first, those whose place no earlier one fills. Certain ones all stay."""
    crowds = [
        np.where(places[chosen] < 0, -1 - chosen, pairs.verb[chosen] * (places.max(initial=0) + 1) + places[chosen])
    ]
    kept = np.ones(len(chosen), bool)
    for crowd in crowds + [pairs.word[chosen]] * (not shared):
        first = np.zeros(len(chosen), bool)
        first[np.flatnonzero(kept)[np.unique(crowd[kept], return_index=True)[1]]] = True
        kept = first | binding[chosen]
    return chosen[kept]
