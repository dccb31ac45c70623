"""Transformation-based learning (Brill 1995): ordered rules, each of which relabels the items that match it.

For speed, rules are learned and applied in passes. Those of a pass all see the labels that the pass began with, and
the first that matches an item decides it. Templates read those labels as the atom `label`.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..formats.model_file import State, require, require_array
from ..runtime.arrays import Ints, places_in
from .examples import template_keys
from .features import Items

_PASSES = 14
_LEAST_GAIN = 2
_SIEVE, _SIEVE_SHIFT = 2**22, 10


@dataclass(frozen=True, eq=False)
class Transformations:
    templates: Sequence[str]
    passes: Sequence[Ints]  # uint32 [rules, 2]: a key and the label that it gives, in the order learned.

    @classmethod
    def train(cls, items: Items, initial: Ints, gold: Ints, templates: Sequence[str]) -> "Transformations":
        templates = [f"label {template}" for template in templates]
        labels, passes = initial, []
        # Early passes take only strong rules, so that weak ones are not spent on what a neighbour's change would mend.
        strongest = max(int(np.count_nonzero(initial != gold)) // 100, _LEAST_GAIN)
        for least in np.geomspace(strongest, 1, _PASSES).astype(int).tolist():
            keys = _keys(items, labels, templates)
            if len(rules := _best_rules(keys, labels, gold, max(least, _LEAST_GAIN))):
                passes.append(rules)
                labels = _relabelled(keys, labels, rules)
        return cls(templates, passes)

    @classmethod
    def from_state(cls, state: State, label_count: int) -> "Transformations":
        require(len(state["passes"]) <= _PASSES, "there are too many passes of rules")
        for rules in state["passes"]:
            require(require_array(rules, np.uint32, None, 2)[:, 1].max() < label_count, "a rule gives an unknown label")
        return cls(**state)

    def state(self) -> State:
        return dict(vars(self))

    def apply(self, items: Items, labels: Ints) -> Ints:
        for rules in self.passes:
            labels = _relabelled(_keys(items, labels, self.templates), labels, rules)
        return labels


def _keys(items: Items, labels: Ints, templates: Sequence[str]) -> Ints:
    return template_keys(items.extended({"label": labels + 1}).arrays(templates), np.arange(len(items)))


def _matches(keys: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Each item that has one of the distinct `wanted` keys, with that key's index."""
    sieve = np.zeros(_SIEVE, bool)
    sieve[wanted >> _SIEVE_SHIFT] = True
    items, slots = np.nonzero(sieve[keys >> _SIEVE_SHIFT])
    order = np.argsort(wanted)
    places = places_in(wanted[order], keys[items, slots])
    return items[places >= 0], order[places[places >= 0]]


def _relabelled(keys: Ints, labels: Ints, rules: Ints) -> Ints:
    first = np.full(len(labels), len(rules))
    np.minimum.at(first, *_matches(keys, rules[:, 0]))
    return np.where(first < len(rules), rules[first % len(rules), 1], labels)


def _best_rules(keys: Ints, labels: Ints, gold: Ints, least: int) -> Ints:
    """Greedily, the rules that mend at least `least` more items than they spoil."""
    wrong = labels != gold
    candidates, mended = np.unique(keys[wrong].astype(np.int64) << 16 | gold[wrong, None], return_counts=True)
    # Most of the work would go into common keys that spoil far more than they mend. A rough count rules them out.
    spoiled = np.bincount(keys[~wrong].ravel() >> _SIEVE_SHIFT, minlength=_SIEVE)[candidates >> 16 + _SIEVE_SHIFT]
    hopeful = (mended >= least) & (spoiled < mended + 10)
    candidates, mended = candidates[hopeful], mended[hopeful]
    if not len(candidates):
        return np.zeros((0, 2), np.uint32)
    wanted, key_of = np.unique((candidates >> 16).astype(np.uint32), return_inverse=True)
    items, places = _matches(keys, wanted)
    gains = mended - np.bincount(places[~wrong[items]], minlength=len(wanted))[key_of]
    order = np.argsort(places)
    items, offsets = items[order], np.searchsorted(places[order], np.arange(len(wanted) + 1))
    queue = sorted((-int(gains[rule]), rule) for rule in np.flatnonzero(gains >= least).tolist())
    undecided, rules = np.ones(len(labels), bool), {}
    while queue:
        promised, rule = heapq.heappop(queue)
        matched, label = items[offsets[key_of[rule]] : offsets[key_of[rule] + 1]], candidates[rule] & 0xFFFF
        matched = matched[undecided[matched]]
        gain = int(np.count_nonzero(gold[matched] == label) - np.count_nonzero(~wrong[matched]))
        if gain >= -promised:
            rules[wanted[key_of[rule]]], undecided[matched] = label, False
        elif gain >= least:
            heapq.heappush(queue, (-gain, rule))
    return np.array(list(rules.items()), np.uint32).reshape(-1, 2)
